package dev.goldfish.service.sessions;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.goldfish.service.platform.storage.Database;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Delivers session changes to subscribers without a thread per subscriber. This node's changes are delivered at commit;
 * other nodes' changes are detected by polling.
 */
@Component
public class SessionSubscriptions {
    private static final Logger LOG = LoggerFactory.getLogger(SessionSubscriptions.class);
    private static final long POLL_INTERVAL_MILLIS = 100;
    private static final int MAX_CACHED_SESSIONS = 10_000;

    private final SessionRepository repository;
    private final boolean databaseShared;
    private final Map<String, Set<SessionSubscription>> subscriptionsBySessionId = new ConcurrentHashMap<>();
    private final LoadingCache<String, Session> sessionCache;

    SessionSubscriptions(SessionRepository repository, Database database) {
        this.repository = repository;
        this.databaseShared = database.isShared();
        this.sessionCache = Caffeine.newBuilder()
                .maximumSize(MAX_CACHED_SESSIONS)
                .expireAfterWrite(Duration.ofMillis(POLL_INTERVAL_MILLIS))
                .executor(Runnable::run)
                .build(repository::getById);
        repository.addChangeListener((id, state) -> {
            sessionCache.invalidate(id);
            notifySubscribers(id, state);
        });
    }

    /** For high-rate requests. The result may lag another node's change by up to one poll interval. */
    public Session getCachedSession(String id) {
        return sessionCache.get(id);
    }

    /**
     * Passes {@code listener} the current state, then newer states in revision order, and an empty value after deletion.
     * Intermediate states may be skipped. The listener must not block.
     */
    public SessionSubscription subscribeToSession(String id, Consumer<Optional<Session>> listener) {
        SessionSubscription subscription = new SessionSubscription(id, listener);
        subscriptionsBySessionId.compute(id, (_, existing) -> {
            Set<SessionSubscription> subscriptions = existing == null ? ConcurrentHashMap.newKeySet() : existing;
            subscriptions.add(subscription);
            return subscriptions;
        });
        try {
            subscription.deliverIfNewer(repository.findById(id));
            return subscription;
        } catch (RuntimeException exception) {
            subscription.close();
            throw exception;
        }
    }

    @Scheduled(fixedDelay = POLL_INTERVAL_MILLIS)
    void pollSessions() {
        if (!databaseShared || subscriptionsBySessionId.isEmpty()) {
            return;
        }
        List<String> ids = List.copyOf(subscriptionsBySessionId.keySet());
        try {
            Map<String, Session> sessionsById =
                    repository.findAllById(ids).stream().collect(Collectors.toMap(Session::getId, Function.identity()));
            ids.forEach(id -> notifySubscribers(id, Optional.ofNullable(sessionsById.get(id))));
        } catch (DataAccessException exception) {
            LOG.debug("Polling of subscribed sessions failed; retrying at the next interval.", exception);
        }
    }

    private void notifySubscribers(String id, Optional<Session> state) {
        subscriptionsBySessionId.getOrDefault(id, Set.of()).forEach(subscription -> subscription.deliverIfNewer(state));
    }

    public final class SessionSubscription implements AutoCloseable {
        private final String sessionId;
        private final Consumer<Optional<Session>> listener;
        private long lastDeliveredRevision = -1;

        private SessionSubscription(String sessionId, Consumer<Optional<Session>> listener) {
            this.sessionId = sessionId;
            this.listener = listener;
        }

        private synchronized void deliverIfNewer(Optional<Session> state) {
            long revision = state.map(Session::getRevision).orElse(Long.MAX_VALUE);
            if (revision > lastDeliveredRevision) {
                lastDeliveredRevision = revision;
                listener.accept(state);
            }
        }

        @Override
        public void close() {
            subscriptionsBySessionId.computeIfPresent(sessionId, (_, subscriptions) -> {
                subscriptions.remove(this);
                return subscriptions.isEmpty() ? null : subscriptions;
            });
        }
    }
}

package dev.goldfish.service.sessions;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.service.platform.web.ConcurrencyLimitFilter;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Service;

/** Blocks a request until a session is inactive. A blocked request does not count toward the concurrency limit. */
@Service
public class LongPollService {
    /** How long a stop or pause request waits for a worker to execute the command. */
    public static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(30);

    private static final long MAX_WAIT_SECONDS = 3600;

    private final SessionSubscriptions subscriptions;
    private final Set<CountDownLatch> pendingPolls = ConcurrentHashMap.newKeySet();
    private volatile boolean shuttingDown;

    LongPollService(SessionSubscriptions subscriptions) {
        this.subscriptions = subscriptions;
    }

    /** Validates the query parameter {@code wait} and converts it to a timeout. */
    public static Duration toTimeout(double waitSeconds) {
        if (!(waitSeconds >= 0 && waitSeconds <= MAX_WAIT_SECONDS)) {
            throw InvalidInputException.ofSetting(
                    "wait must be from 0 to %d seconds, not %s.".formatted(MAX_WAIT_SECONDS, waitSeconds));
        }
        return Duration.ofMillis(Math.round(waitSeconds * 1000));
    }

    /**
     * Returns true when the session is inactive or deleted, and false on timeout or shutdown. Call it only on a request
     * thread, under the conditions of {@link ConcurrencyLimitFilter#awaitWithoutPermit}.
     */
    public boolean awaitInactive(String sessionId, Duration timeout) {
        if (!timeout.isPositive()) {
            return false;
        }
        CountDownLatch poll = new CountDownLatch(1);
        pendingPolls.add(poll);
        try (var _ = subscriptions.subscribeToSession(sessionId, state -> {
            if (state.filter(session -> session.getStatus().isActive()).isEmpty()) {
                poll.countDown();
            }
        })) {
            return !shuttingDown && ConcurrencyLimitFilter.awaitWithoutPermit(poll, timeout) && !shuttingDown;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            pendingPolls.remove(poll);
        }
    }

    /** Graceful shutdown waits for open requests, so pending polls must complete first. */
    @EventListener(ContextClosedEvent.class)
    void completePendingPolls() {
        shuttingDown = true;
        pendingPolls.forEach(CountDownLatch::countDown);
    }
}

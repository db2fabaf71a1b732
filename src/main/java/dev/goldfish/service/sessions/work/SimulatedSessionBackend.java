package dev.goldfish.service.sessions.work;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.sessions.PolicySnapshot;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.Session.PendingCommand;
import dev.goldfish.service.sessions.SessionBackend;
import dev.goldfish.service.sessions.SessionRepository;
import dev.goldfish.service.sessions.SessionRequest;
import dev.goldfish.service.sessions.SessionStatus;
import dev.goldfish.service.sessions.SessionUpdate;
import java.time.Duration;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * The backend for sessions whose environment the service simulates. Stopping or pausing a running session sets a pending
 * command, which its worker executes.
 */
@Component
class SimulatedSessionBackend implements SessionBackend {
    private record PolicyCacheKey(String sessionId, long policyVersion) {}

    private final SessionRepository repository;
    private final WorkQueue queue;
    private final TrainingFactory trainingFactory;
    private final InlineRunner inlineRunner;
    private final HeapBudget heapBudget;
    private final Cache<PolicyCacheKey, PolicySnapshot> policyCache = Caffeine.newBuilder()
            .softValues()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 16)
            .<PolicyCacheKey, PolicySnapshot>weigher((_, snapshot) -> snapshot.getSizeInBytes())
            .expireAfterAccess(Duration.ofMinutes(1))
            .build();

    SimulatedSessionBackend(
            SessionRepository repository,
            WorkQueue queue,
            TrainingFactory trainingFactory,
            InlineRunner inlineRunner,
            HeapBudget heapBudget) {
        this.repository = repository;
        this.queue = queue;
        this.trainingFactory = trainingFactory;
        this.inlineRunner = inlineRunner;
        this.heapBudget = heapBudget;
    }

    @Override
    public boolean isLive() {
        return false;
    }

    @Override
    public SessionRequest resolveRequest(SessionRequest request) {
        return trainingFactory.resolveRequest(request);
    }

    @Override
    public Optional<SessionUpdate> tryRunInline(SessionRequest resolvedRequest) {
        return inlineRunner.tryRunSession(resolvedRequest);
    }

    @Override
    public void initializeSession(Session session) {
        queue.enqueueSession(session, Duration.ZERO);
    }

    @Override
    public Session stopSession(String id) {
        return repository.updateSession(id, session -> {
            if (session.getPendingCommand() != PendingCommand.STOP) {
                session.requireStatus("stopped", SessionStatus.QUEUED, SessionStatus.RUNNING, SessionStatus.PAUSED);
                session.setPendingCommand(PendingCommand.STOP);
                if (session.getStatus() != SessionStatus.RUNNING) {
                    queue.enqueueSession(session, Duration.ZERO);
                }
            }
        });
    }

    @Override
    public Session pauseSession(String id) {
        return repository.updateSession(id, session -> {
            session.requireStatus("paused", SessionStatus.QUEUED, SessionStatus.RUNNING);
            if (session.getStatus() == SessionStatus.RUNNING) {
                session.setPendingCommand(PendingCommand.PAUSE);
            } else {
                session.markPaused();
            }
        });
    }

    @Override
    public Session resumeSession(String id) {
        return repository.updateSession(id, session -> {
            session.requireStatus("resumed", SessionStatus.PAUSED);
            queue.enqueueSession(session, Duration.ZERO);
        });
    }

    @Override
    public PolicySnapshot getPolicySnapshot(Session session) {
        PolicyCacheKey key = new PolicyCacheKey(session.getId(), session.getPolicyVersion());
        PolicySnapshot cachedSnapshot = policyCache.getIfPresent(key);
        // The reservation encloses the cache's lock, so no request waits for heap while it holds that lock.
        return cachedSnapshot != null
                ? cachedSnapshot
                : heapBudget.runWithReservation(
                        "The policy", _ -> policyCache.get(key, _ -> trainingFactory.loadPolicySnapshot(session)));
    }
}

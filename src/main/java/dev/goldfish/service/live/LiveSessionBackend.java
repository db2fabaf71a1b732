package dev.goldfish.service.live;

import dev.goldfish.core.training.LearningCurve;
import dev.goldfish.service.live.streams.StreamLimits;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.LimitProperties;
import dev.goldfish.service.platform.storage.Database;
import dev.goldfish.service.sessions.PolicySnapshot;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionBackend;
import dev.goldfish.service.sessions.SessionMetrics;
import dev.goldfish.service.sessions.SessionProgress;
import dev.goldfish.service.sessions.SessionRepository;
import dev.goldfish.service.sessions.SessionRequest;
import dev.goldfish.service.sessions.SessionRequestRepository;
import dev.goldfish.service.sessions.SessionStatus;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import tools.jackson.databind.json.JsonMapper;

/** Manages the life cycle of live sessions and caches those in use. Learning runs on the request threads. */
@Component
class LiveSessionBackend implements SessionBackend {
    private static final Logger LOG = LoggerFactory.getLogger(LiveSessionBackend.class);

    private final Database database;
    private final SessionRepository sessionRepository;
    private final JournalRepository journalRepository;
    private final SessionRequestRepository requestRepository;
    private final JsonMapper jsonMapper;
    private final SessionMetrics metrics;
    private final HeapBudget heapBudget;
    private final StreamLimits streamLimits;
    private final LiveConfigResolver configResolver;
    private final UptimeTracker uptimeTracker = new UptimeTracker();
    private final LiveSessionCache sessionCache =
            new LiveSessionCache(Runtime.getRuntime().maxMemory() / 4, this::loadSession);

    LiveSessionBackend(
            Database database,
            SessionRepository sessionRepository,
            JournalRepository journalRepository,
            SessionRequestRepository requestRepository,
            JsonMapper jsonMapper,
            SessionMetrics metrics,
            LimitProperties limits,
            HeapBudget heapBudget) {
        this.database = database;
        this.sessionRepository = sessionRepository;
        this.journalRepository = journalRepository;
        this.requestRepository = requestRepository;
        this.jsonMapper = jsonMapper;
        this.metrics = metrics;
        this.heapBudget = heapBudget;
        streamLimits = new StreamLimits(limits.streams(), limits.waitingSteps());
        configResolver = new LiveConfigResolver(limits.toCoreLimits(), heapBudget);
        sessionRepository.addChangeListener((id, session) -> {
            if (session.isEmpty()) {
                sessionCache.removeSession(id);
            }
        });
    }

    LiveSession getSession(String id) {
        return heapBudget.runWithReservation("The session", _ -> sessionCache.getSession(id));
    }

    /** Runs {@code action}, which may restore or checkpoint the session. Concurrent calls share one heap reservation. */
    <T> T callWithSession(String id, Function<LiveSession, T> action) {
        return heapBudget.runWithSharedBytes(
                "The session", id, getSession(id).estimateWorkingHeapBytes(), () -> action.apply(getSession(id)));
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public SessionRequest resolveRequest(SessionRequest request) {
        return configResolver.resolveRequest(request);
    }

    @Override
    public void initializeSession(Session session) {
        session.setProgress(new SessionProgress(0, null, 0.0, null, null, null));
        session.markRunning();
    }

    @Override
    public Session stopSession(String id) {
        return callWithSession(id, LiveSession::stopSession);
    }

    @Override
    public Session pauseSession(String id) {
        return sessionRepository.updateSession(id, session -> {
            session.requireStatus("paused", SessionStatus.RUNNING);
            session.markPaused();
        });
    }

    @Override
    public Session resumeSession(String id) {
        return sessionRepository.updateSession(id, session -> {
            session.requireStatus("resumed", SessionStatus.PAUSED);
            session.markRunning();
        });
    }

    @Override
    public PolicySnapshot getPolicySnapshot(Session session) {
        return getSession(session.getId())
                .findCachedSnapshot(session)
                .orElseGet(() -> callWithSession(session.getId(), replica -> replica.getPolicySnapshot(session)));
    }

    @Override
    public Optional<List<LearningCurve.CurvePoint>> findUnsavedCurve(Session session) {
        return session.getStatus().hasEnded()
                ? Optional.empty()
                : callWithSession(session.getId(), replica -> replica.findLearningCurve(session));
    }

    /** The timeouts of a session that is not cached are processed on its next call. */
    @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
    void tickCachedSessions() {
        sessionCache.runMaintenance();
        try {
            database.getReadClient().sql("select 1").query().singleValue();
            uptimeTracker.recordHeartbeat(System.currentTimeMillis());
            sessionCache.getRetainedSessions().forEach(LiveSessionBackend::tickSession);
        } catch (DataAccessException | TransactionException e) {
            LOG.debug("The database is unavailable; live session clocks are suspended until it recovers.", e);
        }
    }

    private static void tickSession(LiveSession session) {
        try {
            session.tickIfDue();
        } catch (ApiException e) {
            LOG.debug("Live session {} was stopped or deleted by another node.", session.getId(), e);
        }
    }

    LiveSession loadSession(String id) {
        Session session = sessionRepository.getById(id);
        if (!session.isLive()) {
            throw ApiException.conflict(
                    "Session %s is simulated; this endpoint requires a session that was created with the field live."
                            .formatted(id));
        }
        return new LiveSession(
                id,
                configResolver.resolveConfig(requestRepository.loadRequest(session)),
                streamLimits,
                database,
                sessionRepository,
                journalRepository,
                uptimeTracker,
                jsonMapper,
                metrics);
    }
}

package dev.goldfish.service.live;

import dev.goldfish.core.training.Algorithm;
import dev.goldfish.core.training.LearningCurve;
import dev.goldfish.service.live.JournalRepository.JournalRow;
import dev.goldfish.service.live.streams.CommandHandler;
import dev.goldfish.service.live.streams.FinalStreamStates;
import dev.goldfish.service.live.streams.Journal;
import dev.goldfish.service.live.streams.JournalEvent.TickEvent;
import dev.goldfish.service.live.streams.LiveConfig;
import dev.goldfish.service.live.streams.LiveResult;
import dev.goldfish.service.live.streams.LiveState;
import dev.goldfish.service.live.streams.LiveStatistics;
import dev.goldfish.service.live.streams.RetryHandler;
import dev.goldfish.service.live.streams.StreamCommands;
import dev.goldfish.service.live.streams.StreamLimits;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.storage.Database;
import dev.goldfish.service.sessions.ArtifactType;
import dev.goldfish.service.sessions.PolicySnapshot;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionMetrics;
import dev.goldfish.service.sessions.SessionRepository;
import dev.goldfish.service.sessions.SessionResult;
import dev.goldfish.service.sessions.SessionStatus;
import io.micrometer.core.instrument.Counter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * One node's replica of a live session. Every update holds the session's row lock and first replays the journals that
 * other replicas have written, so any number of replicas may exist. If a transaction fails, the in-memory state is
 * discarded and reloaded on the next access.
 */
final class LiveSession {
    /** A checkpoint replaces the stored journals once their total size exceeds both this and the checkpoint size. */
    private static final long TOTAL_JOURNAL_THRESHOLD_BYTES = 512 << 10;

    /** A commit whose journal exceeds both this and the checkpoint size is cheaper to store as a checkpoint. */
    private static final long COMMIT_JOURNAL_THRESHOLD_BYTES = 64 << 10;

    private final String id;
    private final LiveConfig config;
    private final StreamLimits streamLimits;
    private final Database database;
    private final SessionRepository sessionRepository;
    private final JournalRepository journalRepository;
    private final UptimeTracker uptimeTracker;
    private final JsonMapper jsonMapper;
    private final SessionMetrics metrics;
    private final Counter stepCounter;
    private final GroupCommit<StreamCommands> groupCommit = new GroupCommit<>(this::commitCommands);

    private @Nullable LiveState cachedState;
    private @Nullable FinalStreamStates cachedStreamStates;
    private long cachedRevision;
    private long totalJournalBytes;
    private long stepCountAtEntropyUpdate;
    private volatile int checkpointSizeInBytes;
    private volatile @Nullable PolicySnapshot cachedSnapshot;

    LiveSession(
            String id,
            LiveConfig config,
            StreamLimits streamLimits,
            Database database,
            SessionRepository sessionRepository,
            JournalRepository journalRepository,
            UptimeTracker uptimeTracker,
            JsonMapper jsonMapper,
            SessionMetrics metrics) {
        this.id = id;
        this.config = config;
        this.streamLimits = streamLimits;
        this.database = database;
        this.sessionRepository = sessionRepository;
        this.journalRepository = journalRepository;
        this.uptimeTracker = uptimeTracker;
        this.jsonMapper = jsonMapper;
        this.metrics = metrics;
        stepCounter = metrics.getStepCounter(Algorithm.JSJ);
    }

    String getId() {
        return id;
    }

    LiveConfig getConfig() {
        return config;
    }

    int getCheckpointSizeInBytes() {
        return checkpointSizeInBytes;
    }

    /** Blocks until the changes made by {@code command} are durable. */
    <T> T executeCommand(Function<StreamCommands, T> command) {
        return groupCommit.submitCommand(command);
    }

    /** Commits a tick if a timeout has expired or the step rate is stale. */
    void tickIfDue() {
        if (isTickDue()) {
            executeCommand(Function.identity());
        }
    }

    private synchronized boolean isTickDue() {
        return cachedState != null && cachedState.isTickDue(createTick(cachedState, SessionStatus.RUNNING));
    }

    private synchronized void commitCommands(Consumer<StreamCommands> commands) {
        long addedStepCount = callWithRowLock(session -> {
            if (session.getStatus() == SessionStatus.FINISHED) {
                cachedState = null;
                commands.accept(createRetryHandler(session));
                return 0L;
            }
            session.requireStatus("updated", SessionStatus.RUNNING, SessionStatus.PAUSED);
            LiveState state = refreshState(session);
            long previousStepCount = state.getStatistics().getStepCount();
            CommandHandler handler = new CommandHandler(
                    state,
                    createTick(state, session.getStatus()),
                    streamLimits,
                    streamName -> journalRepository.findLastCall(id, streamName));
            commands.accept(handler);
            if (!handler.getJournal().isEmpty()) {
                updateProgress(session, state);
                saveChanges(session, state, handler.getJournal());
            }
            return state.getStatistics().getStepCount() - previousStepCount;
        });
        stepCounter.increment((double) addedStepCount);
    }

    private RetryHandler createRetryHandler(Session session) {
        if (cachedStreamStates == null) {
            cachedStreamStates = journalRepository.loadFinalStreamStates(id);
        }
        return new RetryHandler(
                id,
                cachedStreamStates,
                streamName -> journalRepository.findLastCall(id, streamName),
                () -> getPolicySnapshot(session));
    }

    /** Computing the entropy reads every policy entry, so it is amortized over one step per entry. */
    private void updateProgress(Session session, LiveState state) {
        Double entropy = session.getProgress().entropy();
        long stepCount = state.getStatistics().getStepCount();
        if (stepCount - stepCountAtEntropyUpdate >= config.getMemory().getEntryCount()) {
            stepCountAtEntropyUpdate = stepCount;
            entropy = state.getPolicySnapshot().computeMeanEntropy();
        }
        session.setProgress(state.getStatistics().toProgress(entropy));
        session.recordSavedPolicy(state.getPolicyVersion());
    }

    private void saveChanges(Session session, LiveState state, Journal journal) {
        long journalBytes = journal.estimateSizeInBytes();
        totalJournalBytes += journalBytes;
        if (totalJournalBytes <= Math.max(TOTAL_JOURNAL_THRESHOLD_BYTES, checkpointSizeInBytes)
                && journalBytes <= Math.max(COMMIT_JOURNAL_THRESHOLD_BYTES, checkpointSizeInBytes)) {
            sessionRepository.saveSession(session, Map.of());
            journalRepository.appendJournal(id, session.getRevision(), journal.saveCheckpoint());
        } else {
            metrics.getCheckpointTimer().record(() -> saveCheckpoint(session, state));
        }
        cachedRevision = session.getRevision();
    }

    private void saveCheckpoint(Session session, LiveState state) {
        byte[] checkpoint = state.saveCheckpoint();
        sessionRepository.saveSession(session, Map.of(ArtifactType.CHECKPOINT, checkpoint));
        journalRepository.truncateAtCheckpoint(id, session.getRevision(), state.getClosedStreams());
        state.getClosedStreams().clear();
        checkpointSizeInBytes = checkpoint.length;
        totalJournalBytes = 0;
    }

    synchronized Session stopSession() {
        return callWithRowLock(session -> {
            session.requireStatus("stopped", SessionStatus.RUNNING, SessionStatus.PAUSED);
            LiveState state = refreshState(session);
            FinalStreamStates streamStates = FinalStreamStates.of(state);
            cachedState = null;
            LiveResult liveResult = state.finishLearning(createTick(state, session.getStatus()));
            PolicySnapshot snapshot = liveResult.snapshot();
            LiveStatistics statistics = state.getStatistics();
            SessionResult result = SessionResult.ofLive(liveResult.summary(), liveResult.value(), snapshot);
            session.setProgress(statistics.toProgress(snapshot.computeMeanEntropy()));
            session.recordSavedPolicy(snapshot.version());
            session.markFinished(result.toResultSummary());
            sessionRepository.saveSession(
                    session,
                    Map.of(
                            ArtifactType.POLICY, snapshot.toBytes(),
                            ArtifactType.CURVE, jsonMapper.writeValueAsBytes(statistics.getCurvePoints()),
                            ArtifactType.RESULT, jsonMapper.writeValueAsBytes(result)));
            journalRepository.saveFinalStreamStates(id, session.getRevision(), streamStates);
            return session;
        });
    }

    /** Returns a policy with at least the version in {@code session}. Blocks only if the cached snapshot is older. */
    PolicySnapshot getPolicySnapshot(Session session) {
        return findCachedSnapshot(session).orElseGet(() -> loadPolicySnapshot(session));
    }

    Optional<PolicySnapshot> findCachedSnapshot(Session session) {
        return Optional.ofNullable(cachedSnapshot).filter(snapshot -> snapshot.version() >= session.getPolicyVersion());
    }

    /** Covers the state and one checkpoint. */
    double estimateWorkingHeapBytes() {
        return Math.max(
                (double) LiveConfigResolver.WORKING_BYTES_PER_ENTRY
                        * config.getMemory().getEntryCount(),
                2.5 * checkpointSizeInBytes);
    }

    private synchronized PolicySnapshot loadPolicySnapshot(Session session) {
        PolicySnapshot snapshot =
                queryState(session, LiveState::getPolicySnapshot).orElseGet(this::loadFinalPolicy);
        cachedSnapshot = snapshot;
        return snapshot;
    }

    private PolicySnapshot loadFinalPolicy() {
        byte[] serializedPolicy = sessionRepository
                .readArtifact(sessionRepository.getById(id), ArtifactType.POLICY)
                .orElseThrow();
        return PolicySnapshot.fromBytes(serializedPolicy, config.getSpaces(), config.objectiveSense());
    }

    Optional<List<LearningCurve.CurvePoint>> findLearningCurve(Session session) {
        return queryState(session, state -> state.getStatistics().getCurvePoints());
    }

    /**
     * Applies {@code query} to a state with at least the revision in {@code session}; empty if the session has ended.
     */
    private synchronized <T> Optional<T> queryState(Session session, Function<LiveState, T> query) {
        if (session.getStatus().hasEnded()) {
            cachedState = null;
            return Optional.empty();
        }
        if (cachedState != null && cachedRevision >= session.getRevision()) {
            return Optional.of(query.apply(cachedState));
        }
        return callWithRowLock(lockedSession -> lockedSession.getStatus().hasEnded()
                ? Optional.empty()
                : Optional.of(query.apply(refreshState(lockedSession))));
    }

    private <T> T callWithRowLock(Function<Session, T> action) {
        boolean committed = false;
        try {
            T result = database.callInTransaction(_ -> action.apply(
                    sessionRepository.findByIdForUpdate(id).orElseThrow(() -> ApiException.notFound("session", id))));
            committed = true;
            return result;
        } finally {
            cachedState = committed ? cachedState : null;
        }
    }

    /** Updates the cached state to the revision in {@code session} from the stored checkpoint and journals. */
    private LiveState refreshState(Session session) {
        LiveState state = cachedState;
        if (state != null && cachedRevision == session.getRevision()) {
            return state;
        }
        List<JournalRow> rows = journalRepository.findAfterRevision(id, state == null ? -1 : cachedRevision);
        if (state == null || (!rows.isEmpty() && rows.getFirst().isCheckpoint())) {
            state = loadCheckpoint(session);
        }
        for (JournalRow row : rows) {
            if (!row.isCheckpoint()) {
                state.replayJournal(row.journal());
                totalJournalBytes += row.journal().length;
            }
        }
        cachedState = state;
        cachedRevision = session.getRevision();
        return state;
    }

    private LiveState loadCheckpoint(Session session) {
        LiveState state = new LiveState(config);
        sessionRepository.readArtifact(session, ArtifactType.CHECKPOINT).ifPresent(checkpoint -> {
            state.restoreCheckpoint(checkpoint);
            checkpointSizeInBytes = checkpoint.length;
        });
        totalJournalBytes = 0;
        return state;
    }

    private TickEvent createTick(LiveState state, SessionStatus status) {
        long nowMillis = System.currentTimeMillis();
        return state.createTick(
                nowMillis, uptimeTracker.getAvailableSinceMillis(nowMillis), status == SessionStatus.PAUSED);
    }
}

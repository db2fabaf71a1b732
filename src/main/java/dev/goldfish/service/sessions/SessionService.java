package dev.goldfish.service.sessions;

import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.training.LearningCurve.CurvePoint;
import dev.goldfish.service.evaluations.PolicySource;
import dev.goldfish.service.evaluations.PolicySource.SessionReference;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.LimitProperties;
import dev.goldfish.service.platform.storage.Database;
import dev.goldfish.service.platform.storage.IdGenerator;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository.IdempotencyKey;
import dev.goldfish.service.sessions.Session.SessionMetadata;
import dev.goldfish.service.sessions.SessionRequestRepository.PendingAttachments;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Service;
import tools.jackson.databind.json.JsonMapper;

/** Creates and deletes sessions, and delegates the other life cycle operations to the {@link SessionBackend}. */
@Service
public class SessionService {
    private static final Duration RETRY_AFTER = Duration.ofSeconds(5);
    private static final Duration MIN_TIMEOUT_FOR_INLINE_RUN = Duration.ofSeconds(1);
    private static final int DELETE_BATCH_SIZE = 100;

    private final SessionRepository repository;
    private final SessionRequestRepository requestRepository;
    private final IdempotencyKeyRepository idempotencyKeyRepository;
    private final List<SessionBackend> backends;
    private final Database database;
    private final LimitProperties limits;
    private final HeapBudget heapBudget;
    private final JsonMapper jsonMapper;

    SessionService(
            SessionRepository repository,
            SessionRequestRepository requestRepository,
            IdempotencyKeyRepository idempotencyKeyRepository,
            List<SessionBackend> backends,
            Database database,
            LimitProperties limits,
            HeapBudget heapBudget,
            JsonMapper jsonMapper) {
        this.repository = repository;
        this.requestRepository = requestRepository;
        this.idempotencyKeyRepository = idempotencyKeyRepository;
        this.backends = backends;
        this.database = database;
        this.limits = limits;
        this.heapBudget = heapBudget;
        this.jsonMapper = jsonMapper;
    }

    /**
     * Creates a session, unless one was already created with {@code idempotencyKey}.
     *
     * @param timeout how long the client will wait for the result. If it is long enough, a short session runs inline and
     *     is stored in a single write
     * @return the id of the new or the existing session
     */
    public String createSession(SessionRequest request, @Nullable String idempotencyKey, Duration timeout) {
        IdempotencyKey key = idempotencyKeyRepository.createKey(
                "session", idempotencyKey, () -> jsonMapper.writeValueAsBytes(request));
        return key.findResourceId()
                .orElseGet(() -> heapBudget.runWithReservation("The session", _ -> {
                    SessionRequest resolvedRequest = resolveRequest(request);
                    Optional<SessionUpdate> inlineResult = timeout.compareTo(MIN_TIMEOUT_FOR_INLINE_RUN) >= 0
                            ? selectBackend(resolvedRequest.live() != null).tryRunInline(resolvedRequest)
                            : Optional.empty();
                    return insertWithAttachments(List.of(resolvedRequest), key, (id, attachments) -> {
                        Session session = buildSession(id, null, resolvedRequest, attachments);
                        inlineResult.ifPresentOrElse(
                                update -> repository.insertSession(session, update),
                                () -> startSessions(List.of(session)));
                    });
                }));
    }

    /**
     * Creates an experiment's sessions in one transaction. They have the lowest queue priority.
     *
     * @param resolvedRequests results of {@link #resolveRequest}
     * @param experimentInserter inserts the experiment, given its id and the ids of its sessions in request order
     * @return the experiment's id
     */
    public String createExperiment(
            List<SessionRequest> resolvedRequests,
            IdempotencyKey key,
            BiConsumer<String, List<String>> experimentInserter) {
        return insertWithAttachments(resolvedRequests, key, (experimentId, attachments) -> {
            List<String> sessionIds = Stream.generate(IdGenerator::generateId)
                    .limit(resolvedRequests.size())
                    .toList();
            experimentInserter.accept(experimentId, sessionIds);
            startSessions(IntStream.range(0, sessionIds.size())
                    .mapToObj(i -> buildSession(sessionIds.get(i), experimentId, resolvedRequests.get(i), attachments))
                    .toList());
        });
    }

    /** Validates the request, applies defaults, and replaces a session reference with a copy of that session's policy. */
    public SessionRequest resolveRequest(SessionRequest request) {
        if (request.initialPolicy() instanceof PolicySource(SessionReference(String sessionId))) {
            Policy policy = getPolicySnapshot(repository.getById(sessionId)).policy();
            heapBudget.reserveBytes(
                    PolicySnapshot.HEAP_BYTES_PER_ENTRY / 2 * policy.getMemory().getEntryCount());
            return resolveRequest(request.withModelAndInitialPolicy(
                    request.model(), new PolicySource(PolicyDocument.of(policy, null, null))));
        }
        return heapBudget.runWithReservation(
                "The session", _ -> selectBackend(request.live() != null).resolveRequest(request));
    }

    public Session stopSession(String id) {
        return getSessionBackend(id).stopSession(id);
    }

    public Session pauseSession(String id) {
        return getSessionBackend(id).pauseSession(id);
    }

    public Session resumeSession(String id) {
        return getSessionBackend(id).resumeSession(id);
    }

    public PolicySnapshot getPolicySnapshot(Session session) {
        return selectBackend(session.isLive()).getPolicySnapshot(session);
    }

    Optional<List<CurvePoint>> findUnsavedCurve(Session session) {
        return selectBackend(session.isLive()).findUnsavedCurve(session);
    }

    public void deleteSession(String id) {
        if (!repository.deleteSessionIf(id, _ -> true)) {
            throw SessionRepository.createNotFoundException(id);
        }
    }

    /**
     * Deletes the sessions that have {@code status}, last changed before {@code cutoff} and belong to no experiment.
     *
     * @return the number of deleted sessions
     */
    public long deleteSessionsChangedBefore(SessionStatus status, Instant cutoff) {
        // Instant.toEpochMilli overflows for extreme values.
        long cutoffMillis = cutoff.isBefore(Instant.EPOCH)
                ? 0
                : cutoff.isAfter(Instant.now()) ? System.currentTimeMillis() + 1 : cutoff.toEpochMilli();
        long deletedCount = 0;
        while (true) {
            List<Session> batch = repository.findStandaloneChangedBefore(status, cutoffMillis, DELETE_BATCH_SIZE);
            if (batch.isEmpty()) {
                return deletedCount;
            }
            deletedCount += database.callInTransaction(
                    _ -> batch.stream().filter(this::deleteSessionIfUnchanged).count());
        }
    }

    private boolean deleteSessionIfUnchanged(Session expected) {
        return repository.deleteSessionIf(expected.getId(), actual -> actual.revision == expected.revision);
    }

    /** Uploads the attachments, then runs {@code inserter} in a transaction with a new resource id, which it returns. */
    private String insertWithAttachments(
            List<SessionRequest> resolvedRequests,
            IdempotencyKey key,
            BiConsumer<String, PendingAttachments> inserter) {
        try (PendingAttachments attachments = requestRepository.createPendingAttachments()) {
            resolvedRequests.forEach(attachments::addAttachments);
            return key.createResourceIfAbsent(id -> inserter.accept(id, attachments));
        } catch (DataAccessException exception) {
            if (Database.isForeignKeyViolation(exception)) {
                throw ApiException.notFound(
                        "model", String.valueOf(resolvedRequests.getFirst().modelId()));
            }
            throw exception;
        }
    }

    private void startSessions(List<Session> sessions) {
        checkQueueCapacity(
                sessions.stream().filter(session -> !session.isLive()).count());
        sessions.forEach(session -> repository.insertSession(
                session, new SessionUpdate(Map.of(), selectBackend(session.isLive())::initializeSession)));
    }

    private void checkQueueCapacity(long newSessionCount) {
        long queuedCount = newSessionCount == 0 ? 0 : repository.countByStatus(SessionStatus.QUEUED);
        if (queuedCount + newSessionCount > limits.waitingSessions()) {
            throw ApiException.tooManyRequests(
                    "%d sessions are queued, the request adds %d, and the limit is %d (goldfish.limits.waiting-sessions); retry later."
                            .formatted(queuedCount, newSessionCount, limits.waitingSessions()),
                    RETRY_AFTER);
        }
    }

    private static Session buildSession(
            String id, @Nullable String experimentId, SessionRequest request, PendingAttachments attachments) {
        return new Session(new SessionMetadata(
                id,
                System.currentTimeMillis(),
                request.live() != null,
                experimentId,
                request.withoutAttachments(),
                attachments.commitAttachments(request),
                FormatVersion.LATEST));
    }

    private SessionBackend getSessionBackend(String id) {
        return selectBackend(repository.getById(id).isLive());
    }

    private SessionBackend selectBackend(boolean live) {
        return backends.stream()
                .filter(backend -> backend.isLive() == live)
                .findAny()
                .orElseThrow();
    }
}

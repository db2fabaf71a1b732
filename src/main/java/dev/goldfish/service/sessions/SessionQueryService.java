package dev.goldfish.service.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.training.LearningCurve.CurvePoint;
import dev.goldfish.service.evaluations.SessionPolicyProvider;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.PageRequest;
import dev.goldfish.service.platform.PageResponse;
import dev.goldfish.service.platform.json.SpooledJson;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.json.JsonMapper;

/** Reads sessions and their stored artifacts for the controllers. */
@Service
public class SessionQueryService implements SessionPolicyProvider {
    private final SessionRepository repository;
    private final SessionRequestRepository requestRepository;
    private final SessionService sessionService;
    private final LongPollService longPollService;
    private final HeapBudget heapBudget;
    private final JsonMapper jsonMapper;

    SessionQueryService(
            SessionRepository repository,
            SessionRequestRepository requestRepository,
            SessionService sessionService,
            LongPollService longPollService,
            HeapBudget heapBudget,
            JsonMapper jsonMapper) {
        this.repository = repository;
        this.requestRepository = requestRepository;
        this.sessionService = sessionService;
        this.longPollService = longPollService;
        this.heapBudget = heapBudget;
        this.jsonMapper = jsonMapper;
    }

    public Session getSession(String id) {
        return repository.getById(id);
    }

    @Override
    public Policy getLatestPolicy(String sessionId) {
        return sessionService.getPolicySnapshot(getSession(sessionId)).policy();
    }

    public PageResponse<Session> listSessions(
            @Nullable SessionStatus status, @Nullable String experimentId, PageRequest pageRequest) {
        return repository.findPage(status, experimentId, pageRequest);
    }

    /** Returns the session once it is inactive or {@code timeout} has elapsed. */
    public Session awaitInactiveSession(String id, Duration timeout) {
        // The session is not stored in a variable, because each blocked request would retain its own copy.
        if (timeout.isPositive() && getSession(id).getStatus().isActive()) {
            longPollService.awaitInactive(id, timeout);
        }
        return getSession(id);
    }

    /** Returns the resolved request, including its attachments, as a value to serialize in the current response. */
    public Object loadRequestJson(Session session) {
        return session.metadata.attachmentsBlobId() == null
                ? session.getRequestWithoutAttachments()
                : SpooledJson.readFrom(requestRepository.openRequestJson(session));
    }

    /** Returns the latest policy, and reserves {@code heapBytesPerEntry} for it until the response has been written. */
    public PolicySnapshot getPolicySnapshotForResponse(Session session, double heapBytesPerEntry) {
        return heapBudget.loadForResponse(
                "The policy",
                () -> sessionService.getPolicySnapshot(session),
                snapshot -> heapBytesPerEntry * snapshot.policy().getMemory().getEntryCount());
    }

    public Optional<String> findResultJson(Session session) {
        return repository.readArtifact(session, ArtifactType.RESULT).map(bytes -> new String(bytes, UTF_8));
    }

    public List<CurvePoint> getLearningCurve(Session session) {
        // Reload the session, because the backend may have saved the curve after it was read.
        return sessionService
                .findUnsavedCurve(session)
                .or(() -> repository
                        .readArtifact(getSession(session.getId()), ArtifactType.CURVE)
                        .map(bytes -> List.of(jsonMapper.readValue(bytes, CurvePoint[].class))))
                .orElse(List.of());
    }
}

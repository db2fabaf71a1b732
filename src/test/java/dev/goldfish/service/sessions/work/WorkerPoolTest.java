package dev.goldfish.service.sessions.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.training.Training;
import dev.goldfish.core.training.TrainingResult;
import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.storage.Database;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository;
import dev.goldfish.service.sessions.ArtifactType;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionClient;
import dev.goldfish.service.sessions.SessionMetrics;
import dev.goldfish.service.sessions.SessionRepository;
import dev.goldfish.service.sessions.SessionRequest;
import dev.goldfish.service.sessions.SessionService;
import dev.goldfish.service.sessions.SessionStatus;
import dev.goldfish.service.sessions.SessionUpdate;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.dao.ConcurrencyFailureException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs against a dedicated service instance with one worker and a short checkpoint interval. */
class WorkerPoolTest {
    private static final String[] SERVICE_ARGUMENTS = {
        "--goldfish.sessions.workers=1",
        "--goldfish.sessions.checkpoint-every=20ms",
        "--goldfish.limits.waiting-sessions=3"
    };
    private static TestService service;

    private final ApiClient api = service.getClient();
    private final SessionClient sessionClient = new SessionClient(api);
    private final SessionRepository repository = service.getBean(SessionRepository.class);
    private final TrainingFactory trainingFactory = service.getBean(TrainingFactory.class);

    @BeforeAll
    static void startService() {
        service = TestService.start(SERVICE_ARGUMENTS);
    }

    @AfterAll
    static void stopService() {
        service.close();
    }

    @AfterEach
    void deleteAllSessions() {
        api.get("/sessions")
                .getJsonAt("/items")
                .forEach(session -> api.delete("/sessions/" + session.get("id").asString()));
        assertThat(countBlobChunks()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"\"steps\": 4e7", "\"algorithm\": \"exact\", \"memory\": {\"nodes\": 3}, \"restarts\": 150"})
    void pauseAndResumeProduceIdenticalPolicy(String settings) {
        String request = "{\"problem\": \"grid-world\", \"seed\": 3, %s}".formatted(settings);
        String path = sessionClient.createSession(request);
        sessionClient.awaitStatus(path, "running");

        TestResponse paused = api.post(path + "/pause").expectStatus(200);
        assertThat(paused.getJsonAt("/status").asString()).isEqualTo("paused");
        assertThat(paused.getJsonAt("/progress/steps").asLong()).isPositive();
        api.post(path + "/pause").expectProblemDetail(409, "is paused");
        JsonNode expectedPolicy = getPolicyWithoutVersion(sessionClient.runSession(request));
        assertThat(api.get(path).getJson()).isEqualTo(paused.getJson());

        api.post(path + "/resume").expectStatus(200);
        assertThat(getPolicyWithoutVersion(sessionClient.awaitFinished(path))).isEqualTo(expectedPolicy);
        api.post(path + "/resume").expectProblemDetail(409, "is finished; only a paused");
        api.post(path + "/stop").expectProblemDetail(409, "is finished");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void stopEvaluatesCurrentPolicy(boolean pausedFirst) {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        sessionClient.awaitCheckpoint(path);
        if (pausedFirst) {
            api.post(path + "/pause").expectStatus(200);
        }

        TestResponse stopped = api.post(path + "/stop").expectStatus(200);
        assertThat(stopped.getJsonAt("/result/stopReason").asString()).isEqualTo("stopped");
        assertThat(stopped.getJsonAt("/result/value/method").asString()).isEqualTo("exact");
        assertThat(stopped.getJsonAt("/progress/steps").asLong()).isPositive();
    }

    @Test
    void timeSlicingStarvesNoLongShortOrExperimentSession() {
        String firstPath = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        String secondPath = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        sessionClient.awaitCheckpoint(secondPath);
        sessionClient.runSession(SessionClient.createGridWorldRequest(100_000, 1));
        long initialStepCount = sessionClient.getStepCount(firstPath);
        SessionClient.waitUntil(() -> sessionClient.getStepCount(firstPath) > initialStepCount);

        api.delete(secondPath).expectStatus(204);
        SessionService sessionService = service.getBean(SessionService.class);
        SessionRequest request = service.getBean(JsonMapper.class)
                .readValue(SessionClient.createGridWorldRequest(1000, 1), SessionRequest.class);
        String experimentId = sessionService.createExperiment(
                List.of(sessionService.resolveRequest(request)),
                service.getBean(IdempotencyKeyRepository.class).createKey("experiment", null, () -> new byte[0]),
                (_, _) -> {});
        sessionClient.awaitFinished("/sessions/"
                + repository.findByExperimentId(experimentId).getFirst().getId());
        assertThat(api.get(firstPath + "?wait=0.05").getJsonAt("/status").asString())
                .isIn("running", "queued");
    }

    @Test
    void inlineRunProducesSameResultAsQueuedRun() {
        String request = SessionClient.createGridWorldRequest(2000, 5);
        TestResponse queuedSession = sessionClient.runSession(request);

        TestResponse inlineSession = runSessionInline(request);

        assertThat(inlineSession.getJsonAt("/status").asString()).isEqualTo("finished");
        assertThat(inlineSession.getJsonAt("/result")).isEqualTo(queuedSession.getJsonAt("/result"));
        assertThat(api.get(inlineSession.getHeader("Location")).getJson()).isEqualTo(inlineSession.getJson());
        for (String endpoint : List.of("/policy", "/q-values")) {
            assertThat(api.get("/sessions/" + inlineSession.getId() + endpoint).getJson())
                    .isEqualTo(api.get("/sessions/" + queuedSession.getId() + endpoint)
                            .getJson());
        }
    }

    /** Retries until the session runs inline, because a busy worker or an inline timeout causes it to be queued. */
    private TestResponse runSessionInline(String request) {
        return await().atMost(SessionClient.TIMEOUT)
                .until(
                        () -> api.post("/sessions?wait=150", request).expectStatus(201),
                        session -> repository.getById(session.getId()).getAttempt() == 1);
    }

    @Test
    void queuesShortSessionWithExpensiveEvaluation() {
        sessionClient.runSession(SessionClient.createGridWorldRequest(2000, 5));

        TestResponse session = api.post(
                "/sessions?wait=150", "{\"problem\": \"grid-world\", \"steps\": 2000, \"memory\": {\"nodes\": 2}}");

        assertThat(session.getJsonAt("/status").asString()).isEqualTo("finished");
        assertThat(repository.getById(session.getId()).getAttempt()).isGreaterThan(1);
    }

    @Test
    void skipsInlineRunWhenAllCoresAreBusy() {
        sessionClient.runSession(SessionClient.createGridWorldRequest(2000, 5));
        SessionRequest request = service.getBean(JsonMapper.class)
                .readValue(SessionClient.createGridWorldRequest(2000, 5), SessionRequest.class);

        service.getBean(CpuPool.class)
                .runOnCore(() -> assertThat(service.getBean(InlineRunner.class).tryRunSession(request))
                        .isEmpty());
    }

    @Test
    void fullQueueReturns429WithRetryAfter() {
        TestResponse rejectedResponse = Stream.generate(() -> api.post("/sessions", SessionClient.LONG_RUNNING_REQUEST))
                .limit(6)
                .filter(response -> response.getStatus() != 201)
                .findFirst()
                .orElseThrow();
        assertThat(rejectedResponse.expectProblemDetail(429, "waiting-sessions").getHeader("Retry-After"))
                .isNotEmpty();
    }

    @Test
    void storedSizeIsIndependentOfStepCount() {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        sessionClient.awaitCheckpoint(path);
        long expectedChunkCount = countBlobChunks();
        SessionClient.waitUntil(
                () -> api.get(path + "/policy").getJsonAt("/version").asLong() > 3);
        assertThat(countBlobChunks()).isEqualTo(expectedChunkCount);
    }

    @Test
    void resumesFromPolicyAndStepCountWhenCheckpointIsIncompatible() {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        sessionClient.awaitCheckpoint(path);
        TestResponse paused = api.post(path + "/pause");
        byte[] incompatibleCheckpoint = ByteBuffer.allocate(8).putLong(-1).array();
        repository.updateSessionIf(
                paused.getId(), _ -> true, Map.of(ArtifactType.CHECKPOINT, incompatibleCheckpoint), _ -> {});

        TestResponse stopped = api.post(path + "/stop");
        assertThat(stopped.getJsonAt("/progress/steps")).isEqualTo(paused.getJsonAt("/progress/steps"));
        assertThat(stopped.getJsonAt("/result/value/averageReward").asDouble())
                .as("average reward, which is negative for the uniform policy")
                .isPositive();
    }

    @Test
    void discardsWritesWithStaleFencingToken() {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        sessionClient.awaitStatus(path, "running");
        Session staleSession = repository.getById(api.get(path).getId());
        TrainingSpec spec = trainingFactory.createSpec(staleSession);
        ProgressWriter progressWriter = new ProgressWriter(
                spec,
                trainingFactory.restoreTraining(spec, staleSession, HeapAccount.UNLIMITED),
                service.getBean(SessionMetrics.class),
                service.getBean(JsonMapper.class),
                repository,
                staleSession);
        service.getBean(AttemptRunner.class).handleCrash(FencingToken.of(staleSession), "simulated heartbeat timeout");
        TestResponse paused = api.post(path + "/pause");

        progressWriter.writeProgress();
        progressWriter.writeCheckpoint(Session::markRunning);
        progressWriter.writeResult(true);
        assertThat(api.get(path).getJson()).isEqualTo(paused.getJson());
    }

    @Test
    void failsSessionAfterMaxCrashesIgnoringTransientErrors() {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        String id = api.post(path + "/pause").getId();
        AttemptRunner attemptRunner = service.getBean(AttemptRunner.class);

        // A single transaction prevents a worker from saving a checkpoint between the crashes.
        service.getBean(Database.class).runInTransaction(_ -> {
            for (int i = 0; i < 4; i++) {
                attemptRunner.handleFailure(
                        FencingToken.of(repository.getById(id)),
                        new ConcurrencyFailureException("Simulated storage error"));
            }
            for (int i = 0; i < 4; i++) {
                assertThat(repository.getById(id).getStatus()).isEqualTo(SessionStatus.QUEUED);
                attemptRunner.handleFailure(FencingToken.of(repository.getById(id)), new OutOfMemoryError());
            }
        });
        assertThat(sessionClient.getStatus(path)).isEqualTo("failed");
        assertThat(api.get(path).getJsonAt("/error").asString()).contains("4 times", "-Xmx");
        assertThat(sessionClient.getPolicyProbabilities(path)).hasSize(4);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void logsNoRetryForDeletedSession(CapturedOutput log) {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        FencingToken token = FencingToken.of(repository.getById(api.get(path).getId()));
        api.delete(path).expectStatus(204);

        service.getBean(AttemptRunner.class).handleFailure(token, ApiException.notFound("session", token.sessionId()));

        assertThat(log).doesNotContain(token.sessionId());
    }

    @Test
    void deletionCancelsEvaluationOfResult() {
        String path = sessionClient.createSession("""
                {"problem": "grid-world", "steps": 1e14, "restarts": 1, "memory": {"nodes": 8}}""");
        Session session = repository.getById(api.post(path + "/pause").getId());
        session.setPendingCommand(Session.PendingCommand.STOP);
        TrainingSpec spec = trainingFactory.createSpec(session);
        AtomicReference<TimeSlice> timeSlice = new AtomicReference<>();
        HeapAccount deletionNotifier = _ -> timeSlice.get().onSessionChanged(Optional.empty());
        Training training = trainingFactory.createTraining(spec, deletionNotifier);
        List<SessionUpdate> updates = new ArrayList<>();
        ProgressWriter progressWriter = new ProgressWriter(
                spec, training, service.getBean(SessionMetrics.class), service.getBean(JsonMapper.class), updates::add);
        timeSlice.set(new TimeSlice(session, training, progressWriter, null, null, null, Duration.ZERO, 0));
        timeSlice.get().onSessionChanged(Optional.of(session));

        timeSlice.get().run(() -> false);

        assertThat(updates).isEmpty();
    }

    @Test
    void estimatesResultOnlyWhileHeapIsInsufficient() {
        String path = sessionClient.createSession("""
                {"problem": "grid-world", "discount": 0.51, "steps": 1e14, "restarts": 1, "memory": {"nodes": 8}}""");
        Session session = repository.getById(api.post(path + "/pause").getId());
        TrainingSpec spec = trainingFactory.createSpec(session);
        TrainingHeapAllocator minimalHeapAllocator =
                new TrainingHeapAllocator(new HeapBudget((long) spec.estimateHeapBytes() + 1, Duration.ZERO, 1));
        AtomicReference<TrainingResult> resultReference = new AtomicReference<>();

        boolean reserved = minimalHeapAllocator.tryRunWithReservation(
                SessionPriority.NEW,
                () -> spec,
                () -> true,
                (_, heapAccount) -> resultReference.set(trainingFactory
                        .restoreTraining(spec, session, heapAccount)
                        .result(true)));
        TestResponse exactResponse = api.post(path + "/stop");

        assertThat(reserved).isTrue();
        TrainingResult estimatedResult = resultReference.get();
        assertThat(estimatedResult.value().method()).isEqualTo(PolicyValue.EvaluationMethod.ESTIMATED);
        assertThat(estimatedResult.improvementGap()).isNull();
        assertThat(estimatedResult.baselines().uniform().reason()).contains("-Xmx");
        assertThat(exactResponse.getJsonAt("/result/value/method").asString()).isEqualTo("exact");
        assertThat(exactResponse.getJsonAt("/result/baselines/uniform/value").isNumber())
                .isTrue();
    }

    private static JsonNode getPolicyWithoutVersion(TestResponse session) {
        return session.getJsonAt("/result/policy").asObject().without("version");
    }

    private static long countBlobChunks() {
        return service.getBean(Database.class)
                .getReadClient()
                .sql("select count(*) from chunks")
                .query(Long.class)
                .single();
    }
}

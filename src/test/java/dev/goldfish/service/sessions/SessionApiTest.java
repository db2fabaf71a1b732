package dev.goldfish.service.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.platform.storage.BlobStore;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository.IdempotencyKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.ConcurrencyFailureException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SessionApiTest {
    private static final String MAINTENANCE_MODEL = """
            {"states": ["good", "worn"], "actions": ["run", "repair"], "observations": ["quiet", "noisy"],
             "transitions": [[[0.9, 0.1], [0, 1]], [[1, 0], [1, 0]]], "emissions": [[1, 0], [0, 1]],
             "costs": [[1, 10], [5, 5]]}""";

    private final ApiClient api = TestService.getSharedInstance().getClient();
    private final SessionClient sessionClient = new SessionClient(api);

    @Test
    void createWithWaitReturnsFinishedSession() {
        TestResponse session = api.post("/sessions?wait=100", SessionClient.createGridWorldRequest(200_000, 1))
                .expectStatus(201);

        assertThat(session.getHeader("Location")).isEqualTo("/sessions/" + session.getId());
        assertThat(session.getJsonAt("/status").asString()).isEqualTo("finished");
        assertThat(session.getJsonAt("/progress/steps").asLong()).isEqualTo(200_000);
        assertThat(session.getJsonAt("/result/stopReason").asString()).isEqualTo("steps");
        assertThat(session.getJsonAt("/result/summary").asString()).isNotBlank();
        assertThat(session.getJsonAt("/result/value/averageReward").asDouble()).isBetween(0.03, 0.0614);
        assertThat(session.getJsonAt("/result/policy/probabilities"))
                .isEqualTo(sessionClient.getPolicyProbabilities(session.getHeader("Location")));
    }

    @Test
    void resolvedRequestReproducesPolicy() {
        TestResponse first = sessionClient.runSession(
                "{\"model\": %s, \"steps\": 20000, \"name\": \"press \\\"7\\\"\"}".formatted(MAINTENANCE_MODEL));
        TestResponse second = sessionClient.runSession(first.getJsonAt("/request"));

        assertThat(first.getJsonAt("/request/algorithm").asString()).isEqualTo("jsj");
        assertThat(first.getJsonAt("/request/seed").isIntegralNumber()).isTrue();
        assertThat(second.getJsonAt("/request")).isEqualTo(first.getJsonAt("/request"));
        assertThat(second.getJsonAt("/result/policy/probabilities"))
                .isEqualTo(first.getJsonAt("/result/policy/probabilities"));
        assertThat(first.getJsonAt("/result/value/averageReward").asDouble())
                .as("average cost")
                .isBetween(1.0, 2.0);
    }

    @Test
    void copiesInitialPolicyFromReferencedSession() {
        TestResponse parent = sessionClient.runSession(SessionClient.createGridWorldRequest(50_000, 2));
        TestResponse child = sessionClient.runSession(
                Map.of("problem", "grid-world", "steps", 5000, "initialPolicy", Map.of("sessionId", parent.getId())));
        api.delete("/sessions/" + parent.getId()).expectStatus(204);

        assertThat(child.getJsonAt("/request/initialPolicy/probabilities"))
                .isEqualTo(parent.getJsonAt("/result/policy/probabilities"));
        assertThat(sessionClient.runSession(child.getJsonAt("/request")).getJsonAt("/result/policy/probabilities"))
                .isEqualTo(child.getJsonAt("/result/policy/probabilities"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"algorithm\": \"jsj\"", "\"algorithm\": \"exact\", \"restarts\": 10000"})
    void finishesWhenTimeBudgetIsExhausted(String settings) {
        TestResponse session = sessionClient.runSession(
                "{\"problem\": \"grid-world\", \"memory\": {\"nodes\": 3}, \"seconds\": 0.05, %s}".formatted(settings));
        assertThat(session.getJsonAt("/result/stopReason").asString()).isEqualTo("seconds");
        assertThat(session.getJsonAt("/request").has("steps")).isFalse();
    }

    @Test
    void idempotencyKeyDeduplicatesRequestsWithoutSeed() {
        ApiClient idempotentClient = api.withHeader("Idempotency-Key", "sessions-test");
        String request = "{\"problem\": \"two-state\", \"steps\": 1000}";

        assertThat(idempotentClient.post("/sessions", request).expectStatus(201).getId())
                .isEqualTo(idempotentClient
                        .post("/sessions", request)
                        .expectStatus(201)
                        .getId());
        idempotentClient.post("/sessions", "{\"problem\": \"tiger\"}").expectProblemDetail(422, "different session");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            400 | Specify one of    | {}
            400 | steps          | {"problem": "tiger", "stepz": 5}
            400 | at least 1     | {"problem": "tiger", "steps": 0}
            413 | limits.steps   | {"problem": "tiger", "steps": 2e15}
            413 | policy-cells   | {"problem": "tiger", "memory": {"nodes": 100000}}
            400 | momentum       | {"problem": "tiger", "parameters": {"momentum": 1}}
            404 | no model       | {"modelId": "missing"}
            404 | no session     | {"problem": "tiger", "initialPolicy": {"sessionId": "missing"}}
            400 | initialPolicy  | {"problem": "tiger", "initialPolicy": 5}
            400 | initialPolicy  | {"problem": "tiger", "initialPolicy": {"sessionId": "a", "version": 1}}
            422 | probabilities  | {"problem": "tiger", "initialPolicy": {}}
            422 | no action      | {"problem": "two-state", "initialPolicy": {"probabilities": {"none": "C"}}}
            400 | either         | {"problem": "tiger", "live": {"observations": ["a"], "actions": ["b"]}}
            """)
    void rejectsInvalidRequestWithoutStoringSession(int expectedStatus, String expectedMessage, String request) {
        long expectedSessionCount = api.get("/sessions").getJsonAt("/total").asLong();
        api.post("/sessions", request).expectProblemDetail(expectedStatus, expectedMessage);
        assertThat(api.get("/sessions").getJsonAt("/total").asLong()).isEqualTo(expectedSessionCount);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "NaN", "1e9"})
    void rejectsOutOfRangeWait(String wait) {
        api.post("/sessions?wait=" + wait, SessionClient.LONG_RUNNING_REQUEST).expectProblemDetail(400, "wait");
    }

    @Test
    void listsNewestFirstAndOmitsLargeFields() {
        String olderId = sessionClient
                .runSession(SessionClient.createGridWorldRequest(1000, 1))
                .getId();
        String newerId = sessionClient
                .runSession("{\"model\": %s, \"steps\": 1000}".formatted(MAINTENANCE_MODEL))
                .getId();

        TestResponse page = api.get("/sessions?status=finished&limit=2");
        assertThat(page.getJsonAt("/items").findValuesAsString("id")).containsExactly(newerId, olderId);
        assertThat(page.getJsonAt("/items/0/request").has("model")).isFalse();
        assertThat(page.getJsonAt("/items/0/result").propertyNames()).containsExactly("summary", "stopReason", "value");
        assertThat(api.get("/sessions?status=failed").getJsonAt("/items").findValuesAsString("id"))
                .doesNotContain(newerId);
    }

    @Test
    void rejectsModelDeletionWhileSessionReferencesIt() {
        String modelId = api.post("/models", MAINTENANCE_MODEL).getId();
        String sessionId = sessionClient
                .runSession(Map.of("modelId", modelId, "steps", 1000))
                .getId();

        api.delete("/models/" + modelId).expectProblemDetail(409, "Sessions use");
        api.delete("/sessions/" + sessionId).expectStatus(204);
        api.delete("/models/" + modelId).expectStatus(204);
    }

    @Test
    void bulkDeleteFiltersByStatusAndChangeTime() {
        TestResponse oldSession = sessionClient.runSession(SessionClient.createGridWorldRequest(1000, 1));
        Instant cutoff =
                Instant.parse(oldSession.getJsonAt("/changedAt").asString()).plusMillis(1);
        SessionClient.waitUntil(() -> Instant.now().isAfter(cutoff));
        String recentSessionId = sessionClient
                .runSession(SessionClient.createGridWorldRequest(1000, 2))
                .getId();

        api.delete("/sessions?status=finished").expectProblemDetail(400, "before");
        api.delete("/sessions?status=running&before=" + cutoff).expectProblemDetail(400, "by its id");
        api.delete("/sessions?status=failed&before=" + cutoff).expectStatus(200);
        api.get("/sessions/" + oldSession.getId()).expectStatus(200);

        assertThat(api.delete("/sessions?status=finished&before=" + cutoff)
                        .getJsonAt("/deleted")
                        .asLong())
                .isPositive();
        api.get("/sessions/" + oldSession.getId()).expectProblemDetail(404);
        api.get("/sessions/" + recentSessionId).expectStatus(200);
    }

    @Test
    void deletesSharedAttachmentsWithLastReferencingSession() {
        SessionService sessionService = TestService.getSharedInstance().getBean(SessionService.class);
        SessionRequest request = TestService.getSharedInstance()
                .getBean(JsonMapper.class)
                .readValue("{\"model\": %s, \"steps\": 1000}".formatted(MAINTENANCE_MODEL), SessionRequest.class);
        IdempotencyKey key = TestService.getSharedInstance()
                .getBean(IdempotencyKeyRepository.class)
                .createKey("experiment", null, () -> new byte[0]);
        String experimentId = sessionService.createExperiment(
                List.of(sessionService.resolveRequest(request), sessionService.resolveRequest(request)),
                key,
                (_, _) -> {});
        List<Session> sessions =
                TestService.getSharedInstance().getBean(SessionRepository.class).findByExperimentId(experimentId);
        String attachmentsBlobId = sessions.getFirst().metadata.attachmentsBlobId();
        assertThat(sessions)
                .extracting(session -> session.metadata.attachmentsBlobId())
                .containsExactly(attachmentsBlobId, attachmentsBlobId);

        sessionService.deleteSession(sessions.getFirst().getId());
        assertThat(sessionClient
                        .awaitFinished("/sessions/" + sessions.get(1).getId())
                        .getJsonAt("/request/model/states"))
                .hasSize(2);
        sessionService.deleteSession(sessions.get(1).getId());
        assertThatThrownBy(() ->
                        TestService.getSharedInstance().getBean(BlobStore.class).readBlob(attachmentsBlobId))
                .isInstanceOf(ConcurrencyFailureException.class);
    }

    @Test
    void runsEveryOpenApiExample() {
        JsonNode examples = api.get("/v3/api-docs")
                .getJsonAt("/paths/~1sessions/post/requestBody/content/application~1json/examples");
        assertThat(examples).isNotEmpty().allSatisfy(example -> {
            JsonNode request = example.get("value");
            // wait exceeds the client's timeout, so a live session, which runs until stopped, must return immediately.
            TestResponse session = api.post("/sessions?wait=3600", request).expectStatus(201);
            assertThat(session.getJsonAt("/status").asString()).isEqualTo(request.has("live") ? "running" : "finished");
        });
    }
}

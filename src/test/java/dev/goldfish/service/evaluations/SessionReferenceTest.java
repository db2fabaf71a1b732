package dev.goldfish.service.evaluations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.live.LiveSessionClient;
import dev.goldfish.service.sessions.SessionClient;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionReferenceTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();

    @ParameterizedTest
    @ValueSource(strings = {"nodes", "window"})
    void referenceIsEquivalentToPolicyOfSimulatedSession(String memoryType) {
        String id = new SessionClient(api)
                .runSession(Map.of("problem", "tiger", "memory", Map.of(memoryType, 2), "steps", 5000, "seed", 1))
                .getId();
        Object document = api.get("/sessions/" + id + "/policy").getJson();

        for (String path : List.of("/evaluations", "/simulations")) {
            assertThat(postPolicy(path, "tiger", Map.of("sessionId", id))
                            .expectStatus(200)
                            .getBody())
                    .isEqualTo(postPolicy(path, "tiger", document).getBody());
        }
    }

    @Test
    void policyOfLiveSessionIsMatchedByName() {
        LiveSessionClient client = LiveSessionClient.createSession(api, """
                {'live': {'observations': ['dark'], 'actions': ['wait', 'walk'], 'allowedActions': {'dark': ['walk']}}}""");
        String policyField =
                "\"policy\": {\"sessionId\": \"%s\"}".formatted(client.get("").getId());

        TestResponse response =
                api.post("/evaluations", CorridorFixtures.toJsonObject(CorridorFixtures.CORRIDOR_MODEL, policyField));

        assertThat(response.getJsonAt("/value/totalReturn").asDouble()).isCloseTo(3, within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/evaluations", "/simulations"})
    void rejectsInvalidReference(String path) {
        String id = LiveSessionClient.createSession(api).get("").getId();

        postPolicy(path, "tiger", Map.of("sessionId", id)).expectProblemDetail(422, "session " + id, "\"red\"");
        postPolicy(path, "tiger", Map.of("sessionId", "missing")).expectProblemDetail(404, "missing");
        postPolicy(path, "tiger", Map.of("sessionID", id)).expectProblemDetail(400, "policy.sessionId needs a value");
    }

    @ParameterizedTest
    @ValueSource(strings = {"EvaluationRequest", "SimulationRequest"})
    void openApiDeclaresDocumentAndReference(String schemaName) {
        assertThat(api.get("/v3/api-docs")
                        .getJsonAt("/components/schemas/" + schemaName + "/properties/policy")
                        .findValuesAsString("$ref"))
                .containsExactly("#/components/schemas/PolicyDocument", "#/components/schemas/SessionReference");
    }

    private TestResponse postPolicy(String path, String problem, Object policy) {
        return api.post(path, Map.of("problem", problem, "policy", policy, "seed", 1));
    }
}

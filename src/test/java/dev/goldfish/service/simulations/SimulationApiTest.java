package dev.goldfish.service.simulations;

import static dev.goldfish.service.evaluations.CorridorFixtures.CORRIDOR_MODEL;
import static dev.goldfish.service.evaluations.CorridorFixtures.WALK_POLICY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.evaluations.CorridorFixtures;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulationApiTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();

    @Test
    void csvListsEachStepAndResetsAfterTerminalState() {
        assertThat(postFields("/simulations?format=csv", CORRIDOR_MODEL, WALK_POLICY, "\"steps\": 3")
                        .expectStatus(200)
                        .getBody()
                        .lines()
                        .skip(1))
                .containsExactly(
                        "0,\"a\",\"dark\",,\"walk\",1.0,0",
                        "1,\"'=b\",\"dark\",,\"walk\",2.0,1",
                        "2,\"a\",\"dark\",,\"walk\",1.0,0");
    }

    @Test
    void controllerNodeIsReportedAndResetAtEpisodeEnd() {
        String waitThenWalk = """
                "policy": {"controller": {"nodes": 2, "rules": [
                  {"node": 0, "observation": "dark", "choices": [{"action": "wait", "next": 1}]},
                  {"node": 1, "observation": "dark", "choices": [{"action": "walk", "next": 1}]}]}}""";
        TestResponse response = postFields("/simulations", CORRIDOR_MODEL, waitThenWalk, "\"steps\": 4")
                .expectStatus(200);
        assertThat(response.getJson().findValuesAsString("node")).containsExactly("0", "1", "1", "0");
        assertThat(response.getJsonAt("/meanReward").asDouble()).isEqualTo((5 + 1 + 2 + 5) / 4.0);
    }

    @Test
    void windowPolicyConditionsOnObservationHistory() {
        String waitThenWalk = """
                "policy": {"window": {"length": 2, "rules": [
                  {"observations": ["dark"], "probabilities": "wait"},
                  {"observations": ["dark", "dark"], "probabilities": "walk"}]}}""";
        assertThat(postFields("/simulations", CORRIDOR_MODEL, waitThenWalk, "\"steps\": 4")
                        .getJson()
                        .findValuesAsString("action"))
                .containsExactly("wait", "walk", "walk", "wait");
    }

    @Test
    void reportedSeedReproducesSimulation() {
        for (String problem : List.of("grid-world", "multi-server-queue", "matrix-game")) {
            String problemField = "\"problem\": \"" + problem + '"';
            TestResponse firstResponse =
                    postFields("/simulations", problemField).expectStatus(200);
            long seed = firstResponse.getJsonAt("/seed").asLong();
            assertThat(postFields("/simulations", problemField, "\"seed\": " + seed)
                            .getBody())
                    .isEqualTo(firstResponse.getBody());
            assertThat(postFields("/simulations", problemField, "\"seed\": " + (seed + 1))
                            .getJsonAt("/steps"))
                    .isNotEqualTo(firstResponse.getJsonAt("/steps"));
        }
    }

    @Test
    void meanRewardConvergesToExactValue() {
        double expected = postFields("/evaluations", CORRIDOR_MODEL)
                .getJsonAt("/value/averageReward")
                .asDouble();
        TestResponse simulation = postFields("/simulations", CORRIDOR_MODEL, "\"steps\": 20000", "\"seed\": 1");
        assertThat(simulation.getJsonAt("/meanReward").asDouble()).isCloseTo(expected, within(0.05));
    }

    private TestResponse postFields(String path, String... fields) {
        return api.post(path, CorridorFixtures.toJsonObject(fields));
    }
}

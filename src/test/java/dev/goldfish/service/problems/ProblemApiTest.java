package dev.goldfish.service.problems;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestService;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProblemApiTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();

    @Test
    void listsAndDescribesBuiltInProblems() {
        assertThat(api.get("/problems")
                        .expectStatus(200)
                        .getJsonAt("/items")
                        .valueStream()
                        .map(item -> item.get("name").asString()))
                .contains("two-state", "matrix-game", "grid-world", "multi-server-queue");
        assertThat(api.get("/problems/two-state").getJsonAt("/actions").toString())
                .isEqualTo("[\"A\",\"B\"]");
        api.get("/problems/none").expectProblemDetail(404, "none");
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "pomdp"})
    void reimportedExportHasSameValue(String format) {
        String modelFile = api.get("/problems/grid-world/export?format=" + format)
                .expectStatus(200)
                .getBody();
        String modelId = api.post("/models", modelFile).expectStatus(201).getId();

        assertThat(evaluateAverageReward(Map.of("modelId", modelId)))
                .isCloseTo(evaluateAverageReward(Map.of("problem", "grid-world")), within(1e-9));
    }

    @Test
    void rejectsExportOfProblemWithMultipleSubmodels() {
        api.get("/problems/matrix-game/export").expectProblemDetail(422, "not a single tabular model");
    }

    private double evaluateAverageReward(Map<String, String> request) {
        return api.post("/evaluations", request)
                .expectStatus(200)
                .getJsonAt("/value/averageReward")
                .asDouble();
    }
}

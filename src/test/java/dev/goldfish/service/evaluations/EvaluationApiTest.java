package dev.goldfish.service.evaluations;

import static dev.goldfish.service.evaluations.CorridorFixtures.CORRIDOR_MODEL;
import static dev.goldfish.service.evaluations.CorridorFixtures.WALK_POLICY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluationApiTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();

    @Test
    void returnsExactValueWithModelSignConvention() {
        TestResponse response =
                postFields("/evaluations", CORRIDOR_MODEL, WALK_POLICY).expectStatus(200);
        assertThat(response.getJsonAt("/value/method").asString()).isEqualTo("exact");
        assertThat(response.getJsonAt("/value/totalReturn").asDouble()).isCloseTo(3, within(1e-9));
        assertThat(response.getJsonAt("/value/averageReward").asDouble()).isCloseTo(1.5, within(1e-9));
    }

    @Test
    void defaultsToUniformPolicy() {
        assertThat(postFields("/evaluations", CORRIDOR_MODEL)
                        .getJsonAt("/value/totalReturn")
                        .asDouble())
                .isCloseTo(13, within(1e-8));
    }

    @Test
    void requestDiscountOverridesModelDiscount() {
        TestResponse response = postFields("/evaluations", CORRIDOR_MODEL, WALK_POLICY, "\"discount\": 0.5");
        assertThat(response.getJsonAt("/value/discountedReturn").asDouble()).isCloseTo(2, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                    | 400 | Specify one of problem
            {"problem": "two-state", "modelId": "a"}              | 400 | only one of
            {"modelId": "a", "problemParameters": {}}             | 400 | problemParameters
            {"problem": "gridworld"}                              | 400 | grid-world
            {"problem": "two-state", "discount": 2}               | 400 | discount must be from 0 to 1
            {"model": {"states": 2}}                              | 422 | actions
            {"problem": "two-state", "policy": {"probabilities": {"none": "C"}}} | 422 | no action "C"
            """)
    void rejectsInvalidRequest(String body, int expectedStatus, String expectedDetail) {
        api.post("/evaluations", body).expectProblemDetail(expectedStatus, expectedDetail);
    }

    private TestResponse postFields(String path, String... fields) {
        return api.post(path, CorridorFixtures.toJsonObject(fields));
    }
}

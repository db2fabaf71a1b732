package dev.goldfish.service.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ActuatorAndRoutingTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();

    @ParameterizedTest
    @ValueSource(strings = {"", "/liveness", "/readiness"})
    void healthProbesReportUp(String probe) {
        assertThat(api.get("/actuator/health" + probe)
                        .expectStatus(200)
                        .getJsonAt("/status")
                        .asString())
                .isEqualTo("UP");
    }

    @Test
    void exposesPrometheusMetrics() {
        assertThat(api.get("/actuator/prometheus").expectStatus(200).getBody()).contains("jvm_memory_used_bytes");
    }

    @Test
    void notFoundErrorRefersToSwaggerUi() {
        api.get("/modles").expectProblemDetail(404, "/swagger-ui.html");
        api.post("/modles", "{}").expectProblemDetail(404, "/swagger-ui.html");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/models/%00", "/models/a%2Fb", "/models;a", "/models/%ff"})
    void malformedPathReturnsProblemDetails(String path) {
        api.get(path).expectProblemDetail(400);
    }
}

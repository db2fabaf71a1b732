package dev.goldfish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.ServiceProcess;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Smoke test of the packaged jar. */
class JarIT {
    @Test
    void servesWebPageAndOpenApiDocument() {
        try (ServiceProcess service = new ServiceProcess().start()) {
            ApiClient api = service.getClient().withHeader("Accept", "*/*");
            for (String path : List.of(
                    "/",
                    "/webjars/uplot/dist/uPlot.esm.js",
                    "/swagger-ui/index.html",
                    "/swagger-ui/swagger-ui-bundle.js",
                    "/v3/api-docs.yaml",
                    "/actuator/prometheus")) {
                api.get(path).expectStatus(200);
            }
            assertThat(api.get("/v3/api-docs").getJsonAt("/info/version").asString())
                    .matches("\\d+\\.\\d+.*");
            assertThat(service.readLog()).doesNotContain("WARN", "ERROR", "Exception");
        }
    }
}

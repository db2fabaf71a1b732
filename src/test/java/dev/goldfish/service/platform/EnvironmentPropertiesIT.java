package dev.goldfish.service.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.ServiceProcess;
import org.junit.jupiter.api.Test;

class EnvironmentPropertiesIT {
    @Test
    void readsApiKeysAndLimitsFromEnvironmentWithoutLoggingKeys() {
        try (ServiceProcess service = new ServiceProcess()
                .withEnvironmentVariable("GOLDFISH_API_KEYS", "old-secret,new-secret")
                .withEnvironmentVariable("GOLDFISH_LIMITS_MODEL_BODY", "1KB")
                .start()) {
            service.getClient()
                    .withHeader("Authorization", "Bearer wrong-secret")
                    .get("/models")
                    .expectProblemDetail(401);
            ApiClient api = service.getClient().withHeader("Authorization", "Bearer new-secret");
            api.post("/models", " ".repeat(1025))
                    .expectProblemDetail(413, "1,025", "1,024", "goldfish.limits.model-body");
            service.stop();
            assertThat(service.readLog()).doesNotContain("secret", "WARN ", "ERROR");
        }
    }

    @Test
    void startupFailureNamesSettingValueAndBoundInEnglish() {
        try (ServiceProcess service = new ServiceProcess()
                .withJvmOption("-Duser.language=de")
                .withEnvironmentVariable("GOLDFISH_SESSIONS_WORKERS", "-3")) {
            assertThat(service.startExpectingFailure())
                    .contains("goldfish.sessions.workers", "\"-3\"", "must be at least 0");
        }
    }
}

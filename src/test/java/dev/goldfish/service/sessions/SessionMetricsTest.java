package dev.goldfish.service.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestService;
import org.junit.jupiter.api.Test;

class SessionMetricsTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();
    private final SessionClient sessionClient = new SessionClient(api);

    @Test
    void exportsSessionGaugesUntilSessionFinishes() {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        String label = "{session=\"%s\"}".formatted(api.get(path).getId());
        sessionClient.awaitCheckpoint(path);
        assertThat(scrapeMetrics())
                .contains(
                        "goldfish_session_estimate" + label,
                        "goldfish_session_entropy" + label,
                        "goldfish_session_steps_per_second" + label);

        api.post(path + "/stop").expectStatus(200);
        assertThat(scrapeMetrics())
                .doesNotContain(label)
                .containsPattern("goldfish_sessions\\{status=\"finished\"} [1-9]")
                .containsPattern("goldfish_steps_total\\{algorithm=\"jsj\"} [1-9]")
                .containsPattern("goldfish_checkpoints_seconds_count [1-9]")
                .contains(
                        "goldfish_queue_wait_seconds_bucket",
                        "goldfish_run_time_seconds_bucket",
                        "goldfish_failures_total");
    }

    private String scrapeMetrics() {
        TestService.getSharedInstance().getBean(SessionMetrics.class).refreshGauges();
        return api.get("/actuator/prometheus").getBody();
    }
}

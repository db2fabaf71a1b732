package dev.goldfish.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Tag("system")
class MonitoringIT {
    private static final Pattern METRIC_NAME_PATTERN = Pattern.compile("\\b(goldfish|http)_\\w+");

    private final AtomicLong nextSequence = new AtomicLong();

    @Test
    void everyPanelQueryReturnsDataAndEveryAlertUsesExistingMetrics(@TempDir Path directory) throws IOException {
        List<String> queries = readPanelQueries();
        try (ServiceProcess service = new ServiceProcess()
                        .withEnvironmentVariable("GOLDFISH_SESSIONS_WORKERS", "1")
                        .start();
                PrometheusProcess prometheus = new PrometheusProcess(directory, service.getClient())) {
            SessionClient sessionClient = new SessionClient(service.getClient());
            sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
            String liveSessionPath =
                    sessionClient.createSession("{\"live\": {\"observations\": [\"o\"], \"actions\": [\"a\", \"b\"]}}");

            // rate() requires activity between two scrapes.
            await().atMost(SessionClient.TIMEOUT)
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(() -> {
                        sessionClient.runSession(SessionClient.createGridWorldRequest(1000, 1));
                        postStep(service.getClient(), liveSessionPath);
                        assertThat(queries)
                                .filteredOn(
                                        query -> prometheus.queryValues(query).isEmpty())
                                .isEmpty();
                    });

            assertThat(prometheus.getRules().findValuesAsString("query").stream()
                            .flatMap(rule -> METRIC_NAME_PATTERN.matcher(rule).results())
                            .map(MatchResult::group))
                    .isNotEmpty()
                    .allMatch(metric -> !prometheus.queryValues(metric).isEmpty());
            assertThat(prometheus.queryValues("ALERTS{alertstate='firing'}")).isEmpty();
        }
    }

    private void postStep(ApiClient client, String sessionPath) {
        long sequence = nextSequence.getAndIncrement();
        String body = "{\"stream\": \"s\", \"sequence\": %d, \"observation\": \"o\"%s}"
                .formatted(sequence, sequence == 0 ? "" : ", \"reward\": 1");
        client.post(sessionPath + "/steps", body).expectStatus(200);
    }

    /** Returns the queries of all dashboard panels, with the Grafana variables substituted. */
    private static List<String> readPanelQueries() throws IOException {
        String datasourceUid = ComposeFile.readYaml("ops/grafana/datasource.yml")
                .at("/datasources/0/uid")
                .asString();
        try (Stream<Path> files = Files.list(Path.of("ops/grafana/dashboards"))) {
            List<JsonNode> panels = files.flatMap(file ->
                            JsonMapper.shared().readTree(file).get("panels").valueStream())
                    .toList();
            assertThat(panels)
                    .isNotEmpty()
                    .allMatch(panel -> panel.at("/datasource/uid").asString().equals(datasourceUid)
                            && panel.at("/targets/0").has("expr"));
            return panels.stream()
                    .flatMap(panel -> panel.findValuesAsString("expr").stream())
                    .map(query -> query.replace("$job", "goldfish").replace("$__rate_interval", "20s"))
                    .toList();
        }
    }
}

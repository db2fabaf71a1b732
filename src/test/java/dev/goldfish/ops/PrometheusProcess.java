package dev.goldfish.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** Runs Prometheus with the project's configuration, with all scrape targets replaced by one service on loopback. */
final class PrometheusProcess implements AutoCloseable {
    private static final Pattern LISTEN_ADDRESS_PATTERN = Pattern.compile("Listening on\" address=127.0.0.1:(\\d+)");

    private final Process process;
    private final ApiClient client;

    PrometheusProcess(Path directory, ApiClient serviceClient) throws IOException {
        FileSystemUtils.copyRecursively(Path.of("ops/prometheus"), directory);
        Path configFile = directory.resolve("prometheus.yml");
        Files.writeString(
                configFile,
                Files.readString(configFile)
                        .replaceAll("targets: .*", "targets: ['127.0.0.1:%d']".formatted(serviceClient.port())));
        Path logFile = directory.resolve("log");
        process = new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + configFile,
                        "--storage.tsdb.path=" + directory.resolve("data"),
                        "--web.listen-address=127.0.0.1:0")
                .redirectErrorStream(true)
                .redirectOutput(logFile.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        await().atMost(SessionClient.TIMEOUT)
                .until(() -> Files.readString(logFile).contains("Server is ready") || !process.isAlive());
        Matcher addressMatcher = LISTEN_ADDRESS_PATTERN.matcher(Files.readString(logFile));
        assertThat(addressMatcher.find()).as(Files.readString(logFile)).isTrue();
        client = new ApiClient(Integer.parseInt(addressMatcher.group(1)));
    }

    /** Runs an instant query, and returns the finite values of the resulting series. */
    List<Double> queryValues(String query) {
        return client.get("/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
                .expectStatus(200)
                .getJsonAt("/data/result")
                .valueStream()
                .map(series -> Double.valueOf(series.at("/value/1").asString().replace("Inf", "Infinity")))
                .filter(Double::isFinite)
                .toList();
    }

    JsonNode getRules() {
        return client.get("/api/v1/rules").getJsonAt("/data/groups/0/rules");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

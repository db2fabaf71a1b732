package dev.goldfish.benchmark.http;

import static dev.goldfish.benchmark.http.BenchmarkRequests.mergeToJson;
import static dev.goldfish.benchmark.support.MarkdownTable.formatDuration;
import static dev.goldfish.benchmark.support.MarkdownTable.formatRatio;
import static dev.goldfish.benchmark.support.Measurements.DURATION_MULTIPLIER;
import static dev.goldfish.benchmark.support.Measurements.computeMedian;
import static dev.goldfish.benchmark.support.Measurements.computeQuantile;
import static dev.goldfish.benchmark.support.Measurements.getElapsedSeconds;
import static dev.goldfish.benchmark.support.Measurements.measureMedianCpuTime;
import static dev.goldfish.benchmark.support.Measurements.measureMedianWallTime;
import static dev.goldfish.benchmark.support.Measurements.measureWallTime;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.DoubleArrayList;
import dev.goldfish.benchmark.support.MarkdownTable;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.commons.rng.UniformRandomProvider;
import tools.jackson.databind.json.JsonMapper;

/**
 * A closed-loop load test of the endpoints that serve production traffic: each connection sends its next request after
 * it receives the previous response.
 */
public final class HttpLoadBenchmark {
    private static final int CONNECTION_COUNT = 32;
    private static final int WARMUP_CONNECTION_COUNT = 2;
    private static final int WARMUP_ROUND_COUNT = 2;
    private static final int BATCH_SIZE = 10_000;
    private static final double MEASUREMENT_SECONDS = 2 * DURATION_MULTIPLIER;
    private static final String SPACES_FIELDS =
            "\"observations\": [\"red\", \"amber\", \"green\"], \"actions\": [\"stop\", \"go\"]";
    private static final List<String> OBSERVATIONS = List.of("red", "amber", "green");
    private static final List<String> ACTIONS = List.of("stop", "go");

    private final ServiceUnderTest service;
    private final SessionClient sessionClient;
    private final String batchJson = mergeToJson(BatchPayload.generateRandomBatch());
    private int streamCount;

    @FunctionalInterface
    private interface LoadScenario {
        void sendRequest(KeepAliveConnection connection, String streamId, long sequence);
    }

    private record LoadStatistics(
            double requestsPerSecond, double p50Seconds, double p99Seconds, double cpuSecondsPerRequest) {}

    @SuppressWarnings("ArrayRecordComponent") // The service also deserializes these fields to arrays.
    private record BatchPayload(
            List<String> observations, List<String> actions, double[] probabilities, double[] rewards) {
        static BatchPayload generateRandomBatch() {
            UniformRandomProvider random = Seeds.createGenerator(1);
            return new BatchPayload(
                    random.ints(BATCH_SIZE, 0, OBSERVATIONS.size())
                            .mapToObj(OBSERVATIONS::get)
                            .toList(),
                    random.ints(BATCH_SIZE, 0, ACTIONS.size())
                            .mapToObj(ACTIONS::get)
                            .toList(),
                    random.doubles(BATCH_SIZE, 0.4, 0.6).toArray(),
                    random.ints(BATCH_SIZE, 0, 100)
                            .mapToDouble(hundredths -> hundredths / 100.0)
                            .toArray());
        }
    }

    public HttpLoadBenchmark(ServiceUnderTest service) {
        this.service = service;
        this.sessionClient = new SessionClient(service.getClient());
    }

    public void run() throws IOException, InterruptedException, ExecutionException {
        Map<String, LoadScenario> scenarios = createScenarios();
        // The warm-up uses fewer connections, because full load leaves no CPU time for the service's JIT compiler.
        for (int round = 0; round < WARMUP_ROUND_COUNT; round++) {
            for (LoadScenario scenario : scenarios.values()) {
                measureScenario(scenario, WARMUP_CONNECTION_COUNT);
            }
        }
        Map<String, LoadStatistics> idleStatistics = reportScenarios(
                "%d connections, with idle workers. The client runs on the same cores as the service."
                        .formatted(CONNECTION_COUNT),
                scenarios);
        reportBaselineComparison(idleStatistics);
        List<String> backgroundSessionPaths = Stream.generate(
                        () -> sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST))
                .limit(Runtime.getRuntime().availableProcessors())
                .toList();
        backgroundSessionPaths.forEach(sessionClient::awaitCheckpoint);
        reportScenarios("The same load while every worker runs a simulated session.", scenarios);
        backgroundSessionPaths.forEach(path -> service.getClient().delete(path).expectStatus(204));
    }

    private Map<String, LoadScenario> createScenarios() {
        String finishedSessionPath = "/sessions/"
                + sessionClient
                        .runSession("{\"problem\": \"two-state\", \"steps\": 100000}")
                        .getId();
        String liveSessionPath = sessionClient.createSession("{\"live\": {" + SPACES_FIELDS + "}}");
        String delayedOutcomeSessionPath = sessionClient.createSession(
                "{\"live\": {" + SPACES_FIELDS + ", \"outcomeSeconds\": 60, \"missingReward\": 0}}");
        Map<String, LoadScenario> scenarios = new LinkedHashMap<>();
        scenarios.put("liveness", (connection, _, _) -> connection.get("/actuator/health/liveness"));
        scenarios.put(
                "/actions",
                (connection, _, _) -> connection.post(finishedSessionPath + "/actions", "{\"observation\": \"none\"}"));
        scenarios.put(
                "/steps",
                (connection, streamId, sequence) -> connection.post(
                        liveSessionPath + "/steps",
                        formatBodyPrefix(streamId, sequence) + formatObservationField(sequence) + ", \"reward\": "
                                + sequence % 2 + "}"));
        scenarios.put("alternating /steps and /outcomes", (connection, streamId, sequence) -> {
            boolean isStep = sequence % 2 == 0;
            String field = isStep ? formatObservationField(sequence) : "\"reward\": 1";
            connection.post(
                    delayedOutcomeSessionPath + (isStep ? "/steps" : "/outcomes"),
                    formatBodyPrefix(streamId, sequence / 2) + field + "}");
        });
        scenarios.put(
                "/batches",
                (connection, streamId, sequence) -> connection.post(
                        liveSessionPath + "/batches", formatBodyPrefix(streamId, sequence) + batchJson.substring(1)));
        return scenarios;
    }

    private static String formatBodyPrefix(String streamId, long sequence) {
        return "{\"stream\": \"" + streamId + "\", \"sequence\": " + sequence + ", ";
    }

    private static String formatObservationField(long sequence) {
        return "\"observation\": \"" + OBSERVATIONS.get((int) (sequence % OBSERVATIONS.size())) + "\"";
    }

    private Map<String, LoadStatistics> reportScenarios(String caption, Map<String, LoadScenario> scenarios)
            throws InterruptedException, ExecutionException {
        MarkdownTable table = new MarkdownTable(
                caption,
                "endpoint",
                "requests per second",
                "ratio to liveness (targets: /actions 0.7x, /steps 0.33x)",
                "p50",
                "p99",
                "service CPU time per request");
        Map<String, LoadStatistics> statisticsByScenario = new HashMap<>();
        for (String name : scenarios.keySet()) {
            LoadStatistics statistics = measureScenario(scenarios.get(name), CONNECTION_COUNT);
            statisticsByScenario.put(name, statistics);
            table.printRow(
                    name,
                    statistics.requestsPerSecond,
                    formatRatio(statistics.requestsPerSecond, statisticsByScenario.get("liveness").requestsPerSecond),
                    formatDuration(statistics.p50Seconds),
                    formatDuration(statistics.p99Seconds),
                    formatDuration(statistics.cpuSecondsPerRequest));
        }
        return statisticsByScenario;
    }

    /** All throughputs are in steps per second. */
    private void reportBaselineComparison(Map<String, LoadStatistics> statisticsByScenario) throws IOException {
        double fsyncSeconds = measureFsyncTime();
        double fsyncThroughput = CONNECTION_COUNT / fsyncSeconds;
        double stepThroughput = statisticsByScenario.get("/steps").requestsPerSecond;
        double batchThroughput = BATCH_SIZE * statisticsByScenario.get("/batches").requestsPerSecond;
        byte[] batchBytes = batchJson.getBytes(UTF_8);
        double parseThroughput = BATCH_SIZE
                / measureMedianCpuTime(1, () -> JsonMapper.shared().readValue(batchBytes, BatchPayload.class));
        MarkdownTable table = new MarkdownTable(
                "Throughput with idle workers, relative to baselines. Batch size: %d steps. Fsync latency: %s."
                        .formatted(BATCH_SIZE, formatDuration(fsyncSeconds)),
                "endpoint",
                "steps per second",
                "baseline",
                "baseline steps per second",
                "ratio (target: 0.5x; /steps may meet its liveness target instead)");
        table.printRow(
                "/steps",
                stepThroughput,
                "one fsync per %d requests".formatted(CONNECTION_COUNT),
                fsyncThroughput,
                formatRatio(stepThroughput, fsyncThroughput));
        table.printRow(
                "/batches",
                batchThroughput,
                "Jackson parsing the same JSON on one core",
                parseThroughput,
                formatRatio(batchThroughput, parseThroughput));
    }

    private double measureFsyncTime() throws IOException {
        Path file = service.getDataDirectory().resolveSibling("fsync");
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            return measureMedianWallTime(0.5, () -> {
                try {
                    channel.write(ByteBuffer.allocate(4096));
                    channel.force(false);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }

    private LoadStatistics measureScenario(LoadScenario scenario, int connectionCount)
            throws InterruptedException, ExecutionException {
        double cpuSecondsBefore = service.getTotalCpuSeconds();
        long startNanos = System.nanoTime();
        List<Callable<DoubleArrayList>> clients = Stream.generate(() -> "stream-" + streamCount++)
                .limit(connectionCount)
                .<Callable<DoubleArrayList>>map(streamId -> () -> runClient(scenario, streamId, startNanos))
                .toList();
        try (ExecutorService executor = Executors.newFixedThreadPool(connectionCount)) {
            DoubleArrayList latencies = new DoubleArrayList();
            for (Future<DoubleArrayList> clientLatencies : executor.invokeAll(clients)) {
                latencies.addAll(clientLatencies.get());
            }
            double requestsPerSecond = latencies.size() / getElapsedSeconds(startNanos);
            return new LoadStatistics(
                    requestsPerSecond,
                    computeMedian(latencies.toArray()),
                    computeQuantile(latencies.toArray(), 0.99),
                    (service.getTotalCpuSeconds() - cpuSecondsBefore) / latencies.size());
        }
    }

    /** Sends requests on one connection until the measurement ends, and returns their latencies in seconds. */
    private DoubleArrayList runClient(LoadScenario scenario, String streamId, long startNanos) {
        DoubleArrayList latencies = new DoubleArrayList();
        try (KeepAliveConnection connection = service.openConnection()) {
            do {
                latencies.add(measureWallTime(() -> scenario.sendRequest(connection, streamId, latencies.size())));
            } while (getElapsedSeconds(startNanos) < MEASUREMENT_SECONDS);
        }
        return latencies;
    }
}

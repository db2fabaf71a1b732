package dev.goldfish.benchmark.http;

import static dev.goldfish.benchmark.http.BenchmarkRequests.postAndAwaitFinished;
import static dev.goldfish.benchmark.support.MarkdownTable.formatDuration;
import static dev.goldfish.benchmark.support.Measurements.computeMedian;
import static dev.goldfish.benchmark.support.Measurements.getElapsedSeconds;

import dev.goldfish.benchmark.support.MarkdownTable;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.sessions.SessionClient;
import java.nio.file.Path;

/** Measures the startup time of the packaged jar, and of the extracted jar with an AOT cache (JEP 483, JEP 514). */
public final class StartupBenchmark {
    private static final int LAUNCH_COUNT = 5;

    private StartupBenchmark() {}

    public static void run() {
        MarkdownTable table = new MarkdownTable(
                "Wall time from launch on an empty data directory; readiness is polled every 0.1 s. Median of %d launches."
                        .formatted(LAUNCH_COUNT),
                "variant",
                "time to readiness",
                "time to the first finished session of 100,000 steps");
        reportStartupTime(table, "packaged jar", ServiceUnderTest.createProcess());
        reportStartupTime(
                table,
                "extracted jar with AOT cache",
                ServiceUnderTest.createProcess().withAotCache());
    }

    private static void reportStartupTime(MarkdownTable table, String variantName, ServiceProcess process) {
        double[] readinessSeconds = new double[LAUNCH_COUNT];
        double[] firstSessionSeconds = new double[LAUNCH_COUNT];
        for (int i = 0; i < LAUNCH_COUNT; i++) {
            try (process) {
                Path dataDirectory = process.getDataDirectory().resolveSibling("data" + i);
                process.withEnvironmentVariable("GOLDFISH_DATA", dataDirectory.toString());
                long startNanos = System.nanoTime();
                process.start();
                readinessSeconds[i] = getElapsedSeconds(startNanos);
                try (var connection =
                        new KeepAliveConnection(process.getClient().port())) {
                    postAndAwaitFinished(connection, "/sessions", SessionClient.createGridWorldRequest(100_000, 1));
                }
                firstSessionSeconds[i] = getElapsedSeconds(startNanos);
            }
        }
        table.printRow(
                variantName,
                formatDuration(computeMedian(readinessSeconds)),
                formatDuration(computeMedian(firstSessionSeconds)));
    }
}

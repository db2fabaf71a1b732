package dev.goldfish.benchmark.http;

import static dev.goldfish.benchmark.http.BenchmarkRequests.mergeToJson;
import static dev.goldfish.benchmark.http.BenchmarkRequests.postAndAwaitFinished;
import static dev.goldfish.benchmark.http.BenchmarkRequests.runQueuedSession;
import static dev.goldfish.benchmark.support.CoreTrainer.createJsjSettings;
import static dev.goldfish.benchmark.support.CoreTrainer.runTraining;
import static dev.goldfish.benchmark.support.MarkdownTable.formatDuration;
import static dev.goldfish.benchmark.support.MarkdownTable.formatRatio;
import static dev.goldfish.benchmark.support.Measurements.DURATION_MULTIPLIER;
import static dev.goldfish.benchmark.support.Measurements.measureMedianWallTime;
import static dev.goldfish.benchmark.support.Measurements.measureWallTime;

import dev.goldfish.benchmark.support.BenchmarkModelFile;
import dev.goldfish.benchmark.support.MarkdownTable;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.training.Settings;
import java.util.List;
import java.util.Map;

/** Measures the service's overhead over the library: latency for short sessions, throughput for a long session. */
public final class SessionOverheadBenchmark {
    private static final String ONE_STATE_MODEL =
            "{\"states\": 1, \"actions\": 1, \"transitions\": [[[1]]], \"rewards\": [[1]]}";
    private static final double WARMUP_SECONDS = 4;
    private static final long LONG_SESSION_STEP_COUNT = (long) (1e9 * DURATION_MULTIPLIER);

    private final ServiceUnderTest service;

    public SessionOverheadBenchmark(ServiceUnderTest service) {
        this.service = service;
    }

    public void run(List<BenchmarkModelFile> modelFiles) {
        try (KeepAliveConnection connection = service.openConnection()) {
            reportShortSessionLatency(connection, modelFiles);
        }
        reportLongSessionThroughput(modelFiles.getFirst());
    }

    private void reportShortSessionLatency(KeepAliveConnection connection, List<BenchmarkModelFile> modelFiles) {
        MarkdownTable table = new MarkdownTable(
                "Latency of a 100,000-step session from POST to result, compared with uploading a one-state model.",
                "model",
                "session",
                "library",
                "upload",
                "session / upload (target: at most 10x)",
                "queued session (POST, then GET with wait)",
                "first session (computes the baselines)");
        Runnable uploadModel = () -> connection.post("/models", ONE_STATE_MODEL);
        measureMedianWallTime(WARMUP_SECONDS, uploadModel);
        Settings settings = createJsjSettings(100_000, null);
        for (BenchmarkModelFile modelFile : modelFiles) {
            Model model = modelFile.readModel();
            String request = mergeToJson(service.uploadModel(modelFile.readBytes()), settings);
            Runnable runSession = () -> postAndAwaitFinished(connection, "/sessions", request);
            double firstSessionSeconds = measureWallTime(runSession);
            double sessionSeconds = measureMedianWallTime(WARMUP_SECONDS, runSession);
            double uploadSeconds = measureMedianWallTime(1.5, uploadModel);
            double queuedSeconds = measureMedianWallTime(WARMUP_SECONDS, () -> runQueuedSession(connection, request));
            double librarySeconds =
                    measureMedianWallTime(2, () -> runTraining(model, settings).result(false));
            table.printRow(
                    modelFile.getFileName(),
                    formatDuration(sessionSeconds),
                    formatDuration(librarySeconds),
                    formatDuration(uploadSeconds),
                    formatRatio(sessionSeconds, uploadSeconds),
                    formatDuration(queuedSeconds),
                    formatDuration(firstSessionSeconds));
        }
    }

    private void reportLongSessionThroughput(BenchmarkModelFile modelFile) {
        Model model = modelFile.readModel();
        Map<String, Object> modelReference = service.uploadModel(modelFile.readBytes());
        MarkdownTable table = new MarkdownTable(
                "Million steps per wall-clock second, with 1 restart. The library runs a quarter of the steps.",
                "model",
                "steps",
                "API",
                "library",
                "API / library (target: 0.9x)");
        double apiSeconds = measureWallTime(() -> service.postAndAwaitFinished(
                "/sessions", mergeToJson(modelReference, createJsjSettings(LONG_SESSION_STEP_COUNT, 1))));
        double librarySeconds =
                measureWallTime(() -> runTraining(model, createJsjSettings(LONG_SESSION_STEP_COUNT / 4, 1)));
        double apiStepsPerSecond = (double) LONG_SESSION_STEP_COUNT / apiSeconds;
        double libraryStepsPerSecond = (double) LONG_SESSION_STEP_COUNT / 4 / librarySeconds;
        table.printRow(
                modelFile.getFileName(),
                LONG_SESSION_STEP_COUNT,
                apiStepsPerSecond / 1e6,
                libraryStepsPerSecond / 1e6,
                formatRatio(apiStepsPerSecond, libraryStepsPerSecond));
    }
}

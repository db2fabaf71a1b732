package dev.goldfish.benchmark.http;

import static dev.goldfish.benchmark.http.BenchmarkRequests.createExperimentRequest;
import static dev.goldfish.benchmark.http.BenchmarkRequests.mergeToJson;
import static dev.goldfish.benchmark.http.BenchmarkRequests.postAndAwaitFinished;
import static dev.goldfish.benchmark.support.CoreTrainer.PARALLEL_CREW;
import static dev.goldfish.benchmark.support.CoreTrainer.createJsjSettings;
import static dev.goldfish.benchmark.support.CoreTrainer.runTraining;
import static dev.goldfish.benchmark.support.MarkdownTable.formatDuration;
import static dev.goldfish.benchmark.support.MarkdownTable.formatRatio;
import static dev.goldfish.benchmark.support.Measurements.DURATION_MULTIPLIER;
import static dev.goldfish.benchmark.support.Measurements.computeMedian;
import static dev.goldfish.benchmark.support.Measurements.measureWallTime;

import dev.goldfish.benchmark.support.BenchmarkModelFile;
import dev.goldfish.benchmark.support.MarkdownTable;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.training.Settings;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Measures the speedup of restarts and experiments on all cores relative to one core. */
public final class ParallelSpeedupBenchmark {
    private static final int RUN_COUNT = 8;
    private static final int WARMUP_ITERATION_COUNT = 2;
    private static final int MEASUREMENT_ITERATION_COUNT = 5;
    private static final long STEPS_PER_RUN = (long) (2e7 * DURATION_MULTIPLIER);

    private final ServiceUnderTest service;

    public ParallelSpeedupBenchmark(ServiceUnderTest service) {
        this.service = service;
    }

    public void run(BenchmarkModelFile modelFile) {
        Map<String, Object> modelReference = service.uploadModel(modelFile.readBytes());
        Model model = modelFile.readModel();
        MarkdownTable table = new MarkdownTable(
                "Wall time of %d runs of %d steps on one model. Median of %d iterations after %d warm-up iterations."
                        .formatted(RUN_COUNT, STEPS_PER_RUN, MEASUREMENT_ITERATION_COUNT, WARMUP_ITERATION_COUNT),
                "workload",
                "one core",
                "all cores",
                "speedup (target on 2 cores: 1.8x)");

        Settings singleRunSettings = createJsjSettings(STEPS_PER_RUN, 1);
        List<Runnable> runs = Collections.nCopies(RUN_COUNT, () -> runTraining(model, singleRunSettings));
        reportSpeedup(table, "independent threads", () -> Crew.ALONE.runAll(runs), () -> PARALLEL_CREW.runAll(runs));

        Settings restartSettings = createJsjSettings(RUN_COUNT * STEPS_PER_RUN, RUN_COUNT);
        reportSpeedup(
                table,
                "restarts in the library, on a parallel stream",
                () -> runTraining(model, restartSettings),
                () -> runTraining(model, restartSettings, PARALLEL_CREW));

        String restartRequest = mergeToJson(modelReference, restartSettings);
        try (ServiceUnderTest singleWorkerService = new ServiceUnderTest(Map.of("GOLDFISH_SESSIONS_WORKERS", "1"));
                KeepAliveConnection connection = singleWorkerService.openConnection()) {
            String singleWorkerRequest =
                    mergeToJson(singleWorkerService.uploadModel(modelFile.readBytes()), restartSettings);
            reportSpeedup(
                    table,
                    "restarts through the API, relative to one worker",
                    () -> postAndAwaitFinished(connection, "/sessions", singleWorkerRequest),
                    () -> service.postAndAwaitFinished("/sessions", restartRequest));
        }

        String sessionRequest = mergeToJson(modelReference, singleRunSettings);
        reportSpeedup(
                table,
                "experiment, relative to sequential sessions",
                () -> IntStream.range(0, RUN_COUNT)
                        .forEach(_ -> service.postAndAwaitFinished("/sessions", sessionRequest)),
                () -> service.postAndAwaitFinished("/experiments", createExperimentRequest(sessionRequest, RUN_COUNT)));
    }

    /** Warms up first, because the JIT compiler occupies a core, which slows only the parallel workload. */
    private static void reportSpeedup(
            MarkdownTable table, String name, Runnable sequentialWorkload, Runnable parallelWorkload) {
        for (int i = 0; i < WARMUP_ITERATION_COUNT; i++) {
            sequentialWorkload.run();
            parallelWorkload.run();
        }
        double[] sequentialSeconds = new double[MEASUREMENT_ITERATION_COUNT];
        double[] parallelSeconds = new double[MEASUREMENT_ITERATION_COUNT];
        for (int i = 0; i < MEASUREMENT_ITERATION_COUNT; i++) {
            sequentialSeconds[i] = measureWallTime(sequentialWorkload);
            parallelSeconds[i] = measureWallTime(parallelWorkload);
        }
        double sequentialMedian = computeMedian(sequentialSeconds);
        double parallelMedian = computeMedian(parallelSeconds);
        table.printRow(
                name,
                formatDuration(sequentialMedian),
                formatDuration(parallelMedian),
                formatRatio(sequentialMedian, parallelMedian));
    }
}

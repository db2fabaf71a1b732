package dev.goldfish.benchmark.steps;

import static dev.goldfish.benchmark.support.MarkdownTable.formatRatio;
import static dev.goldfish.benchmark.support.Measurements.DURATION_MULTIPLIER;

import dev.goldfish.benchmark.support.BenchmarkModelFile;
import dev.goldfish.benchmark.support.MarkdownTable;
import java.util.List;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs each method of {@link JmhStepBenchmark} in a forked JVM, and reports throughput and allocation per step. */
public final class StepThroughputBenchmark {
    private StepThroughputBenchmark() {}

    public static void run(List<BenchmarkModelFile> modelFiles) throws RunnerException {
        MarkdownTable table = new MarkdownTable(
                "Million steps per CPU second over complete runs (JMH). Default jsj uses successive halving.",
                "model",
                "jsj, 1 restart",
                "jsj, default",
                "BURLAP",
                "simulation only",
                "1 restart / BURLAP",
                "default / BURLAP",
                "jsj bytes per step",
                "BURLAP bytes per step",
                "BURLAP max episode length");
        for (BenchmarkModelFile modelFile : modelFiles) {
            RunResult singleRestart = runJmhMethod("runSingleRestartJsj", modelFile);
            RunResult defaultJsj = runJmhMethod("runDefaultJsj", modelFile);
            RunResult burlap = runJmhMethod("runBurlapQLearning", modelFile);
            RunResult simulation = runJmhMethod("runSimulationBaseline", modelFile);
            table.printRow(
                    modelFile.getFileName(),
                    computeThroughput(singleRestart),
                    computeThroughput(defaultJsj),
                    computeThroughput(burlap),
                    computeThroughput(simulation),
                    formatRatio(computeThroughput(singleRestart), computeThroughput(burlap)),
                    formatRatio(computeThroughput(defaultJsj), computeThroughput(burlap)),
                    computeBytesPerStep(singleRestart),
                    computeBytesPerStep(burlap),
                    BurlapEnvironment.computeMaxEpisodeLength(modelFile.readModel()));
        }
    }

    private static RunResult runJmhMethod(String methodName, BenchmarkModelFile modelFile) throws RunnerException {
        TimeValue iterationTime = TimeValue.milliseconds((long) (1000 * DURATION_MULTIPLIER));
        return new Runner(new OptionsBuilder()
                        .include(JmhStepBenchmark.class.getName() + "." + methodName)
                        .param("modelPath", modelFile.path().toString())
                        .forks(1)
                        .warmupIterations(1)
                        .warmupTime(iterationTime)
                        .measurementIterations(1)
                        .measurementTime(iterationTime)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
    }

    /** Returns million steps per CPU second. */
    private static double computeThroughput(RunResult result) {
        return getCounter(result, "stepCount") / getCounter(result, "cpuSeconds") / 1e6;
    }

    private static double computeBytesPerStep(RunResult result) {
        return getCounter(result, "allocatedBytes") / getCounter(result, "stepCount");
    }

    /** {@code fieldName} names a field of {@link JmhStepBenchmark.StepCounters}. */
    private static double getCounter(RunResult result, String fieldName) {
        return result.getSecondaryResults().get(fieldName).getScore();
    }
}

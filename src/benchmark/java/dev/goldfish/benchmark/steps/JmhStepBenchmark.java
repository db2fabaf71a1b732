package dev.goldfish.benchmark.steps;

import static dev.goldfish.benchmark.support.CoreTrainer.createJsjSettings;
import static dev.goldfish.benchmark.support.CoreTrainer.runTraining;
import static dev.goldfish.benchmark.support.Measurements.getThreadAllocatedBytes;
import static dev.goldfish.benchmark.support.Measurements.measureCpuTime;

import dev.goldfish.benchmark.support.BenchmarkModelFile;
import dev.goldfish.core.model.Model;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Each invocation is a complete run, including learner construction, with the model's default criterion. */
@State(Scope.Thread)
public class JmhStepBenchmark {
    private static final long STEP_COUNT = 30_000_000;
    private static final long BURLAP_STEP_COUNT = 1_000_000;

    @Param("examples/maintenance.pomdp")
    public String modelPath;

    private Model model;

    /** Totals for computing rates per CPU second, because JMH's primary score uses wall-clock time. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class StepCounters {
        public long stepCount;
        public double cpuSeconds;
        public long allocatedBytes;

        void measureRun(long runStepCount, Runnable run) {
            long allocatedBytesBefore = getThreadAllocatedBytes();
            cpuSeconds += measureCpuTime(run);
            allocatedBytes += getThreadAllocatedBytes() - allocatedBytesBefore;
            stepCount += runStepCount;
        }
    }

    @Setup
    public void readModel() {
        model = new BenchmarkModelFile(Path.of(modelPath)).readModel();
    }

    @Benchmark
    public void runSingleRestartJsj(StepCounters counters) {
        counters.measureRun(STEP_COUNT, () -> runTraining(model, createJsjSettings(STEP_COUNT, 1)));
    }

    @Benchmark
    public void runDefaultJsj(StepCounters counters) {
        counters.measureRun(STEP_COUNT, () -> runTraining(model, createJsjSettings(STEP_COUNT, null)));
    }

    @Benchmark
    public void runBurlapQLearning(StepCounters counters) {
        counters.measureRun(BURLAP_STEP_COUNT, () -> new BurlapEnvironment(model).runQLearning(BURLAP_STEP_COUNT));
    }

    @Benchmark
    public void runSimulationBaseline(StepCounters counters) {
        counters.measureRun(STEP_COUNT, () -> SimulationBaseline.simulateSteps(model, STEP_COUNT));
    }
}

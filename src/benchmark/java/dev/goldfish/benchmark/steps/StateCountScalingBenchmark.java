package dev.goldfish.benchmark.steps;

import static dev.goldfish.benchmark.support.CoreTrainer.createJsjSettings;
import static dev.goldfish.benchmark.support.CoreTrainer.runTraining;
import static dev.goldfish.benchmark.support.MarkdownTable.formatRatio;
import static dev.goldfish.benchmark.support.Measurements.measureMedianCpuTime;

import dev.goldfish.benchmark.support.MarkdownTable;
import dev.goldfish.benchmark.support.RingModelSpec;
import dev.goldfish.core.model.Model;
import java.util.List;

/** Measures the cost of a {@code jsj} step on models that exceed the CPU caches. */
public final class StateCountScalingBenchmark {
    private static final long STEP_COUNT = 20_000_000;

    /** Has the dimensions of the published benchmark model "tag". */
    private static final RingModelSpec REFERENCE_SPEC = new RingModelSpec(870, 30, 5, 30);

    private StateCountScalingBenchmark() {}

    public static void run() {
        MarkdownTable table = new MarkdownTable(
                "CPU time of a jsj step with 30 observations, 5 actions and a uniform start distribution.",
                "states",
                "max transition distance",
                "ns per step",
                "ratio to 870 states (target: at most 5x)",
                "simulation only, ns per step");
        double referenceNanos = measureJsjNanosPerStep(REFERENCE_SPEC.generateModel());
        for (RingModelSpec spec : List.of(
                REFERENCE_SPEC,
                createMillionStateSpec(REFERENCE_SPEC.maxTransitionDistance()),
                createMillionStateSpec(499_999))) {
            Model model = spec.generateModel();
            double jsjNanos = spec.equals(REFERENCE_SPEC) ? referenceNanos : measureJsjNanosPerStep(model);
            table.printRow(
                    spec.stateCount(),
                    spec.maxTransitionDistance(),
                    jsjNanos,
                    formatRatio(jsjNanos, referenceNanos),
                    measureSimulationNanosPerStep(model));
        }
    }

    private static RingModelSpec createMillionStateSpec(int maxTransitionDistance) {
        return new RingModelSpec(
                1_000_000, REFERENCE_SPEC.observationCount(), REFERENCE_SPEC.actionCount(), maxTransitionDistance);
    }

    private static double measureJsjNanosPerStep(Model model) {
        return measureMedianCpuTime(1, () -> runTraining(model, createJsjSettings(STEP_COUNT, 1))) * 1e9 / STEP_COUNT;
    }

    private static double measureSimulationNanosPerStep(Model model) {
        long stepCount = STEP_COUNT / 4;
        return measureMedianCpuTime(0.3, () -> SimulationBaseline.simulateSteps(model, stepCount)) * 1e9 / stepCount;
    }
}

package dev.goldfish.benchmark.quality;

import static dev.goldfish.benchmark.support.CoreTrainer.PARALLEL_CREW;
import static dev.goldfish.benchmark.support.CoreTrainer.createJsjSettings;
import static dev.goldfish.benchmark.support.CoreTrainer.runTraining;
import static dev.goldfish.benchmark.support.MarkdownTable.formatDuration;
import static dev.goldfish.benchmark.support.MarkdownTable.formatRatio;
import static dev.goldfish.benchmark.support.Measurements.DURATION_MULTIPLIER;
import static dev.goldfish.benchmark.support.Measurements.computeMedian;
import static dev.goldfish.benchmark.support.Measurements.measureCpuTime;
import static dev.goldfish.benchmark.support.Measurements.measureMedianCpuTime;
import static dev.goldfish.benchmark.support.Measurements.measureMedianWallTime;

import dev.goldfish.benchmark.support.BenchmarkModelFile;
import dev.goldfish.benchmark.support.MarkdownTable;
import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.training.Algorithm;
import dev.goldfish.core.training.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Measures the CPU time that a learner needs to reach a target score. The step budget grows by 50% per round until the
 * median score over five seeds reaches the target for any configuration in the learner's hyperparameter grid. The time
 * of the grid search is not counted. If a round would exceed its CPU time limit, the lowest-scoring configurations are
 * dropped; if a single configuration would exceed it, the target is reported as not reached.
 */
public final class TimeToQualityBenchmark {
    private static final double TARGET_SCORE = 0.95;
    private static final int SEED_COUNT = 5;
    private static final long INITIAL_STEP_BUDGET = 4096;
    private static final double MAX_CPU_SECONDS_PER_ROUND = 2 * DURATION_MULTIPLIER;
    private static final double EXACT_SEARCH_SECONDS = 3 * DURATION_MULTIPLIER;

    private final Model model;
    private final OptimalityCriterion criterion;
    private final double uniformPolicyValue;
    private final double bestPolicyValue;

    private record DefaultJsj() implements ConfiguredLearner {
        @Override
        public List<Policy> learnPolicies(Model model, long stepCount, long seed) {
            Settings settings = createJsjSettings(stepCount, null).withSeed(seed);
            return List.of(runTraining(model, settings).getPolicy());
        }
    }

    /** The median CPU time and score of one configuration at one step budget. */
    private record QualityTrial(ConfiguredLearner learner, long stepCount, double cpuSeconds, double score) {
        boolean hasReachedTarget() {
            return score >= TARGET_SCORE;
        }
    }

    private TimeToQualityBenchmark(Model model) {
        this.model = model;
        this.criterion = model.resolveCriterion(null, null);
        this.uniformPolicyValue = evaluatePolicy(Policy.createUniform(new Memoryless(model.getSpaces())));
        Settings exactSettings =
                new Settings(Algorithm.EXACT, null, null, null, EXACT_SEARCH_SECONDS, null, null, null, 1L);
        this.bestPolicyValue =
                evaluatePolicy(runTraining(model, exactSettings, PARALLEL_CREW).getPolicy());
    }

    public static void run(List<BenchmarkModelFile> modelFiles) {
        MarkdownTable table = new MarkdownTable(
                "CPU time to reach a score of 0.95 (uniform policy: 0, best policy found by exact: 1). Median of 5 seeds.",
                "model",
                "best value",
                "learner",
                "steps",
                "CPU time",
                "score",
                "time / jsj time (target: 10x)");
        for (BenchmarkModelFile modelFile : modelFiles) {
            TimeToQualityBenchmark benchmark = new TimeToQualityBenchmark(modelFile.readModel());
            List<QualityTrial> trials = Stream.of(
                            List.<ConfiguredLearner>of(new DefaultJsj()),
                            Sarsa.createHyperparameterGrid(),
                            Olpomdp.createHyperparameterGrid())
                    .map(benchmark::searchStepBudget)
                    .map(benchmark::remeasureAfterWarmup)
                    .toList();
            for (QualityTrial trial : trials) {
                table.printRow(
                        modelFile.getFileName(),
                        benchmark.model.getObjectiveSense().applySign(benchmark.bestPolicyValue),
                        trial.learner.toString().replace("[]", ""),
                        trial.stepCount,
                        (trial.hasReachedTarget() ? "" : "not reached in ") + formatDuration(trial.cpuSeconds),
                        trial.score,
                        formatTimeRatio(trial, trials.getFirst()));
            }
        }
    }

    private static String formatTimeRatio(QualityTrial trial, QualityTrial jsjTrial) {
        return jsjTrial.hasReachedTarget()
                ? (trial.hasReachedTarget() ? "" : "> ") + formatRatio(trial.cpuSeconds, jsjTrial.cpuSeconds)
                : "-";
    }

    /**
     * Returns the fastest trial that reaches the target in the first round where any does, or else the highest-scoring
     * trial of the last round.
     */
    private QualityTrial searchStepBudget(List<ConfiguredLearner> grid) {
        measureMedianWallTime(1, () -> grid.getFirst().learnPolicies(model, 100_000, 0)); // JIT warm-up.
        List<ConfiguredLearner> candidates = grid;
        for (long stepBudget = INITIAL_STEP_BUDGET; ; stepBudget += stepBudget / 2) {
            long stepCount = stepBudget;
            List<QualityTrial> trials = candidates.stream()
                    .map(learner -> runTrial(learner, stepCount))
                    .sorted(Comparator.comparingDouble(QualityTrial::score).reversed())
                    .toList();
            QualityTrial bestTrial = trials.getFirst();
            long maxCandidateCount = Math.round(MAX_CPU_SECONDS_PER_ROUND / (1.5 * SEED_COUNT * bestTrial.cpuSeconds));
            if (bestTrial.hasReachedTarget() || maxCandidateCount == 0) {
                return trials.stream()
                        .filter(QualityTrial::hasReachedTarget)
                        .min(Comparator.comparingDouble(QualityTrial::cpuSeconds))
                        .orElse(bestTrial);
            }
            candidates = trials.stream()
                    .limit(maxCandidateCount)
                    .map(QualityTrial::learner)
                    .toList();
        }
    }

    /** Repeats the timing of {@code trial} on a single thread, after JIT compilation. */
    private QualityTrial remeasureAfterWarmup(QualityTrial trial) {
        PrimitiveIterator.OfLong seeds =
                LongStream.iterate(1, seed -> seed % SEED_COUNT + 1).iterator();
        double cpuSeconds =
                measureMedianCpuTime(1.5, () -> trial.learner.learnPolicies(model, trial.stepCount, seeds.nextLong()));
        return new QualityTrial(trial.learner, trial.stepCount, cpuSeconds, trial.score);
    }

    private QualityTrial runTrial(ConfiguredLearner learner, long stepCount) {
        double[] cpuSeconds = new double[SEED_COUNT];
        double[] scores = new double[SEED_COUNT];
        IntStream.range(0, SEED_COUNT).parallel().forEach(i -> {
            List<Policy> policies = new ArrayList<>();
            cpuSeconds[i] = measureCpuTime(() -> policies.addAll(learner.learnPolicies(model, stepCount, i + 1L)));
            scores[i] = policies.stream().mapToDouble(this::computeScore).max().orElseThrow();
        });
        return new QualityTrial(learner, stepCount, computeMedian(cpuSeconds), computeMedian(scores));
    }

    private double computeScore(Policy policy) {
        return (evaluatePolicy(policy) - uniformPolicyValue) / (bestPolicyValue - uniformPolicyValue);
    }

    /** Returns the exact value as a reward, or negative infinity if the policy's episodes do not terminate. */
    private double evaluatePolicy(Policy policy) {
        return PolicyEvaluator.computeExactValue(Long.MAX_VALUE / 4, model, policy, criterion)
                .orElse(Double.NEGATIVE_INFINITY);
    }
}

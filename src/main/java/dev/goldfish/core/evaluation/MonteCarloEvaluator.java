package dev.goldfish.core.evaluation;

import dev.goldfish.core.error.Cancellation;
import dev.goldfish.core.evaluation.EvaluatorConfig.MonteCarloConfig;
import dev.goldfish.core.model.PolicyRollout;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;

/**
 * Estimates a policy's value by simulation. The standard error is computed over entire trajectories or episodes, which
 * are independent, so it accounts for autocorrelation and for trajectories that enter different closed classes.
 */
final class MonteCarloEvaluator {
    private static final MonteCarloConfig CONFIG = EvaluatorConfig.DEFAULT.monteCarlo();

    private final OptimalityCriterion criterion;
    private final PolicyRollout rollout;
    private final BatchMeans samples = new BatchMeans();

    MonteCarloEvaluator(Problem problem, Policy policy, OptimalityCriterion criterion, long seed) {
        this.criterion = criterion;
        rollout = new PolicyRollout(
                problem,
                policy,
                criterion,
                CONFIG.environmentCount(),
                Seeds.deriveSeed(seed, 0),
                Seeds.deriveSeed(seed, 1));
    }

    ValueEstimate estimateValue() {
        return criterion.objective() == Objective.AVERAGE ? estimateAverageReward() : estimateReturn();
    }

    private ValueEstimate estimateAverageReward() {
        double[] earlyRates = sampleRewardRates(CONFIG.warmUpStepCount());
        double[] lateRates = sampleRewardRates(CONFIG.stepCount() - CONFIG.warmUpStepCount());
        Arrays.stream(lateRates).forEach(samples::addSample);
        String source = String.format(
                Locale.ROOT,
                "steps %,d to %,d of %d trajectories, assuming that they have reached steady state",
                CONFIG.warmUpStepCount(),
                CONFIG.stepCount(),
                CONFIG.environmentCount());
        return createEstimate(estimateDrift(earlyRates, lateRates), source);
    }

    /**
     * Returns the change in reward rate between two periods in excess of its standard error. It serves as the bias
     * estimate, since the rate may change by as much again.
     */
    private static double estimateDrift(double[] earlyRates, double[] lateRates) {
        BatchMeans changes = new BatchMeans();
        for (int environmentIndex = 0; environmentIndex < CONFIG.environmentCount(); environmentIndex++) {
            changes.addSample(lateRates[environmentIndex] - earlyRates[environmentIndex]);
        }
        return Math.sqrt(Math.max(0, Math.pow(changes.getMean(), 2) - Math.pow(changes.getStandardError(), 2)));
    }

    private double[] sampleRewardRates(int stepCount) {
        double[] rates = new double[CONFIG.environmentCount()];
        rollout.sampleSteps((long) stepCount * CONFIG.environmentCount(), batch -> {
            Cancellation.throwIfCancelled();
            for (int step = 0; step < batch.length; step++) {
                rates[batch.environmentIndices[step]] += batch.rewards[step] / stepCount;
            }
        });
        return rates;
    }

    /**
     * Discounting is simulated by random truncation. Each environment completes its last episode, because dropping it
     * would bias the mean toward short episodes.
     */
    private ValueEstimate estimateReturn() {
        double[] episodeReturns = new double[CONFIG.environmentCount()];
        double[] earlyRates = new double[CONFIG.environmentCount()];
        BitSet activeEnvironments = new BitSet();
        activeEnvironments.set(0, CONFIG.environmentCount());
        for (int elapsedSteps = 0;
                elapsedSteps < CONFIG.maxEpisodicStepCount() && !activeEnvironments.isEmpty();
                elapsedSteps += CONFIG.batchStepCount()) {
            boolean startsEpisodes = elapsedSteps < CONFIG.stepCount();
            rollout.sampleSteps((long) CONFIG.batchStepCount() * CONFIG.environmentCount(), batch -> {
                Cancellation.throwIfCancelled();
                for (int step = 0; step < batch.length; step++) {
                    int environmentIndex = batch.environmentIndices[step];
                    episodeReturns[environmentIndex] += batch.rewards[step];
                    earlyRates[environmentIndex] += startsEpisodes ? batch.rewards[step] / CONFIG.stepCount() : 0;
                    if (batch.stepTypes[step] != RolloutBuffer.CONTINUING && activeEnvironments.get(environmentIndex)) {
                        samples.addSample(episodeReturns[environmentIndex]);
                        episodeReturns[environmentIndex] = 0;
                        activeEnvironments.set(environmentIndex, startsEpisodes);
                    }
                }
            });
        }
        if (activeEnvironments.isEmpty()) {
            return createEstimate(0, formatEpisodeCount());
        }
        if (criterion.objective() == Objective.TOTAL) {
            return ValueEstimate.ofUnknown(
                    "the model could not be solved, and some sampled episodes did not terminate");
        }
        double[] lateRates = sampleRewardRates(CONFIG.stepCount());
        activeEnvironments.stream()
                .forEach(environmentIndex -> samples.addSample(
                        episodeReturns[environmentIndex] + lateRates[environmentIndex] / (1 - criterion.discount())));
        double bias = estimateDrift(earlyRates, lateRates)
                / (1 - criterion.discount())
                * activeEnvironments.cardinality()
                / (double) samples.getSampleCount();
        return createEstimate(bias, formatEpisodeCount() + ", the longest extrapolated at their final reward rate");
    }

    private String formatEpisodeCount() {
        return String.format(Locale.ROOT, "%,d episodes", samples.getSampleCount());
    }

    private ValueEstimate createEstimate(double bias, String source) {
        return ValueEstimate.ofApproximate(samples.getMean(), Math.hypot(samples.getStandardError(), bias), source);
    }
}

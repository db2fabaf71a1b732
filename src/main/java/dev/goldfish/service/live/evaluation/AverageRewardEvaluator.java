package dev.goldfish.service.live.evaluation;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.service.live.evaluation.OffPolicyEstimate.SupportedEstimate;
import dev.goldfish.service.live.evaluation.OffPolicyEstimate.UnsupportedEstimate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the average reward by partial-history importance weighting (Hu and Wager, 2023): the weight of a reward is
 * the product of the ratios of the last {@code horizon} steps of its trajectory. Actions change the hidden state, so
 * the horizon must exceed the duration of their effects, which {@link LagAnalysis} measures.
 */
final class AverageRewardEvaluator implements OffPolicyEvaluator {
    private static final int MIN_WINDOW_SIZE = 1024;

    /** Keeps the batches of {@link WeightedMean} longer than the horizon. */
    private static final int MIN_STEPS_PER_HORIZON = 24;

    /** The largest plausible correction, in standard deviations of the reward, that permits an estimate. */
    private static final double MAX_RELATIVE_CORRECTION = 0.5;

    /** The part of the one-step effective sample size that a horizon beyond twice the action lag must retain. */
    private static final double MIN_RETAINED_SAMPLE_FRACTION = 0.25;

    /** The largest change of the mean over the second half of the horizon, relative to the first, that converges. */
    private static final double MAX_CONVERGENCE_RATIO = 0.75;

    private static final double NORMAL_QUANTILE_975 = 1.96;

    private final ActionCoverage coverage;
    private final double missingReward;
    private final List<LoggedStep> steps;
    private final int[] timeIndices;
    private final double[] rewards;

    // By step: the bounds of its trajectory in steps, and whether the trajectory's first step is present.
    private final int[] trajectoryStarts;
    private final int[] trajectoryEnds;
    private final boolean[] hasFullHistory;

    AverageRewardEvaluator(List<LoggedTrajectory> trajectories, ActionCoverage coverage, double missingReward) {
        this.coverage = coverage;
        this.missingReward = missingReward;
        steps = trajectories.stream()
                .flatMap(trajectory -> trajectory.steps.stream())
                .toList();
        timeIndices = steps.stream().mapToInt(LoggedStep::timeIndex).toArray();
        rewards = steps.stream().mapToDouble(LoggedStep::reward).toArray();
        trajectoryStarts = new int[steps.size()];
        trajectoryEnds = new int[steps.size()];
        hasFullHistory = new boolean[steps.size()];
        int start = 0;
        for (LoggedTrajectory trajectory : trajectories) {
            int end = start + trajectory.steps.size();
            Arrays.fill(trajectoryStarts, start, end, start);
            Arrays.fill(trajectoryEnds, start, end, end);
            Arrays.fill(hasFullHistory, start, end, trajectory.hasFirstStep);
            start = end;
        }
    }

    @Override
    public OffPolicyEstimate estimateValue(Policy policy) {
        if (!coverage.coversPolicy(policy)) {
            return new UnsupportedEstimate(UNCOVERED_ACTION_REASON, 0);
        }
        double[] ratios = computeRatios(policy);
        WeightedSeries oneStepSeries = createSeries(ratios, 1);
        int maxWindowSize = oneStepSeries.findStationaryWindowSize(MIN_WINDOW_SIZE);
        Optional<WeightedMean> oneStepMean = oneStepSeries.findBestMean(MIN_WINDOW_SIZE, maxWindowSize);
        if (oneStepMean.isEmpty()) {
            return new UnsupportedEstimate("too few of the last steps have a reward and agree with the policy", 0);
        }
        LagAnalysis lags = new LagAnalysis(oneStepSeries, oneStepMean.get(), trajectoryEnds);
        int actionLag = lags.findMaxActionLag();
        int rewardLag = lags.findMaxRewardLag();
        int maxLag = Math.max(actionLag, rewardLag);
        // An effect decays below significance before it ends, so the longest horizon with a small variance is used.
        for (int lag = 4 * maxLag; ; lag /= 2) {
            double minSampleSize =
                    lag > 2 * actionLag ? MIN_RETAINED_SAMPLE_FRACTION * oneStepMean.get().effectiveSampleSize : 0;
            WeightedSeries series = createSeries(ratios, lag + 1);
            Optional<WeightedMean> mean = findBestMean(series, lag + 1, maxWindowSize);
            if (mean.isPresent() && mean.get().effectiveSampleSize >= minSampleSize) {
                double remainder = lag == 0 ? 0 : extrapolateRemainder(mean.get(), ratios, lag);
                if (Double.isInfinite(remainder)) {
                    break;
                }
                double[] correctedRewards =
                        correctRewards(ratios, mean.get().mean, lag + 1, 2 * Math.max(lag + 1, rewardLag));
                WeightedMean corrected = new WeightedSeries(timeIndices, series.weights(), correctedRewards)
                        .computeMean(mean.get().windowSize);
                ConfidenceInterval interval = computeInterval(mean.get(), corrected, remainder);
                if (interval != null) {
                    return toEstimate(mean.get(), interval);
                }
            }
            if (lag <= actionLag) {
                break;
            }
        }
        return new UnsupportedEstimate(
                "rewards depend on earlier steps, and too few sequences of sufficient length agree with the policy", 0);
    }

    /** The sampling error alone omits the bias of a finite horizon, so the standard error covers the whole interval. */
    private static SupportedEstimate toEstimate(WeightedMean mean, ConfidenceInterval interval) {
        double maxDeviation = Math.max(mean.mean - interval.low(), interval.high() - mean.mean);
        double standardError = Math.max(mean.getStandardError(), maxDeviation / NORMAL_QUANTILE_975);
        return new SupportedEstimate(
                mean.mean, standardError, interval, mean.mean, mean.windowSize, mean.effectiveSampleSize, 0);
    }

    /**
     * Extends the interval by two estimates of the bias from the actions beyond the horizon: the mean with a first-order
     * correction, and the extrapolated {@code remainder}. Returns null if they are too large.
     */
    private @Nullable ConfidenceInterval computeInterval(WeightedMean mean, WeightedMean corrected, double remainder) {
        double maxError =
                Math.max(Math.abs(corrected.mean - mean.mean) + corrected.getMarginOfError(), Math.abs(remainder));
        return maxError > MAX_RELATIVE_CORRECTION * mean.standardDeviation
                ? null
                : mean.computeInterval(missingReward, 0)
                        .extendTo(corrected.mean, corrected.getMarginOfError())
                        .extendTo(mean.mean + remainder, mean.getMarginOfError());
    }

    /**
     * Returns the change of the mean beyond {@code lag} if it converges geometrically (Aitken's extrapolation), or
     * infinity if it changes significantly with the horizon and may not converge. Effects can last longer under the policy than in the steps.
     */
    private double extrapolateRemainder(WeightedMean mean, double[] ratios, int lag) {
        WeightedMean oneStep = createSeries(ratios, 1).computeMean(mean.windowSize);
        WeightedMean halfway = createSeries(ratios, lag / 2 + 1).computeMean(mean.windowSize);
        double firstChange = halfway.mean - oneStep.mean;
        double secondChange = mean.mean - halfway.mean;
        double margin = mean.computeDifferenceMargin(halfway);
        double direction = Math.signum(firstChange + secondChange);
        double maxSecondChange = Math.max(0, direction * secondChange + margin);
        boolean isConverging = maxSecondChange < MAX_CONVERGENCE_RATIO * Math.abs(firstChange);
        double minRelevantChange = Math.max(mean.computeDifferenceMargin(oneStep), mean.getMarginOfError());
        if (!isConverging && Math.abs(firstChange + secondChange) > minRelevantChange) {
            return Double.POSITIVE_INFINITY;
        }
        double ratio = isConverging ? maxSecondChange / Math.abs(firstChange) : MAX_CONVERGENCE_RATIO;
        return direction * maxSecondChange * ratio / (1 - ratio);
    }

    /**
     * If rewards depend on earlier steps, a candidate that eliminates an action is never supported: the action may be
     * the only exit from a hidden state, and the effect of its absence then exceeds every horizon.
     */
    @Override
    public boolean supportsReplacement(Policy baseline, Policy candidate) {
        double[] ratios = computeRatios(candidate);
        double[] baselineRatios = computeRatios(baseline);
        WeightedSeries oneStepSeries = createSeries(ratios, 1);
        // All steps are analyzed, because the evidence of a rare hidden state may be old.
        LagAnalysis lags = new LagAnalysis(oneStepSeries, oneStepSeries.computeMean(steps.size()), trajectoryEnds);
        int lag = Math.max(lags.findMaxActionLag(), lags.findMaxRewardLag());
        if (lag > 0 && IntStream.range(0, ratios.length).anyMatch(i -> ratios[i] == 0 && baselineRatios[i] > 0)) {
            return false;
        }
        int horizon = 4 * lag + 1;
        return findBestMean(createSeries(ratios, horizon), horizon, steps.size())
                .filter(mean ->
                        mean.isAtLeast(createSeries(baselineRatios, horizon).computeMean(mean.windowSize)))
                .isPresent();
    }

    private static Optional<WeightedMean> findBestMean(WeightedSeries series, int horizon, int maxWindowSize) {
        int minWindowSize = MIN_STEPS_PER_HORIZON * horizon;
        return maxWindowSize < minWindowSize
                ? Optional.empty()
                : series.findBestMean(Math.max(MIN_WINDOW_SIZE, minWindowSize), maxWindowSize);
    }

    private double[] computeRatios(Policy policy) {
        return steps.stream()
                .mapToDouble(step -> coverage.computeRatio(policy, step))
                .toArray();
    }

    /** Excludes a step if part of its horizon was evicted. */
    private WeightedSeries createSeries(double[] ratios, int horizon) {
        if (horizon == 1) {
            return new WeightedSeries(timeIndices, ratios, rewards);
        }
        double[] weights = new double[ratios.length];
        double[] logPrefixSums = new double[ratios.length + 1];
        int lastZeroIndex = -1;
        for (int i = 0; i < ratios.length; i++) {
            lastZeroIndex = ratios[i] == 0 ? i : lastZeroIndex;
            logPrefixSums[i + 1] = logPrefixSums[i] + (ratios[i] == 0 ? 0 : StrictMath.log(ratios[i]));
            int first = Math.max(trajectoryStarts[i], i + 1 - horizon);
            if (!hasFullHistory[i] && i + 1 - first < horizon) {
                weights[i] = Double.NaN;
            } else if (lastZeroIndex < first) {
                weights[i] = WeightedSeries.toWeight(logPrefixSums[i + 1] - logPrefixSums[first]);
            }
        }
        return new WeightedSeries(timeIndices, weights, rewards);
    }

    /** Approximates the product of the ratios beyond {@code horizon} by 1 plus the sum of their deviations from 1. */
    private double[] correctRewards(double[] ratios, double meanReward, int horizon, int maxHorizon) {
        double[] deviationPrefixSums = new double[ratios.length + 1];
        double[] corrected = new double[ratios.length];
        for (int i = 0; i < ratios.length; i++) {
            deviationPrefixSums[i + 1] = deviationPrefixSums[i] + (ratios[i] - 1);
            double deviationSum = deviationPrefixSums[Math.max(trajectoryStarts[i], i + 1 - horizon)]
                    - deviationPrefixSums[Math.max(trajectoryStarts[i], i + 1 - maxHorizon)];
            corrected[i] = rewards[i] + (rewards[i] - meanReward) * deviationSum;
        }
        return corrected;
    }
}

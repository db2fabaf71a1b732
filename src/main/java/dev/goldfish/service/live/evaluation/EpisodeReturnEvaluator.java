package dev.goldfish.service.live.evaluation;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.service.live.evaluation.OffPolicyEstimate.SupportedEstimate;
import dev.goldfish.service.live.evaluation.OffPolicyEstimate.UnsupportedEstimate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Estimates the mean return by weighted importance sampling of whole episodes (Precup, Sutton and Singh, 2000). A
 * truncated episode counts with the sum of its rewards.
 */
final class EpisodeReturnEvaluator implements OffPolicyEvaluator {
    private static final int MIN_WINDOW_SIZE = 128;

    /** An episode that follows a policy for this multiple of its longest complete episode indicates a cycle. */
    private static final int CYCLE_LENGTH_FACTOR = 2;

    private final ActionCoverage coverage;
    private final List<LoggedTrajectory> trajectories;

    /** The complete episodes, in the order of their last steps. */
    private final List<LoggedTrajectory> episodes;

    private final int[] timeIndices;
    private final double[] returns;
    private final int stepCount;

    EpisodeReturnEvaluator(List<LoggedTrajectory> trajectories, ActionCoverage coverage) {
        this.coverage = coverage;
        this.trajectories = trajectories;
        episodes = trajectories.stream()
                .filter(LoggedTrajectory::isComplete)
                .sorted(Comparator.comparingInt(
                        episode -> episode.steps.getLast().timeIndex()))
                .toList();
        timeIndices = IntStream.range(0, episodes.size()).toArray();
        returns = episodes.stream()
                .mapToDouble(episode ->
                        episode.steps.stream().mapToDouble(LoggedStep::reward).sum())
                .toArray();
        stepCount = countSteps(trajectories);
    }

    private static int countSteps(List<LoggedTrajectory> trajectories) {
        return trajectories.stream()
                .mapToInt(trajectory -> trajectory.steps.size())
                .sum();
    }

    @Override
    public OffPolicyEstimate estimateValue(Policy policy) {
        WeightedSeries series = createSeries(policy);
        Optional<WeightedMean> bestMean =
                series.findBestMean(MIN_WINDOW_SIZE, series.findStationaryWindowSize(MIN_WINDOW_SIZE));
        Optional<String> reason = findUnsupportedReason(policy);
        if (reason.isPresent() || bestMean.isEmpty()) {
            return new UnsupportedEstimate(
                    reason.orElse("too few of the last episodes are complete and agree with the policy"),
                    countTruncatedEpisodes(episodes.size()));
        }
        WeightedMean mean = bestMean.get();
        double[] lengths = new double[returns.length];
        Arrays.setAll(
                lengths,
                i -> Double.isNaN(returns[i])
                        ? Double.NaN
                        : episodes.get(i).steps.size());
        double meanLength =
                new WeightedSeries(timeIndices, series.weights(), lengths).computeMean(mean.windowSize).mean;
        WeightedMean corrected = correctLengthBias(series).computeMean(mean.windowSize);
        // The weight that is missing from a mean of 1 belongs to episodes that were too improbable to be sampled.
        double unobservedFraction = 1 - mean.getMeanWeight();
        return new SupportedEstimate(
                mean.mean,
                mean.getStandardError(),
                mean.computeInterval(Double.NaN, unobservedFraction)
                        .extendTo(corrected.mean, corrected.getMarginOfError()),
                mean.mean / meanLength,
                mean.windowSize,
                mean.effectiveSampleSize,
                countTruncatedEpisodes(mean.windowSize));
    }

    @Override
    public boolean supportsReplacement(Policy baseline, Policy candidate) {
        return findUnsupportedReason(candidate).isEmpty()
                && createSeries(candidate)
                        .findBestMean(MIN_WINDOW_SIZE, episodes.size())
                        .filter(mean -> mean.isAtLeast(createSeries(baseline).computeMean(mean.windowSize)))
                        .isPresent();
    }

    private Optional<String> findUnsupportedReason(Policy policy) {
        if (!coverage.coversPolicy(policy)) {
            return Optional.of(UNCOVERED_ACTION_REASON);
        }
        if (2 * countSteps(episodes) < stepCount) {
            return Optional.of("most of the last steps belong to incomplete episodes");
        }
        int maxCompleteLength = 0;
        int maxPrefixLength = 0;
        for (LoggedTrajectory trajectory : trajectories) {
            int prefixLength = (int) trajectory.steps.stream()
                    .takeWhile(step -> coverage.computeRatio(policy, step) > 0)
                    .count();
            maxPrefixLength = Math.max(maxPrefixLength, prefixLength);
            if (trajectory.isComplete() && prefixLength == trajectory.steps.size()) {
                maxCompleteLength = Math.max(maxCompleteLength, prefixLength);
            }
        }
        return maxCompleteLength > 0 && maxPrefixLength > CYCLE_LENGTH_FACTOR * maxCompleteLength
                ? Optional.of("some episodes may not end under the policy")
                : Optional.empty();
    }

    private WeightedSeries createSeries(Policy policy) {
        double[] weights = new double[episodes.size()];
        for (int i = 0; i < weights.length; i++) {
            double logWeight = 0;
            for (LoggedStep step : episodes.get(i).steps) {
                logWeight += StrictMath.log(coverage.computeRatio(policy, step));
            }
            weights[i] = WeightedSeries.toWeight(logWeight);
        }
        return new WeightedSeries(timeIndices, weights, returns);
    }

    /**
     * A long episode is more likely to cross an end of the buffer, and so to be incomplete. Divides each weight by the
     * probability that an episode of its length is complete, of at least 0.1.
     */
    private WeightedSeries correctLengthBias(WeightedSeries series) {
        double streamCount = (trajectories.size() - episodes.size()) / 2.0;
        double[] weights = new double[returns.length];
        Arrays.setAll(
                weights,
                i -> series.weights()[i]
                        / Math.max(0.1, 1 - episodes.get(i).steps.size() * streamCount / stepCount));
        return new WeightedSeries(timeIndices, weights, returns);
    }

    private int countTruncatedEpisodes(int windowSize) {
        return (int) episodes.stream()
                .skip(episodes.size() - windowSize)
                .filter(episode -> episode.lastStepType == RolloutBuffer.TRUNCATED)
                .count();
    }
}

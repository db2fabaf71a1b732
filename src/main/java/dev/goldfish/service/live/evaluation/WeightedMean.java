package dev.goldfish.service.live.evaluation;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A self-normalized importance sampling estimate (Owen, 2013, section 9.2) on a time window of a series, with a
 * batch-means error. The samples are batched in two ways, and the larger error applies: by trajectory, for
 * autocorrelation, and by time, for effects that all streams share.
 */
final class WeightedMean {
    private static final int BATCH_COUNT = 20;
    private static final double MIN_EFFECTIVE_SAMPLE_SIZE = 30;
    private static final double MIN_EFFECTIVE_BATCH_COUNT = 8;

    /** Weights have the expectation 1. A lower mean shows that the samples lack part of the target distribution. */
    private static final double MIN_MEAN_WEIGHT = 0.99;

    /** In standard errors. */
    private static final double MEAN_WEIGHT_TOLERANCE = 3.5;

    /** Above this shape parameter of a Pareto tail, the weights have no finite variance (Vehtari et al., 2024). */
    private static final double MAX_TAIL_SHAPE = 0.5;

    final int windowSize;
    final double mean;
    final double effectiveSampleSize;

    /** The weighted standard deviation of the values. */
    final double standardDeviation;

    /** The weight of the samples with an unknown outcome, as a fraction of the total. */
    private final double unknownFraction;

    private final double tailShape;
    private final double minValue;
    private final double maxValue;
    private final Batches byTrajectory = new Batches();
    private final Batches byTime = new Batches();

    /** Sums by batch. */
    private static final class Batches {
        final double[] counts = new double[BATCH_COUNT];
        final double[] weights = new double[BATCH_COUNT];

        /** The contributions to the error of the mean, by the delta method. */
        final double[] errors = new double[BATCH_COUNT];

        void addSample(int batch, double weight, double error) {
            counts[batch]++;
            weights[batch] += weight;
            errors[batch] += error;
        }

        double computeMeanWeightUpperBound() {
            double count = Arrays.stream(counts).sum();
            double meanWeight = Arrays.stream(weights).sum() / count;
            double error = computeNorm(subtractScaled(weights, meanWeight, counts)) / count;
            return meanWeight + MEAN_WEIGHT_TOLERANCE * error;
        }
    }

    WeightedMean(WeightedSeries series, int firstTimeIndex, int endTimeIndex) {
        int[] timeIndices = series.timeIndices();
        double[] weights = series.weights();
        double[] values = series.values();
        windowSize = endTimeIndex - firstTimeIndex;
        int[] included = IntStream.range(0, timeIndices.length)
                .filter(i -> timeIndices[i] >= firstTimeIndex && timeIndices[i] < endTimeIndex)
                .filter(i -> !Double.isNaN(weights[i]))
                .toArray();
        double totalWeight = 0;
        double knownWeight = 0;
        double squaredWeightSum = 0;
        double runningMean = 0;
        double min = Double.POSITIVE_INFINITY;
        double max = Double.NEGATIVE_INFINITY;
        for (int i : included) {
            totalWeight += weights[i];
            if (!Double.isNaN(values[i])) {
                knownWeight += weights[i];
                squaredWeightSum += weights[i] * weights[i];
                // The incremental form is exact for constant values.
                runningMean += weights[i] > 0 ? weights[i] / knownWeight * (values[i] - runningMean) : 0;
                min = Math.min(min, values[i]);
                max = Math.max(max, values[i]);
            }
        }
        mean = runningMean;
        minValue = min;
        maxValue = max;
        effectiveSampleSize = knownWeight * knownWeight / squaredWeightSum;
        unknownFraction = 1 - knownWeight / totalWeight;

        double variance = 0;
        for (int rank = 0; rank < included.length; rank++) {
            int i = included[rank];
            double deviation = Double.isNaN(values[i]) ? 0 : values[i] - mean;
            double error = weights[i] / knownWeight * deviation;
            variance += error * deviation;
            byTrajectory.addSample(rank * BATCH_COUNT / included.length, weights[i], error);
            byTime.addSample((timeIndices[i] - firstTimeIndex) * BATCH_COUNT / windowSize, weights[i], error);
        }
        standardDeviation = Math.sqrt(variance);
        tailShape = estimateTailShape(
                Arrays.stream(included).mapToDouble(i -> weights[i]).sorted().toArray());
    }

    /** The Hill estimator. The tail is shorter than the effective sample size, so it excludes negligible weights. */
    private double estimateTailShape(double[] sortedWeights) {
        int count = sortedWeights.length;
        int tailLength = (int) Math.min(Math.min(3 * Math.sqrt(count), count / 2.0), effectiveSampleSize / 2);
        double sum = 0;
        for (int i = count - tailLength; i < count; i++) {
            sum += StrictMath.log(sortedWeights[i] / sortedWeights[count - tailLength - 1]);
        }
        return sum / tailLength;
    }

    boolean isReliable() {
        // Rounding can put the effective sample size of equal weights slightly below their count.
        return Math.rint(effectiveSampleSize) >= MIN_EFFECTIVE_SAMPLE_SIZE
                && getEffectiveBatchCount() >= MIN_EFFECTIVE_BATCH_COUNT
                && tailShape <= MAX_TAIL_SHAPE
                && byTrajectory.computeMeanWeightUpperBound() >= MIN_MEAN_WEIGHT;
    }

    double getMeanWeight() {
        return Arrays.stream(byTrajectory.weights).sum()
                / Arrays.stream(byTrajectory.counts).sum();
    }

    private double getEffectiveBatchCount() {
        double ratio = Arrays.stream(byTrajectory.weights).sum() / computeNorm(byTrajectory.weights);
        return ratio * ratio;
    }

    double getStandardError() {
        return computeStandardError(byTrajectory.errors, byTime.errors);
    }

    private double computeStandardError(double[] trajectoryErrors, double[] timeErrors) {
        double batchCount = getEffectiveBatchCount();
        return Math.max(computeNorm(trajectoryErrors), computeNorm(timeErrors))
                * Math.sqrt(batchCount / (batchCount - 1));
    }

    /** Returns the 97.5% quantile of Student's t distribution, by its Cornish-Fisher expansion. */
    private double getQuantile() {
        double x = 1 / (getEffectiveBatchCount() - 1);
        return 1.96 + x * (2.372 + x * (2.822 + x * 2.556));
    }

    double getMarginOfError() {
        return getQuantile() * getStandardError();
    }

    /**
     * Returns the 95% interval. It allows for a rare extreme value that received no weight, by the rule of three, and
     * for any unknown outcome within the range of the known values and {@code missingValue}.
     *
     * @param missingValue the value of a sample whose outcome never arrives, or NaN if that is not one number
     * @param minUnobservedFraction the probability of extreme values to allow for, if it exceeds that of the rule
     */
    ConfidenceInterval computeInterval(double missingValue, double minUnobservedFraction) {
        double unobservedFraction = Math.max(minUnobservedFraction, 3 / effectiveSampleSize);
        double missing = Double.isNaN(missingValue) ? mean : missingValue;
        return new ConfidenceInterval(
                mean
                        - Math.max(getMarginOfError(), unobservedFraction * (mean - minValue))
                        - unknownFraction * (mean - Math.min(missing, minValue)),
                mean
                        + Math.max(getMarginOfError(), unobservedFraction * (maxValue - mean))
                        + unknownFraction * (Math.max(missing, maxValue) - mean));
    }

    /** A one-sided paired test at 2.5%. */
    boolean isAtLeast(WeightedMean baseline) {
        return mean - baseline.mean >= computeDifferenceMargin(baseline);
    }

    /** Returns the margin of error of the difference from {@code other}, which must have the same window. */
    double computeDifferenceMargin(WeightedMean other) {
        return getQuantile()
                * computeStandardError(
                        subtractScaled(byTrajectory.errors, 1, other.byTrajectory.errors),
                        subtractScaled(byTime.errors, 1, other.byTime.errors));
    }

    private static double[] subtractScaled(double[] minuend, double factor, double[] subtrahend) {
        return IntStream.range(0, BATCH_COUNT)
                .mapToDouble(batch -> minuend[batch] - factor * subtrahend[batch])
                .toArray();
    }

    private static double computeNorm(double[] vector) {
        return Math.sqrt(Arrays.stream(vector).map(x -> x * x).sum());
    }
}

package dev.goldfish.service.live.evaluation;

import java.util.Optional;

/**
 * Importance-weighted samples, which are steps or episodes. The samples of one trajectory are adjacent.
 *
 * @param timeIndices a permutation that orders the samples by time
 * @param weights NaN for a sample that is excluded
 * @param values NaN for a sample whose outcome is unknown
 */
@SuppressWarnings("ArrayRecordComponent") // The arrays are never modified or compared.
record WeightedSeries(int[] timeIndices, double[] weights, double[] values) {
    /** The exponent of the largest weight, so that sums of weighted rewards and of squared weights remain finite. */
    private static final double MAX_LOG_WEIGHT = 200;

    /** In standard errors. */
    private static final double CHANGE_THRESHOLD = 4;

    static double toWeight(double logWeight) {
        return StrictMath.exp(Math.min(MAX_LOG_WEIGHT, logWeight));
    }

    int getSampleCount() {
        return timeIndices.length;
    }

    /** Returns the mean of the {@code windowSize} most recent samples. */
    WeightedMean computeMean(int windowSize) {
        return new WeightedMean(this, getSampleCount() - windowSize, getSampleCount());
    }

    /**
     * Doubles a window of the most recent samples until the older samples have a significantly different mean, as they
     * do after a change of the environment.
     */
    int findStationaryWindowSize(int minWindowSize) {
        int count = getSampleCount();
        int shift = 0;
        while (count >> (shift + 1) >= minWindowSize) {
            shift++;
        }
        for (; shift > 0; shift--) {
            WeightedMean newer = computeMean(count >> shift);
            WeightedMean older = new WeightedMean(this, count - (count >> (shift - 1)), count - (count >> shift));
            if (newer.isReliable()
                    && older.isReliable()
                    && Math.abs(newer.mean - older.mean)
                            > CHANGE_THRESHOLD * (newer.getStandardError() + older.getStandardError())) {
                break;
            }
        }
        return count >> shift;
    }

    /**
     * Returns the reliable mean with the largest effective sample size among {@code maxWindowSize} and its successive
     * halves. Old samples of a very different policy reduce that size.
     */
    Optional<WeightedMean> findBestMean(int minWindowSize, int maxWindowSize) {
        WeightedMean best = null;
        int windowSize = maxWindowSize;
        do {
            WeightedMean candidate = computeMean(windowSize);
            if (candidate.isReliable() && (best == null || candidate.effectiveSampleSize > best.effectiveSampleSize)) {
                best = candidate;
            }
            windowSize /= 2;
        } while (windowSize >= minWindowSize);
        return Optional.ofNullable(best);
    }
}

package dev.goldfish.service.live.evaluation;

import java.util.function.IntToDoubleFunction;

/**
 * Measures over how many steps the rewards of a trajectory depend on earlier actions and earlier rewards. Lags are
 * tested in the blocks 1, 2, 3 to 4, 5 to 8, and so on. The tests are linear in the importance ratios, so they detect
 * effects at lags at which the product of the ratios has too much variance.
 */
final class LagAnalysis {
    private static final int MAX_LAG = 512;

    /** Lags are limited to this fraction of the window, beyond which centering the rewards distorts the tests. */
    private static final int MIN_STEPS_PER_LAG = 16;

    /** In standard errors. It allows for one test per block. */
    private static final double THRESHOLD = 3.5;

    private final int[] trajectoryEnds;
    private final double[] ratios;

    /** The importance-weighted standardized rewards; 0 outside the window. */
    private final double[] residuals;

    private final double[] residualPrefixSums;
    private final boolean[] inWindow;
    private final int windowSize;

    /**
     * @param series the steps, each weighted by its own ratio
     * @param trajectoryEnds by step: the index after the last step of its trajectory
     */
    LagAnalysis(WeightedSeries series, WeightedMean window, int[] trajectoryEnds) {
        int count = series.getSampleCount();
        this.trajectoryEnds = trajectoryEnds;
        ratios = series.weights();
        windowSize = window.windowSize;
        residuals = new double[count];
        residualPrefixSums = new double[count + 1];
        inWindow = new boolean[count];
        for (int i = 0; i < count; i++) {
            inWindow[i] = series.timeIndices()[i] >= count - windowSize;
            double residual = ratios[i] * (series.values()[i] - window.mean) / window.standardDeviation;
            residuals[i] = inWindow[i] && Double.isFinite(residual) ? residual : 0;
            residualPrefixSums[i + 1] = residualPrefixSums[i] + residuals[i];
        }
    }

    /** Returns the largest lag at which the difference between the policies affects the reward, or 0. */
    int findMaxActionLag() {
        // Without such an effect the terms are martingale differences, because each ratio has the conditional mean 1.
        return findMaxLag(lag -> {
            double sum = 0;
            double squareSum = 0;
            for (int i = 0; i < ratios.length; i++) {
                double term = inWindow[i] ? (ratios[i] - 1) * sumLaterResiduals(i, lag) : 0;
                sum += term;
                squareSum += term * term;
            }
            return sum / Math.sqrt(squareSum);
        });
    }

    /** Returns the largest lag at which the rewards are autocorrelated, or 0. */
    int findMaxRewardLag() {
        // The variance is that of independent residuals, so a single run of unusual rewards is significant.
        return findMaxLag(lag -> {
            double sum = 0;
            double squareSum = 0;
            double laterSquareSum = 0;
            for (int i = 0; i < ratios.length; i++) {
                double laterSum = inWindow[i] ? sumLaterResiduals(i, lag) : 0;
                sum += residuals[i] * laterSum;
                squareSum += residuals[i] * residuals[i];
                laterSquareSum += laterSum * laterSum;
            }
            return sum / Math.sqrt(squareSum * laterSquareSum / windowSize);
        });
    }

    private int findMaxLag(IntToDoubleFunction scoreByLag) {
        int lag = Integer.highestOneBit(Math.min(MAX_LAG, windowSize / MIN_STEPS_PER_LAG));
        // A score is NaN if all its terms are 0.
        while (lag > 0 && !(Math.abs(scoreByLag.applyAsDouble(lag)) > THRESHOLD)) {
            lag /= 2;
        }
        return lag;
    }

    /** Sums the residuals of the block of lags that ends at {@code lag}. */
    private double sumLaterResiduals(int step, int lag) {
        return residualPrefixSums[Math.min(trajectoryEnds[step], step + lag + 1)]
                - residualPrefixSums[Math.min(trajectoryEnds[step], step + lag / 2 + 1)];
    }
}

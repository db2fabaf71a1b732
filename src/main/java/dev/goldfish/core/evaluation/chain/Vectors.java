package dev.goldfish.core.evaluation.chain;

import java.util.Arrays;

/** Dense vector operations with a fixed evaluation order, so that results are reproducible. */
public final class Vectors {
    private Vectors() {}

    public static double[] createFilled(int length, double value) {
        double[] vector = new double[length];
        Arrays.fill(vector, value);
        return vector;
    }

    public static double dot(double[] left, double[] right) {
        // Two accumulators halve the dependency chain of the additions.
        double evenSum = 0;
        double oddSum = 0;
        int index = 0;
        for (; index + 1 < left.length; index += 2) {
            evenSum += left[index] * right[index];
            oddSum += left[index + 1] * right[index + 1];
        }
        return index < left.length ? evenSum + oddSum + left[index] * right[index] : evenSum + oddSum;
    }

    /** Returns the largest absolute value, or NaN if any element is NaN. */
    public static double computeMaxNorm(double[] vector) {
        double max = 0;
        for (double value : vector) {
            max = Math.max(max, Math.abs(value));
        }
        return max;
    }

    public static double[] toAbsoluteValues(double[] vector) {
        double[] absoluteValues = new double[vector.length];
        for (int index = 0; index < vector.length; index++) {
            absoluteValues[index] = Math.abs(vector[index]);
        }
        return absoluteValues;
    }

    /** Adds {@code factor} times {@code vector} to {@code target}. */
    public static void addScaled(double[] target, double factor, double[] vector) {
        for (int index = 0; index < target.length; index++) {
            target[index] += factor * vector[index];
        }
    }
}

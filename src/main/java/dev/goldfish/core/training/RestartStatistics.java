package dev.goldfish.core.training;

import dev.goldfish.core.pomdp.ObjectiveSense;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Statistics of the restarts' values at their last comparison, in the model's objective sense (reward or cost). For a
 * sampling algorithm the values are estimates.
 */
public record RestartStatistics(int count, double best, double median, double worst) {
    /** Returns null if fewer than two of {@code restartValues}, which are signed as rewards, are finite. */
    static @Nullable RestartStatistics of(List<Double> restartValues, ObjectiveSense sense) {
        double[] sortedValues = restartValues.stream()
                .mapToDouble(Double::doubleValue)
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        int count = sortedValues.length;
        if (count < 2) {
            return null;
        }
        double median = (sortedValues[(count - 1) / 2] + sortedValues[count / 2]) / 2;
        return new RestartStatistics(
                count,
                sense.applySign(sortedValues[count - 1]),
                sense.applySign(median),
                sense.applySign(sortedValues[0]));
    }
}

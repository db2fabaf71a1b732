package dev.goldfish.service.experiments;

import dev.goldfish.core.pomdp.ObjectiveSense;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Summary statistics of the values of a cell's runs, as rewards or costs according to the objective sense. */
@Schema(name = "Statistics")
record CellStatistics(
        @Schema(description = "The number of runs included: those that have a value and were not stopped early.")
        int count,

        double median,
        double lowerQuartile,
        double upperQuartile,
        double mean,

        @Schema(description = "The standard error of the mean. Requires at least two runs.") @Nullable
        Double standardError,

        @Schema(description = "The highest reward or the lowest cost.")
        double best,

        String bestSessionId) {

    /** Returns null if {@code valuesBySessionId} is empty. Ties for the best value are broken by iteration order. */
    static @Nullable CellStatistics of(Map<String, Double> valuesBySessionId, ObjectiveSense objectiveSense) {
        if (valuesBySessionId.isEmpty()) {
            return null;
        }
        double[] sortedValues = valuesBySessionId.values().stream()
                .mapToDouble(value -> value)
                .sorted()
                .toArray();
        int count = sortedValues.length;
        double mean = DoubleStream.of(sortedValues).sum() / count;
        // Math.hypot avoids the overflow of a sum of squares.
        double deviationNorm =
                DoubleStream.of(sortedValues).map(value -> value - mean).reduce(0, Math::hypot);
        Map.Entry<String, Double> bestRun = valuesBySessionId.entrySet().stream()
                .max(Comparator.comparingDouble(run -> objectiveSense.applySign(run.getValue())))
                .orElseThrow();
        return new CellStatistics(
                count,
                computeQuantile(sortedValues, 0.5),
                computeQuantile(sortedValues, 0.25),
                computeQuantile(sortedValues, 0.75),
                mean,
                count < 2 ? null : deviationNorm / Math.sqrt(count * (count - 1.0)),
                bestRun.getValue(),
                bestRun.getKey());
    }

    /** Linear interpolation: definition 7 of Hyndman and Fan (1996), the default in NumPy, R and spreadsheets. */
    private static double computeQuantile(double[] sortedValues, double fraction) {
        double position = fraction * (sortedValues.length - 1);
        double lowerValue = sortedValues[(int) Math.floor(position)];
        return lowerValue + (position - Math.floor(position)) * (sortedValues[(int) Math.ceil(position)] - lowerValue);
    }
}

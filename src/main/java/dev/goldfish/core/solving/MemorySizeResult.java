package dev.goldfish.core.solving;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import java.util.Arrays;
import java.util.List;

/**
 * The best policy of one memory size, without the compiled problem that found it.
 *
 * @param reportedValue see {@link SearchProblem#getReportedValue}
 */
record MemorySizeResult(int memorySize, EvaluatedPolicy policy, double reportedValue, List<Double> restartValues) {
    static final MemorySizeResult NONE = new MemorySizeResult(0, EvaluatedPolicy.NONE, Double.NaN, List.of());

    static MemorySizeResult of(MultiStartSearch search) {
        SearchProblem searchProblem = search.getSearchProblem();
        EvaluatedPolicy best = search.getBestPolicy();
        return new MemorySizeResult(
                MemorySizes.getSize(searchProblem.getMemory()),
                best,
                searchProblem.getReportedValue(best),
                search.getRestartValues());
    }

    MemorySizeResult serialize(CheckpointCodec codec) {
        double[] values =
                restartValues.stream().mapToDouble(Double::doubleValue).toArray();
        return new MemorySizeResult(
                codec.serialize(memorySize),
                policy.serialize(codec),
                codec.serialize(reportedValue),
                Arrays.stream(codec.serializeResizable(values)).boxed().toList());
    }
}

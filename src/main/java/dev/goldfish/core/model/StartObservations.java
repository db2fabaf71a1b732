package dev.goldfish.core.model;

import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Spaces;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * The value that is observed of each start state before the first action, such as that of a POMDPX file's
 * {@code fullyObs} variables. It selects one of the start inputs of {@link Spaces}.
 */
public final class StartObservations {
    /** All start states have the same start input. */
    public static final StartObservations NONE = new StartObservations(List.of(), new int[0]);

    private final List<String> values;
    /** By entry of the start distribution: an index into {@link #values}. */
    private final int[] valueIndices;

    private StartObservations(List<String> values, int[] valueIndices) {
        this.values = values;
        this.valueIndices = valueIndices;
    }

    /** Calls {@code valueByState} for each start state. Returns {@link #NONE} if all values are equal. */
    public static StartObservations of(CsrMatrix startDistribution, IntFunction<String> valueByState) {
        Map<String, Integer> indexByValue = new LinkedHashMap<>();
        int[] valueIndices = new int[startDistribution.getEntryCount()];
        for (int entry = 0; entry < valueIndices.length; entry++) {
            String value = valueByState.apply(startDistribution.getColumn(entry));
            indexByValue.putIfAbsent(value, indexByValue.size());
            valueIndices[entry] = indexByValue.get(value);
        }
        return indexByValue.size() > 1 ? new StartObservations(List.copyOf(indexByValue.keySet()), valueIndices) : NONE;
    }

    /** Returns the distinct values, ordered by the first state that has them. Empty for {@link #NONE}. */
    public List<String> getValues() {
        return values;
    }

    /** Returns the index in {@link #getValues} for an entry of the start distribution, or 0 for {@link #NONE}. */
    public int getValueIndex(int startEntry) {
        return values.isEmpty() ? 0 : valueIndices[startEntry];
    }

    long getSizeInBytes() {
        return 4L * valueIndices.length + 2L * HeapAccount.STRING_OVERHEAD_BYTES * values.size();
    }
}

package dev.goldfish.core.formats.table;

import java.util.List;

/**
 * Enumerates all index combinations of selected positions in an index array. The last selected position changes
 * fastest.
 */
public final class MixedRadixCounter {
    private final int[] positions;
    private final int[] radices;

    public MixedRadixCounter(List<TableDimension> dimensions, int... positions) {
        this(positions, new int[positions.length]);
        for (int i = 0; i < positions.length; i++) {
            radices[i] = dimensions.get(positions[i]).size();
        }
    }

    /** Counts {@code indices[positions[i]]} from 0 to {@code radices[i] - 1}. */
    public MixedRadixCounter(int[] positions, int[] radices) {
        this.positions = positions;
        this.radices = radices;
    }

    /** Returns a double, because the count may overflow a long before it is checked against the limits. */
    public double getCombinationCount() {
        double combinationCount = 1;
        for (int radix : radices) {
            combinationCount *= radix;
        }
        return combinationCount;
    }

    public void reset(int[] indices) {
        for (int position : positions) {
            indices[position] = 0;
        }
    }

    /** Advances to the next combination. After the last one, wraps around to the first and returns false. */
    public boolean advance(int[] indices) {
        for (int i = positions.length - 1; i >= 0; i--) {
            if (++indices[positions[i]] < radices[i]) {
                return true;
            }
            indices[positions[i]] = 0;
        }
        return false;
    }
}

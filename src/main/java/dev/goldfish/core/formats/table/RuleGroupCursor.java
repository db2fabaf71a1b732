package dev.goldfish.core.formats.table;

import static dev.goldfish.core.formats.table.RuleGroupEntries.NONE;

/** Tracks, for one dimension mask of a {@link WildcardRules}, the rule group that covers the current row. */
final class RuleGroupCursor {
    private final RuleGroups groups;
    private final long[] strides;

    // The first two dimensions are unrolled: few masks have more, and the loop would cost several times the sum itself.
    private final int firstDimension;
    private final int secondDimension;
    private final long firstStride;
    private final long secondStride;
    private final long remainingMask;

    private long key = -1;
    private int group = NONE;

    /**
     * @param dimensionMask a bit for each fixed row dimension
     * @param strides per dimension, the multiplier of {@code index + 1} in a group key
     */
    RuleGroupCursor(long dimensionMask, long[] strides, RuleGroups groups) {
        long maskWithoutFirst = clearLowestBit(dimensionMask);
        this.groups = groups;
        this.strides = strides;
        this.firstDimension = dimensionMask == 0 ? 0 : Long.numberOfTrailingZeros(dimensionMask);
        this.firstStride = dimensionMask == 0 ? 0 : strides[firstDimension];
        this.secondDimension = maskWithoutFirst == 0 ? 0 : Long.numberOfTrailingZeros(maskWithoutFirst);
        this.secondStride = maskWithoutFirst == 0 ? 0 : strides[secondDimension];
        this.remainingMask = clearLowestBit(maskWithoutFirst);
    }

    /** Moves to the row at {@code indices} and returns whether the group changed. */
    boolean moveToRow(int[] indices) {
        long rowKey = computeKey(indices);
        if (rowKey == key) {
            return false;
        }
        int previousGroup = group;
        key = rowKey;
        group = groups.findGroup(rowKey);
        return group != previousGroup;
    }

    /** Returns the current group, or {@link RuleGroupEntries#NONE} if no rule has this mask and the row's indices. */
    int getGroup() {
        return group;
    }

    void addGroup() {
        group = groups.addGroup(key);
    }

    private long computeKey(int[] indices) {
        long sum = (indices[firstDimension] + 1L) * firstStride + (indices[secondDimension] + 1L) * secondStride;
        for (long mask = remainingMask; mask != 0; mask = clearLowestBit(mask)) {
            int dimension = Long.numberOfTrailingZeros(mask);
            sum += (indices[dimension] + 1L) * strides[dimension];
        }
        return sum;
    }

    private static long clearLowestBit(long bits) {
        return bits & (bits - 1);
    }
}

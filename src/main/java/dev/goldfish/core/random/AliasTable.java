package dev.goldfish.core.random;

/** O(1) sampling from distributions that are concatenated in one probability array, by {@link AliasMethod}. */
public final class AliasTable {
    private final int size;

    /** The slots, followed by the outcome lists. A second array would cost the sampling loop a register. */
    private final long[] table;

    private final AliasMethod aliasMethod = new AliasMethod();

    /** Creates a table for a probability array of length {@code size}. */
    public AliasTable(int size) {
        this.size = size;
        table = new long[getOutcomeListOffset(size)];
    }

    /** Creates a table for a single distribution. */
    public static AliasTable of(double[] probabilities) {
        AliasTable aliasTable = new AliasTable(probabilities.length);
        aliasTable.updateDistribution(probabilities, 0, probabilities.length);
        return aliasTable;
    }

    public void updateDistribution(double[] probabilities, int offset, int outcomeCount) {
        int listOffset = getOutcomeListOffset(offset);
        int listLength = aliasMethod.buildSlots(probabilities, offset, outcomeCount, table, offset, listOffset);
        for (int i = 0; i < listLength; i++) {
            table[listOffset + i] = (long) offset + aliasMethod.getOutcome(i);
        }
    }

    /** Samples an index in {@code [offset, offset + outcomeCount)} of the probability array. */
    public int sampleIndex(int offset, int outcomeCount, int randomBits) {
        return (int)
                table[AliasMethod.sampleListIndex(table, AliasMethod.encodeHandle(offset, outcomeCount), randomBits)];
    }

    /** Samples an index of the probability array, if all distributions have {@code rowLength} outcomes. */
    public int sampleIndexInRow(int row, int rowLength, int randomBits) {
        return (int) table[
                AliasMethod.findListIndex(table, ((long) row << 32 | Integer.toUnsignedLong(randomBits)) * rowLength)];
    }

    /** Samples from a table with a single distribution. */
    public int sampleIndex(int randomBits) {
        return sampleIndexInRow(0, size, randomBits);
    }

    private int getOutcomeListOffset(int offset) {
        return size + offset + offset / 2;
    }
}

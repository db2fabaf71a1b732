package dev.goldfish.core.formats.table;

import java.util.Arrays;

/** A reusable buffer for the entries of one sparse row, which are added in any order and read in column order. */
public final class SparseRowBuffer {
    private int[] columns = new int[16];
    private double[] values = new double[columns.length];
    private int size;
    private int lastColumn;
    private boolean isSorted;
    private double sum;

    // Scratch arrays for sorting. A key has the column in its high half and the index of the value in its low half.
    private long[] sortKeys = {};
    private double[] unsortedValues = {};

    public void clear() {
        size = 0;
        lastColumn = 0;
        isSorted = true;
        sum = 0;
    }

    public void addEntry(int column, double value) {
        if (size == columns.length) {
            columns = Arrays.copyOf(columns, size + size / 2);
            values = Arrays.copyOf(values, columns.length);
        }
        if (column < lastColumn) {
            isSorted = false;
        }
        lastColumn = column;
        columns[size] = column;
        values[size++] = value;
        sum += value;
    }

    /** Must be called after adding entries and before reading them. */
    public void sortByColumn() {
        if (!isSorted) {
            sortEntries();
        }
    }

    /** Adds the entries again in sorted order, because the floating-point sum depends on the order of its terms. */
    private void sortEntries() {
        int entryCount = size;
        if (sortKeys.length < entryCount) {
            sortKeys = new long[columns.length];
            unsortedValues = new double[columns.length];
        }
        for (int i = 0; i < entryCount; i++) {
            sortKeys[i] = (long) columns[i] << Integer.SIZE | i;
            unsortedValues[i] = values[i];
        }
        Arrays.sort(sortKeys, 0, entryCount);
        clear();
        for (int i = 0; i < entryCount; i++) {
            addEntry((int) (sortKeys[i] >> Integer.SIZE), unsortedValues[(int) sortKeys[i]]);
        }
    }

    public int size() {
        return size;
    }

    public int getColumn(int index) {
        return columns[index];
    }

    public double getValue(int index) {
        return values[index];
    }

    double getSum() {
        return sum;
    }
}

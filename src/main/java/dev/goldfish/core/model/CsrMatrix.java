package dev.goldfish.core.model;

import dev.goldfish.core.random.AliasTable;
import java.util.Arrays;

/**
 * A matrix in compressed sparse row (CSR) format. Entries of a row range from {@link #getRowStart}, inclusive,
 * to {@link #getRowEnd}, exclusive.
 *
 * <p>A matrix from {@link CsrMatrixBuilder} is immutable, stores no zeros and has ascending columns in each row. A
 * matrix from a constructor is mutable: it grows row by row, can be refilled without allocation, and stores entries as
 * they are added, including zeros and repeated or unsorted columns.
 */
public final class CsrMatrix {
    private final boolean immutable;
    private int[] rowStarts;
    private int[] columns;
    private double[] values;
    private int rowCount;
    private int entryCount;

    /** Creates a mutable matrix with no rows. */
    public CsrMatrix() {
        this(0, 0);
    }

    /** Creates a mutable matrix with no rows and the given initial capacities. */
    public CsrMatrix(int rowCapacity, int entryCapacity) {
        immutable = false;
        rowStarts = new int[rowCapacity + 1];
        columns = new int[entryCapacity];
        values = new double[entryCapacity];
    }

    /** Creates an immutable matrix. With no spare capacity, appending always reaches a mutability check. */
    private CsrMatrix(int[] rowStarts, int[] columns, double[] values) {
        immutable = true;
        this.rowStarts = rowStarts;
        this.columns = columns;
        this.values = values;
        rowCount = rowStarts.length - 1;
        entryCount = columns.length;
    }

    public int getRowCount() {
        return rowCount;
    }

    public int getEntryCount() {
        return entryCount;
    }

    public int getRowStart(int row) {
        return rowStarts[row];
    }

    public int getRowEnd(int row) {
        return rowStarts[row + 1];
    }

    public int getRowLength(int row) {
        return getRowEnd(row) - getRowStart(row);
    }

    public int getColumn(int entry) {
        return columns[entry];
    }

    public double getValue(int entry) {
        return values[entry];
    }

    public boolean areRowsEqual(int row, int otherRow) {
        int start = getRowStart(row);
        int end = getRowEnd(row);
        int otherStart = getRowStart(otherRow);
        int otherEnd = getRowEnd(otherRow);
        return Arrays.equals(columns, start, end, columns, otherStart, otherEnd)
                && Arrays.equals(values, start, end, values, otherStart, otherEnd);
    }

    /** Returns the dot product of {@code row} and {@code vector}. */
    public double dotRow(int row, double[] vector) {
        double sum = 0;
        for (int entry = rowStarts[row], end = rowStarts[row + 1]; entry < end; entry++) {
            sum += values[entry] * vector[columns[entry]];
        }
        return sum;
    }

    /** Adds {@code factor} times {@code row} to {@code vector}. */
    public void addScaledRow(double[] vector, int row, double factor) {
        for (int entry = rowStarts[row], end = rowStarts[row + 1]; entry < end; entry++) {
            vector[columns[entry]] += factor * values[entry];
        }
    }

    /** Returns a table that samples entry indices. Every row must be a probability distribution. */
    public AliasTable toAliasTable() {
        AliasTable table = new AliasTable(entryCount);
        for (int row = 0; row < rowCount; row++) {
            table.updateDistribution(values, getRowStart(row), getRowLength(row));
        }
        return table;
    }

    long getSizeInBytes() {
        return (long) estimateSizeInBytes(rowCount, entryCount);
    }

    public static double estimateSizeInBytes(double rowCount, double entryCount) {
        return 4 * rowCount + 12 * entryCount;
    }

    /** Appends an entry to the current row. */
    public void addEntry(int column, double value) {
        if (entryCount == columns.length) {
            setEntryCapacity(entryCount + entryCount / 2 + 16);
        }
        columns[entryCount] = column;
        values[entryCount++] = value;
    }

    /** Completes the current row and begins the next. */
    public void endRow() {
        if (rowCount + 1 == rowStarts.length) {
            checkMutable();
            rowStarts = Arrays.copyOf(rowStarts, 2 * rowStarts.length);
        }
        rowStarts[++rowCount] = entryCount;
    }

    /** Removes all rows and retains the capacity. */
    public void clear() {
        checkMutable();
        rowCount = 0;
        entryCount = 0;
    }

    /** Replaces the contents with the transpose of {@code source}, which must be square. */
    public void setToTranspose(CsrMatrix source) {
        checkMutable();
        rowCount = source.rowCount;
        entryCount = source.entryCount;
        if (columns.length < entryCount) {
            columns = new int[entryCount];
            values = new double[entryCount];
        }
        // Counting sort by column, in which rowStarts[column + 1] is the insertion index.
        rowStarts = new int[rowCount + 2];
        for (int entry = 0; entry < entryCount; entry++) {
            rowStarts[source.columns[entry] + 2]++;
        }
        for (int row = 2; row <= rowCount; row++) {
            rowStarts[row] += rowStarts[row - 1];
        }
        for (int row = 0; row < rowCount; row++) {
            for (int entry = source.getRowStart(row); entry < source.getRowEnd(row); entry++) {
                int targetEntry = rowStarts[source.columns[entry] + 1]++;
                columns[targetEntry] = row;
                values[targetEntry] = source.values[entry];
            }
        }
    }

    private void setEntryCapacity(int capacity) {
        checkMutable();
        columns = Arrays.copyOf(columns, capacity);
        values = Arrays.copyOf(values, capacity);
    }

    private void checkMutable() {
        if (immutable) {
            throw new UnsupportedOperationException("A matrix from CsrMatrixBuilder is immutable.");
        }
    }

    /** Builds an immutable matrix from rows in order, each with ascending columns. Zero values are skipped. */
    public static final class CsrMatrixBuilder {
        private final int expectedRowCount;
        private final CsrMatrix matrix;

        /** @param entryCapacity the initial capacity; the exact entry count avoids copying */
        public CsrMatrixBuilder(int rowCount, int entryCapacity) {
            expectedRowCount = rowCount;
            matrix = new CsrMatrix(rowCount, entryCapacity);
        }

        public void addEntry(int column, double value) {
            if (value != 0) {
                matrix.addEntry(column, value);
            }
        }

        public void endRow() {
            matrix.endRow();
        }

        public int getEntryCount() {
            return matrix.entryCount;
        }

        /** Sets the entry capacity, which includes the entries already added. */
        public void setCapacity(int capacity) {
            matrix.setEntryCapacity(capacity);
        }

        public CsrMatrix build() {
            if (matrix.rowCount != expectedRowCount) {
                throw new IllegalStateException(
                        "Matrix row count is %d; expected %d.".formatted(matrix.rowCount, expectedRowCount));
            }
            if (matrix.entryCount < matrix.columns.length) {
                setCapacity(matrix.entryCount);
            }
            return new CsrMatrix(matrix.rowStarts, matrix.columns, matrix.values);
        }
    }
}

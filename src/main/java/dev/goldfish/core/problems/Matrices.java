package dev.goldfish.core.problems;

import dev.goldfish.core.model.CsrMatrix;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Factory methods for the stochastic matrices of small models. */
final class Matrices {
    private Matrices() {}

    static CsrMatrix fromRows(double[]... rows) {
        CsrMatrix.CsrMatrixBuilder builder = new CsrMatrix.CsrMatrixBuilder(rows.length, rows.length);
        for (double[] row : rows) {
            for (int column = 0; column < row.length; column++) {
                builder.addEntry(column, row[column]);
            }
            builder.endRow();
        }
        return builder.build();
    }

    /** Creates a matrix in which each row has probability 1 in the column {@code rowToColumn(row)}. */
    static CsrMatrix createDeterministic(int rowCount, IntUnaryOperator rowToColumn) {
        CsrMatrix.CsrMatrixBuilder builder = new CsrMatrix.CsrMatrixBuilder(rowCount, rowCount);
        for (int row = 0; row < rowCount; row++) {
            builder.addEntry(rowToColumn.applyAsInt(row), 1);
            builder.endRow();
        }
        return builder.build();
    }

    /** Creates a single row that is uniform over the first {@code columnCount} columns. */
    static CsrMatrix createUniformRow(int columnCount) {
        double[] row = new double[columnCount];
        Arrays.fill(row, 1.0 / columnCount);
        return fromRows(row);
    }
}

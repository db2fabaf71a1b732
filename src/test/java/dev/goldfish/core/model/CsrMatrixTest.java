package dev.goldfish.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.goldfish.core.model.CsrMatrix.CsrMatrixBuilder;
import org.junit.jupiter.api.Test;

class CsrMatrixTest {
    @Test
    void builderSkipsZerosAndReturnsImmutableMatrix() {
        CsrMatrixBuilder builder = new CsrMatrixBuilder(1, 8);
        builder.addEntry(0, 0);
        builder.addEntry(1, 0.5);
        builder.endRow();

        CsrMatrix matrix = builder.build();

        assertThatThrownBy(() -> matrix.addEntry(2, 1)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(matrix::endRow).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(matrix::clear).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> matrix.setToTranspose(new CsrMatrix()))
                .isInstanceOf(UnsupportedOperationException.class);
        assertThat(matrix.getRowCount()).isEqualTo(1);
        assertThat(matrix.getEntryCount()).isEqualTo(1);
    }

    @Test
    void builderRejectsMissingRows() {
        assertThatIllegalStateException()
                .isThrownBy(new CsrMatrixBuilder(2, 0)::build)
                .withMessage("Matrix row count is 0; expected 2.");
    }

    @Test
    void mutableMatrixRetainsZerosAndUnsortedColumnsThroughTranspose() {
        CsrMatrix matrix = new CsrMatrix();
        matrix.addEntry(1, 2);
        matrix.addEntry(0, 3);
        matrix.endRow();
        matrix.addEntry(0, 5);
        matrix.addEntry(1, 0);
        matrix.endRow();

        CsrMatrix transpose = new CsrMatrix();
        transpose.setToTranspose(matrix);

        assertThat(transpose.getEntryCount()).isEqualTo(4);
        assertThat(transpose.dotRow(0, new double[] {1, 10})).isEqualTo(53);
        assertThat(transpose.dotRow(1, new double[] {1, 10})).isEqualTo(2);
    }
}

package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.MixedRadixCounter;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.SparseRowBuffer;
import dev.goldfish.core.formats.table.StochasticMatrixBuilder;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.model.CsrMatrix;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Computes a flat stochastic matrix as the product of a section's factors. Each row is a depth-first enumeration of the
 * factors' non-zero entries, in topological order. The constructor counts the entries and checks the limits; only
 * {@link #build} allocates the matrix.
 */
final class FactorProduct {
    private final MixedRadixCounter rowCounter;
    private final JointVariable columnVariable;
    private final int[] assignment;
    private final ParseBudget budget;
    private final CompiledFactor[] factors;
    private final long entryCount;

    private final SparseRowBuffer rowBuffer = new SparseRowBuffer();
    private long rowLookupCount;

    /** A factor as a matrix with one row for each joint value of its relevant parents. */
    private record CompiledFactor(int assignmentIndex, JointVariable parents, CsrMatrix matrix) {
        int getMinRowLength() {
            return IntStream.range(0, matrix.getRowCount())
                    .map(matrix::getRowLength)
                    .min()
                    .orElseThrow();
        }
    }

    FactorProduct(
            List<Factor> factors,
            MixedRadixCounter rowCounter,
            JointVariable columnVariable,
            int[] assignment,
            ParseBudget budget,
            WarningCollector warnings) {
        this.rowCounter = rowCounter;
        this.columnVariable = columnVariable;
        this.assignment = assignment;
        this.budget = budget;
        budget.getLimits().checkEntryCount(rowCounter.getCombinationCount());
        this.factors = compileFactors(sortTopologically(factors), warnings);
        this.entryCount = countEntries();
    }

    private static List<Factor> sortTopologically(List<Factor> factors) {
        List<Factor> sorted = new ArrayList<>();
        List<Factor> pending = new ArrayList<>(factors);
        BitSet pendingVariables = new BitSet();
        factors.forEach(factor -> pendingVariables.set(factor.variable().assignmentIndex()));
        while (!pending.isEmpty()) {
            int readyIndex = IntStream.range(0, pending.size())
                    .filter(i -> pending.get(i).parents().stream()
                            .noneMatch(parent -> pendingVariables.get(parent.assignmentIndex())))
                    .findFirst()
                    .orElseThrow(() -> createCycleError(pending));
            pendingVariables.clear(pending.get(readyIndex).variable().assignmentIndex());
            sorted.add(pending.remove(readyIndex));
        }
        return sorted;
    }

    private static InvalidInputException createCycleError(List<Factor> factors) {
        List<String> names =
                factors.stream().map(factor -> factor.variable().name()).toList();
        return InvalidInputException.atLine(
                factors.getFirst().line(),
                "the parents of %s form a cycle; a variable cannot depend on itself within a step.".formatted(names));
    }

    private CompiledFactor[] compileFactors(List<Factor> sortedFactors, WarningCollector warnings) {
        CompiledFactor[] compiled = new CompiledFactor[sortedFactors.size()];
        double totalEntryCount = 0;
        for (int i = 0; i < compiled.length; i++) {
            Factor factor = sortedFactors.get(i);
            StochasticMatrixBuilder builder =
                    new StochasticMatrixBuilder(factor.table(), warnings, factor.getRelevantParentIndices());
            totalEntryCount += (double) builder.getEntryCount();
            budget.getLimits().checkEntryCount(totalEntryCount);
            compiled[i] = new CompiledFactor(
                    factor.variable().assignmentIndex(),
                    new JointVariable(factor.getRelevantParents()),
                    builder.build());
        }
        return compiled;
    }

    private long countEntries() {
        double minEntryCount = Stream.of(factors)
                .mapToDouble(CompiledFactor::getMinRowLength)
                .reduce(rowCounter.getCombinationCount(), (a, b) -> a * b);
        budget.getLimits().checkEntryCount(minEntryCount);
        long count = 0;
        int rowCount = (int) rowCounter.getCombinationCount();
        budget.reserveLookups(rowCounter.getCombinationCount() * factors.length);
        rowCounter.reset(assignment);
        for (int row = 0; row < rowCount; row++, rowCounter.advance(assignment)) {
            rowLookupCount = 0;
            count += countRowEntries(0);
            // Each remaining row has at least one entry.
            budget.getLimits().checkEntryCount((double) count + (rowCount - 1 - row));
            budget.reserveLookups((double) rowLookupCount - factors.length);
        }
        return count;
    }

    private int countRowEntries(int depth) {
        if (depth == factors.length) {
            return 1;
        }
        rowLookupCount++;
        CompiledFactor factor = factors[depth];
        int row = factor.parents().encodeIndex(assignment);
        int count = 0;
        for (int entry = factor.matrix().getRowStart(row);
                entry < factor.matrix().getRowEnd(row);
                entry++) {
            assignment[factor.assignmentIndex()] = factor.matrix().getColumn(entry);
            count += countRowEntries(depth + 1);
        }
        return count;
    }

    /** Returns the number of non-zero entries. */
    long getEntryCount() {
        return entryCount;
    }

    CsrMatrix build() {
        int rowCount = (int) rowCounter.getCombinationCount();
        budget.getLimits().heap().reserveBytes(CsrMatrix.estimateSizeInBytes(rowCount, (double) entryCount));
        CsrMatrix.CsrMatrixBuilder builder = new CsrMatrix.CsrMatrixBuilder(rowCount, Math.toIntExact(entryCount));
        rowCounter.reset(assignment);
        for (int row = 0; row < rowCount; row++, rowCounter.advance(assignment)) {
            fillRowBuffer();
            for (int i = 0; i < rowBuffer.size(); i++) {
                builder.addEntry(rowBuffer.getColumn(i), rowBuffer.getValue(i));
            }
            builder.endRow();
        }
        return builder.build();
    }

    private void fillRowBuffer() {
        rowBuffer.clear();
        addRowEntries(0, 1);
        rowBuffer.sortByColumn();
    }

    private void addRowEntries(int depth, double probability) {
        if (depth == factors.length) {
            rowBuffer.addEntry(columnVariable.encodeIndex(assignment), probability);
            return;
        }
        CompiledFactor factor = factors[depth];
        int row = factor.parents().encodeIndex(assignment);
        for (int entry = factor.matrix().getRowStart(row);
                entry < factor.matrix().getRowEnd(row);
                entry++) {
            assignment[factor.assignmentIndex()] = factor.matrix().getColumn(entry);
            addRowEntries(depth + 1, probability * factor.matrix().getValue(entry));
        }
    }
}

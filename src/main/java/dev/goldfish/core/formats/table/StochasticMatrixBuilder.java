package dev.goldfish.core.formats.table;

import static java.util.stream.Collectors.joining;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a row-stochastic matrix from a rule table, validating and normalising each row. The constructor builds a small
 * matrix eagerly. For a large one it counts the entries and checks the limits, and {@link #build} allocates the
 * storage.
 */
public final class StochasticMatrixBuilder {
    /** The deviation of a row sum from 1 above which pomdp-solve rejects the row. */
    private static final double SUM_WARNING_TOLERANCE = 1e-5;

    /** Up to this size, building is cheap enough to skip the counting pass. */
    private static final int MAX_EAGER_ENTRY_COUNT = 1 << 18;

    private final RuleIndex ruleIndex;
    private final WildcardRules rules;
    private final ParseBudget budget;
    private final MixedRadixCounter rowCounter;
    private final int[] indices;
    private final WarningCollector warnings;
    /** The rows built by the constructor. Unless {@link #isBuiltEagerly}, {@link #indices} identifies the next row. */
    private final CsrMatrix.@Nullable CsrMatrixBuilder eagerBuilder;

    private final boolean isBuiltEagerly;
    private final long entryCount;
    private boolean hasWarned;

    /** Enumerates the rows over {@code rowDimensions}, the last changing fastest. All other dimensions have index 0. */
    public StochasticMatrixBuilder(RuleIndex ruleIndex, WarningCollector warnings, int... rowDimensions) {
        this.warnings = warnings;
        this.ruleIndex = ruleIndex;
        this.rules = ruleIndex.rules;
        this.budget = rules.budget;
        this.rowCounter = new MixedRadixCounter(rules.dimensions, rowDimensions);
        this.indices = new int[rules.dimensions.size()];
        budget.checkEntryCount(rowCounter.getCombinationCount());
        budget.reserveLookups(rowCounter.getCombinationCount() * ruleIndex.getLookupsPerRow());
        double initialCapacity = Math.min(
                MAX_EAGER_ENTRY_COUNT,
                Math.max(rowCounter.getCombinationCount(), ruleIndex.getSingleColumnRuleCount()));
        this.eagerBuilder = rowCounter.getCombinationCount() > MAX_EAGER_ENTRY_COUNT
                ? null
                : new CsrMatrix.CsrMatrixBuilder((int) rowCounter.getCombinationCount(), (int) initialCapacity);
        this.isBuiltEagerly = eagerBuilder != null && addRowsEagerly(eagerBuilder);
        this.entryCount = eagerBuilder != null && isBuiltEagerly ? eagerBuilder.getEntryCount() : countEntries();
        budget.checkEntryCount((double) entryCount);
    }

    /** Builds the single row of a one-dimensional table. */
    public static CsrMatrix buildSingleRow(WildcardRules rules, WarningCollector warnings) {
        return new StochasticMatrixBuilder(new RuleIndex(rules), warnings).build();
    }

    /** Returns the number of non-zero entries after all overrides. */
    public long getEntryCount() {
        return entryCount;
    }

    /** Adds rows up to {@link #MAX_EAGER_ENTRY_COUNT} written entries, and returns whether all rows were added. */
    private boolean addRowsEagerly(CsrMatrix.CsrMatrixBuilder builder) {
        long writtenCount = 0;
        do {
            writtenCount += selectRow();
            if (writtenCount > MAX_EAGER_ENTRY_COUNT) {
                return false;
            }
            addRow(builder);
        } while (rowCounter.advance(indices));
        budget.reserveLookups((double) writtenCount * ruleIndex.getLookupsPerRow());
        budget.reserveMatrix(rowCounter.getCombinationCount(), (double) writtenCount);
        return true;
    }

    /** Selects the row at {@link #indices} and returns its written entry count. Rejects an empty row. */
    private long selectRow() {
        ruleIndex.selectRow(indices);
        long writtenCount = ruleIndex.getWrittenEntryCount();
        if (writtenCount == 0) {
            throw ruleIndex.getLastRule() == RuleGroupEntries.NONE ? createMissingRowError() : createRowSumError(0);
        }
        return writtenCount;
    }

    private long countEntries() {
        int[] resumeIndices = indices.clone();
        rowCounter.reset(indices);
        long writtenCount = 0;
        double minEntryCount = 0;
        double lookupCount = 0;
        boolean hasNoOverrides = true;
        do {
            long rowWrittenCount = selectRow();
            writtenCount += rowWrittenCount;
            minEntryCount += Math.max(1, rowWrittenCount - ruleIndex.countOverridingEntries());
            lookupCount += (double) rowWrittenCount * ruleIndex.getActiveGroupCount();
            hasNoOverrides &= ruleIndex.hasNoOverrides();
        } while (rowCounter.advance(indices));
        budget.checkEntryCount(minEntryCount);
        budget.reserveLookups(lookupCount);
        long count = hasNoOverrides && writtenCount <= budget.getLimits().maxEntryCount()
                ? writtenCount
                : countResolvedEntries();
        System.arraycopy(resumeIndices, 0, indices, 0, indices.length);
        return count;
    }

    private long countResolvedEntries() {
        long count = 0;
        do {
            ruleIndex.selectRow(indices);
            count += ruleIndex.hasNoOverrides()
                    ? ruleIndex.getWrittenEntryCount()
                    : ruleIndex.resolveRow(indices).size();
            budget.checkEntryCount((double) count);
        } while (rowCounter.advance(indices));
        return count;
    }

    public CsrMatrix build() {
        if (eagerBuilder != null && isBuiltEagerly) {
            return eagerBuilder.build();
        }
        budget.reserveMatrix(rowCounter.getCombinationCount(), (double) entryCount);
        CsrMatrix.CsrMatrixBuilder builder = eagerBuilder != null
                ? eagerBuilder
                : new CsrMatrix.CsrMatrixBuilder((int) rowCounter.getCombinationCount(), 0);
        builder.setCapacity(Math.toIntExact(entryCount));
        do {
            ruleIndex.selectRow(indices);
            addRow(builder);
        } while (rowCounter.advance(indices));
        return builder.build();
    }

    private void addRow(CsrMatrix.CsrMatrixBuilder builder) {
        SparseRowBuffer row = ruleIndex.resolveRow(indices);
        double normalizer = computeNormalizer(row);
        for (int i = 0; i < row.size(); i++) {
            builder.addEntry(row.getColumn(i), row.getValue(i) / normalizer);
        }
        builder.endRow();
    }

    private double computeNormalizer(SparseRowBuffer row) {
        double sum = row.getSum();
        double deviation = Math.abs(sum - 1);
        if (deviation > Model.SUM_TOLERANCE) {
            throw createRowSumError(sum);
        }
        if (deviation > SUM_WARNING_TOLERANCE && !hasWarned) {
            hasWarned = true;
            warnings.addWarning(
                    "Rows whose sum differs from 1 by more than %s were normalised; the first is %s, with sum %s.",
                    MessageText.formatNumber(SUM_WARNING_TOLERANCE), describeRow(), MessageText.formatNumber(sum));
        }
        // A deviation within the rounding error of the sum is not normalised, so that an export round-trips exactly.
        return deviation <= row.size() * Math.ulp(1.0) ? 1 : sum;
    }

    private InvalidInputException createRowSumError(double sum) {
        return rules.errorLocator.createError(
                rules.lastRuleLocations.get(rules.ruleList.getGroup(ruleIndex.getLastRule())),
                "%s sums to %s; its probabilities must sum to 1."
                        .formatted(describeRow(), MessageText.formatNumber(sum)));
    }

    private InvalidInputException createMissingRowError() {
        String itemNames = streamRowDimensions()
                .mapToObj(dimension -> rules.dimensions.get(dimension).label() + " " + getItemName(dimension))
                .collect(joining(", "));
        return InvalidInputException.ofContent(
                "%s has no row%s; every row needs probabilities that sum to 1, even if it is unreachable."
                        .formatted(rules.name, itemNames.isEmpty() ? "" : " for " + itemNames));
    }

    private String describeRow() {
        return indices.length == 1
                ? rules.name
                : rules.name + " of "
                        + streamRowDimensions().mapToObj(this::getItemName).collect(joining(", "));
    }

    private IntStream streamRowDimensions() {
        return IntStream.range(0, indices.length - 1);
    }

    private String getItemName(int dimension) {
        return rules.dimensions.get(dimension).itemNames().get(indices[dimension]);
    }
}

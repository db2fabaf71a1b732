package dev.goldfish.core.formats.table;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.CsrMatrix;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sparse table defined by an ordered list of rules. The last rule that covers an entry determines its value. A rule's
 * storage does not depend on how many entries it covers.
 *
 * <p>The last dimension is the column, and the others select a row. A rule sets either a single column or all columns
 * (a <em>fill rule</em>). Rules that fix the same row dimensions to the same indices form a <em>group</em>, and the set
 * of fixed dimensions is its <em>dimension mask</em>. Finding a row's rules takes one lookup per distinct mask.
 */
public final class WildcardRules {
    /** The index that matches every item of a dimension. As a rule's column, it denotes a fill with a constant. */
    public static final int WILDCARD = -1;

    /** A dimension mask is a long with one bit per row dimension. */
    public static final int MAX_DIMENSION_COUNT = Long.SIZE;

    static final int COPY_FILL = -2;
    /** A diagonal fill on row dimension {@code d} is stored as the column {@code DIAGONAL_FILL - d}. */
    static final int DIAGONAL_FILL = -3;

    /**
     * Nearly every (action, state) pair has rules, so the keys over the first two dimensions, which are the lowest, are
     * dense.
     */
    private static final int DENSE_DIMENSION_COUNT = 2;

    final String name;
    final List<TableDimension> dimensions;
    final ErrorLocator errorLocator;
    final ParseBudget budget;

    final PagedRuleList ruleList = new PagedRuleList();
    /** Per group, the source location of its last rule. */
    final IntArrayList lastRuleLocations = new IntArrayList();

    final LongHashSet dimensionMasks = new LongHashSet();
    long usedDimensionMask;
    final RuleGroups ruleGroups;

    @Nullable
    CsrMatrix copiedRow;

    /** Per row dimension, the multiplier of {@code index + 1} in a group key; 0 for a dimension of size 1. */
    private final long[] strides;

    private final RuleGroupCursor writeCursor;
    private final int columnCount;
    private long lastDimensionMask = -1;

    public WildcardRules(String name, List<TableDimension> dimensions, ErrorLocator errorLocator, ParseBudget budget) {
        this.name = name;
        this.dimensions = dimensions;
        this.errorLocator = errorLocator;
        this.budget = budget;
        this.strides = new long[dimensions.size() - 1];
        this.columnCount = dimensions.get(strides.length).size();
        long stride = 1;
        long denseKeyCount = 1;
        for (int dimension = 0; dimension < strides.length; dimension++) {
            long size = dimensions.get(dimension).size();
            if (size > 1) {
                if (stride > Long.MAX_VALUE / (size + 1)) {
                    throw InvalidInputException.ofContent(
                            name + " has too many combinations of parents; split it into smaller tables.");
                }
                strides[dimension] = stride;
                stride *= size + 1;
            }
            denseKeyCount = dimension < DENSE_DIMENSION_COUNT ? stride : denseKeyCount;
        }
        this.ruleGroups = new RuleGroups(denseKeyCount, budget.getLimits().heap());
        this.writeCursor = createCursor((1L << strides.length) - 1);
    }

    public List<TableDimension> getDimensions() {
        return dimensions;
    }

    /** Sets the entries that match {@code indices}, which has an index or {@link #WILDCARD} for each dimension. */
    public void putValue(int[] indices, double value, int location) {
        addRule(indices, columnCount == 1 ? WILDCARD : indices[strides.length], value, location);
    }

    /**
     * Sets one value of a dense row, whose columns must be passed in order from 0. Column 0 adds a fill rule, and only
     * values that differ from the fill value are stored. The fill value is 0 for probabilities and the first value for
     * rewards, so that a row of equal rewards does not depend on the column.
     *
     * @param previousFillValue the result of the call for the previous column
     * @return the row's fill value
     */
    public double putRowValue(
            int[] indices, double value, boolean isProbability, double previousFillValue, int location) {
        double fillValue = previousFillValue;
        if (indices[strides.length] == 0) {
            fillValue = isProbability && columnCount > 1 ? 0 : value;
            addRule(indices, WILDCARD, fillValue, location);
        }
        if (value != fillValue) {
            putValue(indices, value, location);
        }
        return fillValue;
    }

    /** Fills each matching row with 1 in the column equal to its index in {@code dimension}, and with 0 elsewhere. */
    public void putDiagonal(int[] indices, int dimension, int location) {
        usedDimensionMask |= 1L << dimension;
        addRule(indices, DIAGONAL_FILL - dimension, 1, location);
    }

    /** Fills each matching row with the first row of {@code row}, which must be the same matrix in every call. */
    public void putRowCopy(int[] indices, CsrMatrix row, int location) {
        copiedRow = row;
        addRule(indices, COPY_FILL, 1, location);
    }

    private void addRule(int[] indices, int column, double value, int location) {
        budget.reserveRule();
        writeCursor.moveToRow(indices);
        if (writeCursor.getGroup() == RuleGroupEntries.NONE) {
            addGroup(indices);
        }
        ruleList.addRule(writeCursor.getGroup(), column, value);
        lastRuleLocations.set(writeCursor.getGroup(), location);
    }

    private void addGroup(int[] indices) {
        long dimensionMask = 0;
        for (int dimension = 0; dimension < strides.length; dimension++) {
            dimensionMask |= indices[dimension] != WILDCARD && strides[dimension] != 0 ? 1L << dimension : 0;
        }
        if (dimensionMask != lastDimensionMask) {
            lastDimensionMask = dimensionMask;
            dimensionMasks.add(dimensionMask);
            usedDimensionMask |= dimensionMask;
        }
        lastRuleLocations.add(0);
        writeCursor.addGroup();
    }

    RuleGroupCursor createCursor(long dimensionMask) {
        return new RuleGroupCursor(dimensionMask, strides, ruleGroups);
    }

    int getColumnCount() {
        return columnCount;
    }
}

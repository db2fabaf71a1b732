package dev.goldfish.core.formats.table;

import static dev.goldfish.core.formats.table.RuleGroupEntries.NONE;

import dev.goldfish.core.model.CsrMatrix;
import java.util.Arrays;
import java.util.Objects;

/** A read index over complete {@link WildcardRules}. It caches the selected row and is not thread-safe. */
public final class RuleIndex {
    final WildcardRules rules;

    private final PagedRuleList ruleList;
    private final RuleGroupEntries entries;
    private final RuleGroupCursor[] cursors;

    /** Whether any cursor has changed its group since the last {@link #selectRow}. */
    private boolean hasGroupChanged = true;

    /** The last fill rule that covers every row. */
    private final int globalFillRule;

    // State of the selected row: its last fill rule, and the active groups, which have entries later than that rule.
    private int fillRule = NONE;
    private int fillEntryCount;
    private int diagonalDimension = NONE;
    private final int[] activeGroups;
    private int activeGroupCount;
    private long writtenEntryCount;

    /** Caches the resolved row, because with wildcards consecutive rows often have the same rules. */
    private final SparseRowBuffer rowBuffer = new SparseRowBuffer();

    private boolean isRowResolved;

    public RuleIndex(WildcardRules rules) {
        this.rules = rules;
        ruleList = rules.ruleList;
        entries = new RuleGroupEntries(ruleList, rules.ruleGroups.size());
        // The group that fixes no dimension has key 0. It needs no cursor if its last rule is a fill rule.
        int globalGroup = rules.ruleGroups.findGroup(0);
        globalFillRule = entries.getLastFillRule(globalGroup);
        cursors = Arrays.stream(rules.dimensionMasks.toArray())
                .filter(mask -> mask != 0 || entries.getLastRule(globalGroup) > globalFillRule)
                .mapToObj(rules::createCursor)
                .toArray(RuleGroupCursor[]::new);
        activeGroups = new int[cursors.length];
    }

    /** Returns whether any rule depends on {@code dimension}. If none does, the table is constant along it. */
    public boolean dependsOnDimension(int dimension) {
        return dimension == rules.dimensions.size() - 1
                ? getSingleColumnRuleCount() > 0
                : (rules.usedDimensionMask >> dimension & 1) != 0;
    }

    /** Returns the number of single-column rules that are later than the last fill rule of their group. */
    int getSingleColumnRuleCount() {
        return entries.size();
    }

    /** Returns the number of group lookups needed to select a row. */
    public int getLookupsPerRow() {
        return Math.max(1, cursors.length);
    }

    /** Returns the value at {@code indices}. The table must have no diagonal or copy fill rules. */
    public double getValue(int[] indices) {
        int rule = globalFillRule;
        for (RuleGroupCursor cursor : cursors) {
            hasGroupChanged |= cursor.moveToRow(indices);
            rule = Math.max(rule, entries.getLastFillRule(cursor.getGroup()));
            if (entries.getLastRule(cursor.getGroup()) > rule) {
                rule = Math.max(rule, entries.findRule(cursor.getGroup(), indices[rules.dimensions.size() - 1]));
            }
        }
        return rule == NONE ? 0 : ruleList.getValue(rule);
    }

    void selectRow(int[] indices) {
        for (RuleGroupCursor cursor : cursors) {
            hasGroupChanged |= cursor.moveToRow(indices);
        }
        if (hasGroupChanged) {
            hasGroupChanged = false;
            updateActiveGroups();
        }
        isRowResolved &= diagonalDimension == NONE;
    }

    private void updateActiveGroups() {
        int lastFillRule = globalFillRule;
        for (RuleGroupCursor cursor : cursors) {
            lastFillRule = Math.max(lastFillRule, entries.getLastFillRule(cursor.getGroup()));
        }
        if (lastFillRule != fillRule) {
            setFillRule(lastFillRule);
        }
        writtenEntryCount = fillEntryCount;
        int groupCount = 0;
        for (RuleGroupCursor cursor : cursors) {
            int group = cursor.getGroup();
            if (entries.getLastRule(group) > lastFillRule) {
                isRowResolved &= activeGroups[groupCount] == group;
                activeGroups[groupCount++] = group;
                writtenEntryCount += entries.getZeroStartIndex(group) - entries.getStartIndex(group);
            }
        }
        isRowResolved &= groupCount == activeGroupCount;
        activeGroupCount = groupCount;
    }

    private void setFillRule(int rule) {
        fillRule = rule;
        isRowResolved = false;
        int fillType = rule == NONE ? WildcardRules.WILDCARD : ruleList.getColumn(rule);
        diagonalDimension = fillType <= WildcardRules.DIAGONAL_FILL ? WildcardRules.DIAGONAL_FILL - fillType : NONE;
        fillEntryCount = switch (fillType) {
            case WildcardRules.WILDCARD -> rule == NONE || ruleList.getValue(rule) == 0 ? 0 : rules.getColumnCount();
            case WildcardRules.COPY_FILL -> getCopiedRow().getEntryCount();
            default -> 1;
        };
    }

    private CsrMatrix getCopiedRow() {
        return Objects.requireNonNull(rules.copiedRow);
    }

    /** Returns the last rule that covers the selected row, or {@link RuleGroupEntries#NONE}. */
    int getLastRule() {
        return Arrays.stream(cursors)
                .mapToInt(cursor -> entries.getLastRule(cursor.getGroup()))
                .reduce(globalFillRule, Math::max);
    }

    /**
     * Returns the number of non-zero entries written to the selected row, including those that a single-column rule
     * overrides.
     */
    long getWrittenEntryCount() {
        return writtenEntryCount;
    }

    /** Returns an upper bound on how many of the {@linkplain #getWrittenEntryCount written entries} are overridden. */
    long countOverridingEntries() {
        long entryCount = 0;
        for (int i = 0; i < activeGroupCount; i++) {
            entryCount += entries.getEndIndex(activeGroups[i]) - entries.getStartIndex(activeGroups[i]);
        }
        return entryCount;
    }

    int getActiveGroupCount() {
        return activeGroupCount;
    }

    /**
     * Returns true only if no written entry of the selected row is overridden. The check is conservative and reads no
     * entries.
     */
    boolean hasNoOverrides() {
        return activeGroupCount == 0
                || (activeGroupCount == 1
                        && fillEntryCount == 0
                        && fillRule == entries.getLastFillRule(activeGroups[0])
                        && !entries.hasZeros(activeGroups[0]));
    }

    /**
     * Returns the non-zero entries of the selected row, sorted by column. The buffer is valid until the next selection.
     */
    SparseRowBuffer resolveRow(int[] indices) {
        if (!isRowResolved) {
            rowBuffer.clear();
            addFillEntries(indices);
            for (int i = 0; i < activeGroupCount; i++) {
                addGroupEntries(activeGroups[i]);
            }
            rowBuffer.sortByColumn();
            isRowResolved = true;
        }
        return rowBuffer;
    }

    private void addFillEntries(int[] indices) {
        boolean isCopyFill = fillEntryCount > 0 && ruleList.getColumn(fillRule) == WildcardRules.COPY_FILL;
        for (int i = 0; i < fillEntryCount; i++) {
            int column = isCopyFill
                    ? getCopiedRow().getColumn(i)
                    : diagonalDimension == NONE ? i : indices[diagonalDimension];
            if (!isOverridden(column, fillRule, NONE)) {
                rowBuffer.addEntry(column, isCopyFill ? getCopiedRow().getValue(i) : ruleList.getValue(fillRule));
            }
        }
    }

    private void addGroupEntries(int group) {
        int lastOverridingRule = entries.getLastZeroRule(group);
        for (int i = 0; i < activeGroupCount; i++) {
            lastOverridingRule = activeGroups[i] == group
                    ? lastOverridingRule
                    : Math.max(lastOverridingRule, entries.getLastRule(activeGroups[i]));
        }
        for (int entry = entries.getStartIndex(group), end = entries.getZeroStartIndex(group); entry < end; entry++) {
            int rule = entries.getRule(entry);
            int column = entries.getColumn(entry);
            if (rule > fillRule && (rule > lastOverridingRule || !isOverridden(column, rule, group))) {
                rowBuffer.addEntry(column, ruleList.getValue(rule));
            }
        }
    }

    /**
     * Returns whether a rule later than {@code rule} sets {@code column}. Within {@code ruleGroup}, only a zero entry
     * can.
     */
    private boolean isOverridden(int column, int rule, int ruleGroup) {
        for (int i = 0; i < activeGroupCount; i++) {
            int group = activeGroups[i];
            if (entries.getLastRule(group) > rule
                    && (entries.findZeroRule(group, column) > rule
                            || (group != ruleGroup && entries.findNonZeroRule(group, column) > rule))) {
                return true;
            }
        }
        return false;
    }
}

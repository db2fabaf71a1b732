package dev.goldfish.core.formats.table;

import java.util.Arrays;

/**
 * The effective rules of each rule group: its last fill rule and the later single-column rules, called entries.
 *
 * <p>A group has two segments of entries, non-zero and zero. A zero entry can only override another value, so rows with
 * nothing to override skip that segment. Each segment is sorted by column and retains the last rule for each column.
 */
final class RuleGroupEntries {
    static final int NONE = -1;

    private final int[] lastFillRules;
    private final int[] lastRules;
    private final int[] lastZeroRules;
    /**
     * The start index of each segment. Group {@code g} has the non-zero segment {@code 2g} and the zero segment
     * {@code 2g + 1}.
     */
    private final int[] segmentStarts;
    /**
     * The column in the high half and the rule index in the low half, so that entries sort by column and then by rule.
     */
    private final long[] entries;

    RuleGroupEntries(PagedRuleList rules, int groupCount) {
        lastFillRules = new int[groupCount];
        lastRules = new int[groupCount];
        lastZeroRules = new int[groupCount];
        segmentStarts = new int[2 * groupCount + 1];
        Arrays.fill(lastFillRules, NONE);
        Arrays.fill(lastZeroRules, NONE);
        entries = new long[countEntries(rules)];
        distributeEntries(rules);
        sortAndDeduplicate();
    }

    /**
     * Returns the total entry count and stores each segment's end in {@link #segmentStarts}, for {@link #distributeEntries}
     * to decrement to its start (counting sort).
     */
    private int countEntries(PagedRuleList rules) {
        for (int rule = 0; rule < rules.size(); rule++) {
            int group = rules.getGroup(rule);
            lastRules[group] = rule;
            if (rules.getColumn(rule) < 0) {
                lastFillRules[group] = rule;
                segmentStarts[2 * group] = 0;
                segmentStarts[2 * group + 1] = 0;
            } else if (rules.getValue(rule) == 0) {
                lastZeroRules[group] = rule;
                segmentStarts[2 * group + 1]++;
            } else {
                segmentStarts[2 * group]++;
            }
        }
        int entryCount = 0;
        for (int segment = 0; segment < segmentStarts.length; segment++) {
            entryCount += segmentStarts[segment];
            segmentStarts[segment] = entryCount;
        }
        return entryCount;
    }

    private void distributeEntries(PagedRuleList rules) {
        for (int rule = rules.size() - 1; rule >= 0; rule--) {
            int group = rules.getGroup(rule);
            if (rule > lastFillRules[group]) {
                entries[--segmentStarts[getSegment(group, rules.getValue(rule))]] =
                        (long) rules.getColumn(rule) << Integer.SIZE | rule;
            }
        }
    }

    private static int getSegment(int group, double value) {
        return value == 0 ? 2 * group + 1 : 2 * group;
    }

    private void sortAndDeduplicate() {
        int retainedCount = 0;
        for (int segment = 0; segment + 1 < segmentStarts.length; segment++) {
            int start = segmentStarts[segment];
            int end = segmentStarts[segment + 1];
            segmentStarts[segment] = retainedCount;
            boolean isSorted = isStrictlyIncreasing(start, end);
            if (isSorted && retainedCount == start) {
                retainedCount = end;
                continue;
            }
            if (!isSorted) {
                Arrays.sort(entries, start, end);
            }
            for (int entry = start; entry < end; entry++) {
                if (entry + 1 == end || getColumn(entry + 1) != getColumn(entry)) {
                    entries[retainedCount++] = entries[entry];
                }
            }
        }
        segmentStarts[segmentStarts.length - 1] = retainedCount;
    }

    /** Detects the common case, in which a file lists each column of a row once and in order. */
    private boolean isStrictlyIncreasing(int start, int end) {
        for (int entry = start + 1; entry < end; entry++) {
            if (getColumn(entry) <= getColumn(entry - 1)) {
                return false;
            }
        }
        return true;
    }

    int size() {
        return segmentStarts[segmentStarts.length - 1];
    }

    /** Returns the last fill rule of {@code group}, or {@link #NONE} if it has none or is itself {@link #NONE}. */
    int getLastFillRule(int group) {
        return group == NONE ? NONE : lastFillRules[group];
    }

    /** Returns the last rule of {@code group}, or {@link #NONE} if {@code group} is {@link #NONE}. */
    int getLastRule(int group) {
        return group == NONE ? NONE : lastRules[group];
    }

    /** Returns the last rule of {@code group} that sets a single column to 0, or {@link #NONE}. */
    int getLastZeroRule(int group) {
        return lastZeroRules[group];
    }

    int getStartIndex(int group) {
        return segmentStarts[2 * group];
    }

    int getZeroStartIndex(int group) {
        return segmentStarts[2 * group + 1];
    }

    int getEndIndex(int group) {
        return segmentStarts[2 * group + 2];
    }

    boolean hasZeros(int group) {
        return getZeroStartIndex(group) < getEndIndex(group);
    }

    int getColumn(int entry) {
        return (int) (entries[entry] >>> Integer.SIZE);
    }

    int getRule(int entry) {
        return (int) entries[entry];
    }

    /** Returns the last single-column rule of {@code group} for {@code column}, or {@link #NONE}. */
    int findRule(int group, int column) {
        return Math.max(findNonZeroRule(group, column), findZeroRule(group, column));
    }

    int findNonZeroRule(int group, int column) {
        return searchSegment(getStartIndex(group), getZeroStartIndex(group), column);
    }

    int findZeroRule(int group, int column) {
        return searchSegment(getZeroStartIndex(group), getEndIndex(group), column);
    }

    private int searchSegment(int start, int end, int column) {
        int low = start;
        for (int high = end; low < high; ) {
            int middle = (low + high) >>> 1;
            int middleColumn = getColumn(middle);
            if (middleColumn == column) {
                return getRule(middle);
            }
            if (middleColumn < column) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return NONE;
    }
}

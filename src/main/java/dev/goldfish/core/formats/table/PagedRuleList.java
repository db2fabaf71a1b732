package dev.goldfish.core.formats.table;

import java.util.Arrays;

/**
 * Stores the group, column and value of each rule of a {@link WildcardRules}. It grows by pages, so rules are never
 * copied.
 */
final class PagedRuleList {
    private static final int PAGE_BITS = 7;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;

    /** Two longs per rule: the column (high half) and the group (low half), then the bits of the value. */
    private long[][] pages = new long[1][];

    private long[] lastPage = {};
    private int size;

    void addRule(int group, int column, double value) {
        int offset = getPageOffset(size);
        if (offset == 0) {
            addPage(size >> PAGE_BITS);
        }
        size++;
        lastPage[offset] = (long) column << Integer.SIZE | group;
        lastPage[offset + 1] = Double.doubleToRawLongBits(value);
    }

    private void addPage(int pageIndex) {
        if (pageIndex == pages.length) {
            pages = Arrays.copyOf(pages, 2 * pageIndex);
        }
        lastPage = new long[2 * PAGE_SIZE];
        pages[pageIndex] = lastPage;
    }

    int size() {
        return size;
    }

    int getGroup(int rule) {
        return (int) pages[rule >> PAGE_BITS][getPageOffset(rule)];
    }

    /** Returns the rule's column or, for a fill rule, a negative code of the fill type (see {@link WildcardRules}). */
    int getColumn(int rule) {
        return (int) (pages[rule >> PAGE_BITS][getPageOffset(rule)] >> Integer.SIZE);
    }

    double getValue(int rule) {
        return Double.longBitsToDouble(pages[rule >> PAGE_BITS][getPageOffset(rule) + 1]);
    }

    private static int getPageOffset(int rule) {
        return 2 * (rule & (PAGE_SIZE - 1));
    }
}

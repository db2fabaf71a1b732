package dev.goldfish.core.formats.json;

import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WildcardRules;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How reward entries that match the same transition are combined, as set by the {@code combine} field. Both summing
 * and overriding are common conventions, so the default rejects an overlap.
 */
enum OverlapMode {
    REJECT,
    SUM,
    LAST;

    /** Returns the rule sets whose sum is the reward function. */
    List<WildcardRules> toRewardRules(JsonTable table, List<TableDimension> dimensions, ParseBudget budget) {
        if (this == LAST || !(table instanceof EntryListTable entries)) {
            return List.of(table.toRules(dimensions, budget));
        }
        int[] masks = IntStream.range(0, entries.size())
                .map(entries::getDimensionMask)
                .distinct()
                .toArray();
        if (this == SUM) {
            return IntStream.of(masks)
                    .mapToObj(mask -> sumEntries(entries, mask, dimensions, budget))
                    .toList();
        }
        WildcardRules rules = entries.toRules(dimensions, budget);
        for (int i = 0; i < masks.length; i++) {
            for (int j = i; j < masks.length; j++) {
                rejectOverlap(entries, masks[i], masks[j]);
            }
        }
        return List.of(rules);
    }

    /** Entries with one dimension mask overlap only if their indices are equal, so one rule set can hold their sum. */
    private static WildcardRules sumEntries(
            EntryListTable entries, int mask, List<TableDimension> dimensions, ParseBudget budget) {
        WildcardRules rules = entries.createEmptyRules(dimensions, budget);
        int[] sorted = sortEntries(entries, mask, mask);
        int[] indices = new int[dimensions.size()];
        double sum = 0;
        for (int i = 0; i < sorted.length; i++) {
            boolean isDuplicate = i > 0 && entries.compareEntries(sorted[i - 1], sorted[i], mask) == 0;
            sum = (isDuplicate ? sum : 0) + entries.getValue(sorted[i]);
            rules.putValue(entries.resolveIndices(sorted[i], dimensions, indices), sum, sorted[i]);
        }
        return rules;
    }

    /**
     * Two entries overlap if they are equal in every dimension that both specify. If any pair overlaps, an overlapping
     * pair is adjacent after sorting by those dimensions.
     */
    private static void rejectOverlap(EntryListTable entries, int mask, int otherMask) {
        int[] sorted = sortEntries(entries, mask, otherMask);
        for (int i = 1; i < sorted.length; i++) {
            int first = sorted[i - 1];
            int second = sorted[i];
            if (entries.compareEntries(first, second, mask & otherMask) == 0
                    && (mask == otherMask || entries.getDimensionMask(first) != entries.getDimensionMask(second))) {
                throw InvalidInputException.ofContent(
                        ("%s and %s overlap. Set \"combine\": \"sum\" to add their values, or"
                                        + " \"combine\": \"last\" to use the later entry.")
                                .formatted(entries.getJsonPath(first), entries.getJsonPath(second)));
            }
        }
    }

    /** Returns the entries that have either mask, stably sorted by the dimensions common to both masks. */
    private static int[] sortEntries(EntryListTable entries, int mask, int otherMask) {
        int[] selected = IntStream.range(0, entries.size())
                .filter(entry ->
                        entries.getDimensionMask(entry) == mask || entries.getDimensionMask(entry) == otherMask)
                .toArray();
        return IndirectSort.mergesort(
                selected, (entry, otherEntry) -> entries.compareEntries(entry, otherEntry, mask & otherMask));
    }
}

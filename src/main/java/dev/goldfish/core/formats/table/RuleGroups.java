package dev.goldfish.core.formats.table;

import static dev.goldfish.core.formats.table.RuleGroupEntries.NONE;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.goldfish.core.pomdp.HeapAccount;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Maps the group keys of a {@link WildcardRules} to consecutive group indices. Low keys are dense and accessed in
 * order, so they are stored in a paged array; in a large hash table each would cost a cache miss. Other keys are
 * hashed.
 */
final class RuleGroups {
    private static final int PAGE_BITS = 8;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;
    private static final long MAX_PAGED_KEY_COUNT = 1 << 26;
    private static final int BYTES_PER_GROUP = 16;
    private static final int BYTES_PER_HASHED_KEY = 40;

    private final long pagedKeyCount;
    private final HeapAccount heap;
    private final LongIntHashMap groupByHashedKey = new LongIntHashMap();
    private int[] @Nullable [] pages = new int[0][];
    private int size;

    RuleGroups(long denseKeyCount, HeapAccount heap) {
        this.pagedKeyCount = Math.min(denseKeyCount, MAX_PAGED_KEY_COUNT);
        this.heap = heap;
    }

    int size() {
        return size;
    }

    /** Returns the group with {@code key}, or {@link RuleGroupEntries#NONE}. */
    int findGroup(long key) {
        if (key >= pagedKeyCount) {
            return groupByHashedKey.getOrDefault(key, NONE);
        }
        int pageIndex = (int) key >> PAGE_BITS;
        int[] page = pageIndex < pages.length ? pages[pageIndex] : null;
        return page == null ? NONE : page[(int) key & (PAGE_SIZE - 1)];
    }

    /** Assigns the next group index to the new {@code key} and returns it. */
    int addGroup(long key) {
        heap.reserveBytes(BYTES_PER_GROUP + (key >= pagedKeyCount ? BYTES_PER_HASHED_KEY : 0));
        if (key >= pagedKeyCount) {
            groupByHashedKey.put(key, size);
        } else {
            getOrCreatePage((int) key >> PAGE_BITS)[(int) key & (PAGE_SIZE - 1)] = size;
        }
        return size++;
    }

    private int[] getOrCreatePage(int pageIndex) {
        if (pageIndex >= pages.length) {
            int pageCount = (int) Math.min(2L * pageIndex, pagedKeyCount / PAGE_SIZE) + 1;
            heap.reserveBytes((double) Long.BYTES * (pageCount - pages.length));
            pages = Arrays.copyOf(pages, pageCount);
        }
        int[] page = pages[pageIndex];
        if (page == null) {
            heap.reserveBytes(PAGE_SIZE * Integer.BYTES);
            page = new int[PAGE_SIZE];
            Arrays.fill(page, NONE);
            pages[pageIndex] = page;
        }
        return page;
    }
}

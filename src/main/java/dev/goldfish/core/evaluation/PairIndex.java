package dev.goldfish.core.evaluation;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;

/** Assigns consecutive indices from 1 to (memory state, item) pairs. Index 0 is reserved for the initial state. */
final class PairIndex {
    /** Memory states beyond this count use a hash map, because with many memory states most pairs never occur. */
    private static final int MAX_DENSE_MEMORY_STATE_COUNT = 4;

    private final int itemCount;
    private final int[] denseIndices;
    private final LongIntHashMap sparseIndices = new LongIntHashMap();
    private final IntArrayList memoryStates = IntArrayList.from(0);
    private final IntArrayList items = IntArrayList.from(0);

    PairIndex(int memoryStateCount, int itemCount) {
        this.itemCount = itemCount;
        denseIndices = new int[Math.min(memoryStateCount, MAX_DENSE_MEMORY_STATE_COUNT) * itemCount];
    }

    int getOrAddIndex(int memoryState, int item) {
        long key = (long) memoryState * itemCount + item;
        int index = key < denseIndices.length ? denseIndices[(int) key] : sparseIndices.get(key);
        if (index == 0) {
            index = size();
            memoryStates.add(memoryState);
            items.add(item);
            if (key < denseIndices.length) {
                denseIndices[(int) key] = index;
            } else {
                sparseIndices.put(key, index);
            }
        }
        return index;
    }

    int size() {
        return items.size();
    }

    int getMemoryState(int index) {
        return memoryStates.get(index);
    }

    int getItem(int index) {
        return items.get(index);
    }
}

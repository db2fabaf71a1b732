package dev.goldfish.core.formats.text;

import static dev.goldfish.core.formats.text.TokenBounds.isWordCharacter;

import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.pomdp.IndexParser;
import dev.goldfish.core.pomdp.NameIndex;

/**
 * Finds the end of a word and, in the same pass, resolves it to an item: a name, an index or {@code *}. Names are
 * looked up by their {@link NameKeys} key in a linear-probing hash table, which avoids allocating a string per word.
 */
final class ItemScanner {
    static final int UNKNOWN = Integer.MIN_VALUE;

    private static final long FIBONACCI_HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final int MAX_BUCKET_COUNT = 1 << 18;
    /** A name that is not within this many slots of its bucket is looked up in the {@link NameIndex} instead. */
    private static final int MAX_PROBE_COUNT = 8;

    private final NameIndex names;
    private final int itemCount;
    private final int hashShift;
    private final long[] slotKeys;
    private final int[] slotItemIndices;
    private int itemIndex;

    ItemScanner(NameIndex names) {
        this.names = names;
        this.itemCount = names.size();
        int hashedNameCount = names.isNumbered() ? 0 : Math.min(MAX_BUCKET_COUNT, itemCount);
        int bucketCount = Math.min(MAX_BUCKET_COUNT, 8 * Integer.highestOneBit(hashedNameCount + 1));
        hashShift = Long.numberOfLeadingZeros(bucketCount - 1);
        slotKeys = new long[bucketCount + MAX_PROBE_COUNT];
        slotItemIndices = new int[slotKeys.length];
        for (int i = 0; i < hashedNameCount; i++) {
            insertName(names.get(i), i);
        }
        // Inserted last, so that no name overwrites its slot.
        insertName("*", WildcardRules.WILDCARD);
    }

    private void insertName(String name, int index) {
        long key = NameKeys.computeKey(name);
        int slot = findSlot(key);
        slotKeys[slot] = key;
        slotItemIndices[slot] = index;
    }

    /** Scans the possibly empty word at {@code start} and returns its end offset. */
    int scanItem(char[] text, int start) {
        return IndexParser.isDigit(text[start]) ? scanIndex(text, start) : scanName(text, start);
    }

    private int scanIndex(char[] text, int start) {
        long scanResult = IndexParser.scanDigits(text, start, itemCount);
        int index = IndexParser.getValue(scanResult);
        int end = IndexParser.getEndOffset(scanResult);
        itemIndex = index < itemCount ? index : UNKNOWN;
        return isWordCharacter(text[end]) ? scanName(text, start) : end;
    }

    private int scanName(char[] text, int start) {
        int end = start;
        long partialKey = NameKeys.INITIAL_KEY;
        int characterBits = 0;
        for (char c = text[end]; isWordCharacter(c); c = text[++end]) {
            partialKey = NameKeys.appendCharacter(partialKey, c);
            characterBits |= c;
        }
        long key = NameKeys.finalizeKey(partialKey, end - start, characterBits);
        int slot = findSlot(key);
        itemIndex = slotKeys[slot] == key
                        && (key > 0 || TokenBounds.matchesWordAt(text, start, names.get(slotItemIndices[slot])))
                ? slotItemIndices[slot]
                : findByName(new String(text, start, end - start));
        return end;
    }

    private int findByName(String name) {
        int index = names.findIndex(name);
        return index < 0 ? UNKNOWN : index;
    }

    /** Returns the result of the last scan: an index, {@link WildcardRules#WILDCARD} or {@link #UNKNOWN}. */
    int getItemIndex() {
        return itemIndex;
    }

    private int findSlot(long key) {
        int slot = (int) ((key * FIBONACCI_HASH_MULTIPLIER) >>> hashShift);
        if (slotKeys[slot] != key) {
            for (int lastSlot = slot + MAX_PROBE_COUNT - 1;
                    slotKeys[slot] != key && slotKeys[slot] != 0 && slot != lastSlot; ) {
                slot++;
            }
        }
        return slot;
    }
}

package dev.goldfish.core.random;

/**
 * Walker's alias method with the O(n) construction of Vose (1991), for many distributions in one flat array, which
 * library samplers do not support.
 *
 * <p>A distribution of n outcomes has n slots and an outcome list, in which the two outcomes of a slot are adjacent. A
 * slot stores its first list index and its threshold as one 32.32 fixed-point number. Adding a uniform fraction carries
 * into the second list index with the alias probability, so sampling takes one load and no branch.
 */
public final class AliasMethod {
    private static final double FIXED_POINT_ONE = 0x1p32;

    private double[] scaledProbabilities = new double[0];

    /** Vose's two worklists: small outcomes from the front, large outcomes from the back. */
    private int[] worklist = new int[0];

    private int[] outcomeList = new int[0];
    private int outcomeListLength;

    /** A slot that appends two list elements is followed by one that appends at most one. */
    public static int getMaxOutcomeListLength(int outcomeCount) {
        return (3 * outcomeCount - 1) / 2;
    }

    /** Packs a distribution's slot range into a handle for {@link #sampleListIndex}. */
    public static long encodeHandle(int firstSlot, int outcomeCount) {
        return ((long) (firstSlot + outcomeCount) << 32) - outcomeCount;
    }

    public static int getOutcomeCount(long handle) {
        return -(int) handle;
    }

    public static int getFirstSlot(long handle) {
        return (int) ((handle + getOutcomeCount(handle)) >>> 32) - getOutcomeCount(handle);
    }

    /** Samples an index into the outcome list. */
    public static int sampleListIndex(long[] slots, long handle, int randomBits) {
        return findListIndex(slots, handle + Integer.toUnsignedLong(randomBits) * (int) handle);
    }

    /** The upper 32 bits of {@code position} are a slot index, and the lower 32 bits a fraction of that slot. */
    static int findListIndex(long[] slots, long position) {
        return (int) ((slots[(int) (position >>> 32)] + position) >>> 32);
    }

    /**
     * Writes the slots of the distribution at {@code offset}, with list indices counted from {@code firstListIndex}.
     *
     * @return the length of the outcome list
     */
    public int buildSlots(
            double[] probabilities, int offset, int outcomeCount, long[] slots, int firstSlot, int firstListIndex) {
        ensureCapacity(outcomeCount);
        int smallEnd = 0;
        int largeStart = outcomeCount;
        for (int outcome = 0; outcome < outcomeCount; outcome++) {
            scaledProbabilities[outcome] = probabilities[offset + outcome] * outcomeCount;
            worklist[scaledProbabilities[outcome] < 1 ? smallEnd++ : --largeStart] = outcome;
        }
        outcomeListLength = 0;
        for (int slot = firstSlot; slot < firstSlot + outcomeCount; slot++) {
            long position;
            if (smallEnd == 0 || largeStart == outcomeCount) {
                // The remaining outcomes have a scaled probability of 1, up to rounding.
                position = appendOutcome(largeStart < outcomeCount ? worklist[largeStart++] : worklist[--smallEnd]);
            } else {
                int outcome = worklist[--smallEnd];
                int alias = worklist[largeStart];
                position = appendOutcomePair(outcome, alias);
                scaledProbabilities[alias] -= 1 - scaledProbabilities[outcome];
                if (scaledProbabilities[alias] < 1) {
                    worklist[smallEnd++] = worklist[largeStart++];
                }
            }
            slots[slot] = ((long) (firstListIndex - slot) << 32) + position;
        }
        return outcomeListLength;
    }

    /** Returns an element of the outcome list of the last {@link #buildSlots} call. */
    public int getOutcome(int listIndex) {
        return outcomeList[listIndex];
    }

    private long appendOutcome(int outcome) {
        if (!isLastOutcome(outcome)) {
            outcomeList[outcomeListLength++] = outcome;
        }
        return (long) (outcomeListLength - 1) << 32;
    }

    private long appendOutcomePair(int small, int large) {
        boolean isSmallSecond = isLastOutcome(large);
        long position = appendOutcome(isSmallSecond ? large : small);
        outcomeList[outcomeListLength++] = isSmallSecond ? small : large;
        double secondProbability = isSmallSecond ? scaledProbabilities[small] : 1 - scaledProbabilities[small];
        return position + (long) (FIXED_POINT_ONE * secondProbability + 0.5);
    }

    private boolean isLastOutcome(int outcome) {
        return outcomeListLength > 0 && outcomeList[outcomeListLength - 1] == outcome;
    }

    private void ensureCapacity(int outcomeCount) {
        if (scaledProbabilities.length < outcomeCount) {
            scaledProbabilities = new double[outcomeCount];
            worklist = new int[outcomeCount];
            outcomeList = new int[getMaxOutcomeListLength(outcomeCount)];
        }
    }
}

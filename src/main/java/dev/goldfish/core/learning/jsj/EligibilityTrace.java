package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.learning.jsj.JsjTuning.AdvantageTuning;
import java.util.Arrays;

/** The sparse eligibility trace of one environment: the policy entries that receive credit from later batches. */
final class EligibilityTrace implements Checkpointable {
    private static final AdvantageTuning TUNING = JsjTuning.DEFAULT.advantage();
    private static final int INITIAL_CAPACITY = 8;

    int[] entryIndices = new int[INITIAL_CAPACITY];
    double[] eligibilities = new double[INITIAL_CAPACITY];
    int size;

    /** The last entry of the environment's previous batch, whose V was the bootstrap value. */
    int bootstrapEntryIndex;

    /** While a batch is processed, the number of elements from earlier batches; otherwise −1. */
    int previousSize = -1;

    /** While a batch is processed, the decay of eligibility from its last step to its first. */
    double batchDecay;

    void addEntry(int entryIndex, double eligibility) {
        if (size == entryIndices.length) {
            setCapacity(2 * size);
        }
        entryIndices[size] = entryIndex;
        eligibilities[size++] = eligibility;
    }

    /**
     * Multiplies the elements from earlier batches by {@code batchDecay}. If any can remain, elements with the same
     * entry index are merged, which bounds the size by the policy's entry count plus the batch size.
     *
     * @param slotsByEntry scratch array indexed by entry, which is all zeros before and after the call
     */
    void applyDecay(int[] slotsByEntry) {
        if (batchDecay == 0 || previousSize == 0) {
            System.arraycopy(entryIndices, previousSize, entryIndices, 0, size - previousSize);
            System.arraycopy(eligibilities, previousSize, eligibilities, 0, size - previousSize);
            size -= previousSize;
            return;
        }
        int retainedCount = 0;
        for (int i = 0; i < size; i++) {
            int entryIndex = entryIndices[i];
            double eligibility = i < previousSize ? eligibilities[i] * batchDecay : eligibilities[i];
            if (slotsByEntry[entryIndex] > 0) {
                eligibilities[slotsByEntry[entryIndex] - 1] += eligibility;
            } else if (eligibility >= TUNING.minEligibility() || i >= previousSize) {
                entryIndices[retainedCount] = entryIndex;
                eligibilities[retainedCount++] = eligibility;
                slotsByEntry[entryIndex] = retainedCount;
            }
        }
        size = retainedCount;
        for (int i = 0; i < size; i++) {
            slotsByEntry[entryIndices[i]] = 0;
        }
    }

    private void setCapacity(int capacity) {
        entryIndices = Arrays.copyOf(entryIndices, capacity);
        eligibilities = Arrays.copyOf(eligibilities, capacity);
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        size = codec.serialize(size);
        bootstrapEntryIndex = codec.serialize(bootstrapEntryIndex);
        if (size > entryIndices.length) {
            setCapacity(size);
        }
        for (int i = 0; i < size; i++) {
            entryIndices[i] = codec.serialize(entryIndices[i]);
            eligibilities[i] = codec.serialize(eligibilities[i]);
        }
    }
}

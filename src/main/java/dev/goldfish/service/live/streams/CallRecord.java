package dev.goldfish.service.live.streams;

import dev.goldfish.core.checkpoint.CheckpointCodec;

/**
 * The idempotency record of a call: the data needed to detect a retry and to return the same response.
 *
 * @param entryIndex the policy entry (agent state and joint action) that was sampled, or {@link #NO_ENTRY_INDEX}
 */
public record CallRecord(long sequence, long fingerprint, int entryIndex, double probability, long policyVersion) {
    public static final int NO_ENTRY_INDEX = -1;

    /** The last call of a stream that has had no calls. */
    static final CallRecord NONE = new CallRecord(-1, 0, NO_ENTRY_INDEX, 0, 0);

    CallRecord serialize(CheckpointCodec codec) {
        return new CallRecord(
                codec.serialize(sequence),
                codec.serialize(fingerprint),
                codec.serialize(entryIndex),
                codec.serialize(probability),
                codec.serialize(policyVersion));
    }
}

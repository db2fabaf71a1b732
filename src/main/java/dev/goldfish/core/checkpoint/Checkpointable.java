package dev.goldfish.core.checkpoint;

/** Mutable state that can be saved, and restored into an identically constructed object to continue bit for bit. */
public interface Checkpointable {
    /** Passes every mutable field to {@code codec}, which writes or reads it. The call order is the stored format. */
    void serialize(CheckpointCodec codec);

    default byte[] saveCheckpoint() {
        return CheckpointCodec.encode(this);
    }

    default void restoreCheckpoint(byte[] checkpoint) {
        CheckpointCodec.decode(this, checkpoint);
    }
}

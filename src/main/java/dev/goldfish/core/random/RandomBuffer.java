package dev.goldfish.core.random;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import java.util.stream.LongStream;

/**
 * A buffered SplitMix64 generator (Steele, Lea and Flood, 2014). Output n is a hash of n, so the JIT compiler vectorizes
 * the refillBuffer loop, which is several times faster than the library's generator of the same sequence.
 */
public final class RandomBuffer implements Checkpointable {
    private static final int BUFFER_SIZE = 512;
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;
    private static final long[] OFFSETS =
            LongStream.rangeClosed(1, BUFFER_SIZE).map(n -> n * GOLDEN_GAMMA).toArray();

    private final long[] buffer = new long[BUFFER_SIZE];
    private long counter;
    private int position;

    public RandomBuffer(long seed) {
        counter = seed;
        refillBuffer();
    }

    /** Returns the backing array, which {@link #consumeValues} indexes. */
    public long[] getBuffer() {
        return buffer;
    }

    /** Consumes {@code count} contiguous values and returns the index of the first. */
    public int consumeValues(int count) {
        if (position + count > BUFFER_SIZE) {
            counter += OFFSETS[BUFFER_SIZE - 1];
            position = 0;
            refillBuffer();
        }
        position += count;
        return position - count;
    }

    public void fillArray(long[] destination) {
        System.arraycopy(buffer, consumeValues(destination.length), destination, 0, destination.length);
    }

    public long nextLong() {
        return buffer[consumeValues(1)];
    }

    private void refillBuffer() {
        long base = counter;
        for (int i = 0; i < BUFFER_SIZE; i++) {
            long z = base + OFFSETS[i];
            z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
            z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
            buffer[i] = z ^ (z >>> 31);
        }
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        counter = codec.serialize(counter);
        position = codec.serialize(position);
        refillBuffer();
    }
}

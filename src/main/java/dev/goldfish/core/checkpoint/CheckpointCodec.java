package dev.goldfish.core.checkpoint;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.commons.rng.RestorableUniformRandomProvider;
import org.apache.commons.rng.core.RandomProviderDefaultState;

/**
 * A symmetric binary codec: the same calls write fields or read them, as in {@code steps = codec.serialize(steps)}. The
 * format is positional. Arrays are restored in slice; use {@code serializeResizable} if the length varies. A layout
 * mismatch throws before a value is misread as a length.
 */
public final class CheckpointCodec {
    /** A larger checkpoint is measured first and then encoded again, because growing its buffer would triple the heap usage. */
    private static final int MAX_GROWING_BUFFER_BYTES = 1 << 21;

    private final boolean restoring;
    private ByteBuffer buffer;
    private int discardedByteCount;

    private CheckpointCodec(boolean restoring, ByteBuffer buffer) {
        this.restoring = restoring;
        this.buffer = buffer;
    }

    static byte[] encode(Checkpointable state) {
        return encode(state, 4096);
    }

    @SuppressWarnings("ByteBufferBackingArray") // Every buffer of an encoder comes from ByteBuffer.allocate.
    private static byte[] encode(Checkpointable state, int initialCapacity) {
        CheckpointCodec codec = new CheckpointCodec(false, ByteBuffer.allocate(initialCapacity));
        state.serialize(codec);
        ByteBuffer buffer = codec.buffer;
        if (codec.discardedByteCount > 0) {
            return encode(state, Math.addExact(codec.discardedByteCount, buffer.position()));
        }
        return buffer.hasRemaining() ? Arrays.copyOf(buffer.array(), buffer.position()) : buffer.array();
    }

    static void decode(Checkpointable state, byte[] checkpoint) {
        CheckpointCodec codec = new CheckpointCodec(true, ByteBuffer.wrap(checkpoint));
        state.serialize(codec);
        if (codec.buffer.hasRemaining()) {
            throw new IllegalArgumentException(
                    "Checkpoint has %d trailing bytes; expected 0.".formatted(codec.buffer.remaining()));
        }
    }

    public boolean isRestoring() {
        return restoring;
    }

    public long serialize(long value) {
        ByteBuffer slice = nextSlice(Long.BYTES);
        return restoring ? slice.getLong() : slice.putLong(0, value).getLong();
    }

    public int serialize(int value) {
        return Math.toIntExact(serialize((long) value));
    }

    public boolean serialize(boolean value) {
        return serialize(value ? 1 : 0) == 1;
    }

    public double serialize(double value) {
        return Double.longBitsToDouble(serialize(Double.doubleToRawLongBits(value)));
    }

    public String serialize(String text) {
        return new String(serializeResizable(text.getBytes(StandardCharsets.UTF_8)), StandardCharsets.UTF_8);
    }

    /** Restores into a new array, because {@code values} may be shared or have another length. */
    public byte[] serializeResizable(byte[] values) {
        int length = serialize(values.length);
        byte[] array = restoring ? new byte[length] : values;
        serialize(array);
        return array;
    }

    public double[] serializeResizable(double[] values) {
        int length = serialize(values.length);
        double[] array = restoring ? new double[length] : values;
        serialize(array);
        return array;
    }

    public void serialize(byte[] values) {
        ByteBuffer slice = nextSlice(values.length);
        if (restoring) {
            slice.get(values);
        } else {
            slice.put(values);
        }
    }

    public void serialize(int[] values) {
        var slice = nextArraySlice(values.length, Integer.BYTES).asIntBuffer();
        if (restoring) {
            slice.get(values);
        } else {
            slice.put(values);
        }
    }

    public void serialize(long[] values) {
        var slice = nextArraySlice(values.length, Long.BYTES).asLongBuffer();
        if (restoring) {
            slice.get(values);
        } else {
            slice.put(values);
        }
    }

    public void serialize(double[] values) {
        var slice = nextArraySlice(values.length, Double.BYTES).asDoubleBuffer();
        if (restoring) {
            slice.get(values);
        } else {
            slice.put(values);
        }
    }

    public void serialize(RestorableUniformRandomProvider random) {
        byte[] state = ((RandomProviderDefaultState) random.saveState()).getState();
        serialize(state);
        if (restoring) {
            random.restoreState(new RandomProviderDefaultState(state));
        }
    }

    private ByteBuffer nextArraySlice(int length, int elementBytes) {
        int storedLength = serialize(length);
        if (storedLength != length) {
            throw new IllegalArgumentException(
                    "Checkpoint array length is %d; expected %d.".formatted(storedLength, length));
        }
        return nextSlice(length * elementBytes);
    }

    private ByteBuffer nextSlice(int length) {
        if (!restoring && buffer.remaining() < length) {
            if (discardedByteCount == 0 && buffer.position() < MAX_GROWING_BUFFER_BYTES) {
                buffer = ByteBuffer.allocate(buffer.capacity() / 2 * 3 + length).put(buffer.flip());
            } else {
                discardedByteCount = Math.addExact(discardedByteCount, buffer.position());
                buffer = buffer.capacity() < length ? ByteBuffer.allocate(length) : buffer.clear();
            }
        }
        ByteBuffer slice = buffer.slice(buffer.position(), length);
        buffer.position(buffer.position() + length);
        return slice;
    }
}

package dev.goldfish.core.checkpoint;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A checkpoint with a different field layout must be rejected instead of misread. */
class CheckpointCodecTest {
    @Test
    void rejectsDoubleReadAsInt() {
        Checkpointable writer = codec -> codec.serialize(Math.PI);
        Checkpointable reader = codec -> codec.serialize(0);

        assertThatRuntimeException().isThrownBy(() -> reader.restoreCheckpoint(writer.saveCheckpoint()));
    }

    @Test
    void rejectsDifferentArrayLengthsWithSameTotal() {
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        createArrays(2, 4).restoreCheckpoint(createArrays(4, 2).saveCheckpoint()));
    }

    @Test
    void restoresCheckpointThatExceedsGrowingBuffer() {
        double[][] expected = new Random(1)
                .ints(12, 1, 200_000)
                .mapToObj(length -> new Random(length).doubles(length).toArray())
                .toArray(double[][]::new);
        double[][] actual =
                Stream.of(expected).map(array -> new double[array.length]).toArray(double[][]::new);
        Checkpointable writer = codec -> Stream.of(expected).forEach(codec::serialize);
        Checkpointable reader = codec -> Stream.of(actual).forEach(codec::serialize);

        reader.restoreCheckpoint(writer.saveCheckpoint());

        assertArrayEquals(expected, actual);
    }

    private static Checkpointable createArrays(int firstLength, int secondLength) {
        return codec -> {
            codec.serialize(new double[firstLength]);
            codec.serialize(new long[secondLength]);
        };
    }
}

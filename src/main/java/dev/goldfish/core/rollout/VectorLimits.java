package dev.goldfish.core.rollout;

/** Bounds on the size of a {@link VectorEnvironment}, in forms that the JIT compiler can exploit. */
public final class VectorLimits {
    public static final int MAX_ENVIRONMENT_COUNT = 128;

    private VectorLimits() {}

    /**
     * Returns {@code vector.length} with a compile-time bound. A loop that C2 can prove short needs no safepoint poll,
     * which frees enough registers to run about 1.5 times as fast.
     */
    public static int getBoundedLength(int[] vector) {
        return Math.min(vector.length, MAX_ENVIRONMENT_COUNT);
    }

    /**
     * Returns whether {@code vector} needs a separate loop. C2 compiles a loop for its profiled trip count, and a
     * profile from a single environment would slow every later run by a third.
     */
    public static boolean isShort(int[] vector) {
        return vector.length < 4;
    }

    public static int[] allocateVector(int environmentCount) {
        if (environmentCount > MAX_ENVIRONMENT_COUNT) {
            throw new IllegalArgumentException(
                    "environmentCount is %d; expected at most %d.".formatted(environmentCount, MAX_ENVIRONMENT_COUNT));
        }
        return new int[environmentCount];
    }
}

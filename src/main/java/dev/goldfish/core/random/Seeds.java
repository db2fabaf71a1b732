package dev.goldfish.core.random;

import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.rng.RestorableUniformRandomProvider;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.core.source64.SplitMix64;
import org.jspecify.annotations.Nullable;

/** Generators and derived seeds. A seed produces the same bits on every platform. */
public final class Seeds {
    private Seeds() {}

    public static RestorableUniformRandomProvider createGenerator(long seed) {
        return new SplitMix64(seed);
    }

    /** Returns {@code requestedSeed} or, if it is null, a random seed that every JSON parser reads exactly. */
    public static long resolveSeed(@Nullable Long requestedSeed) {
        return requestedSeed != null
                ? requestedSeed
                : ThreadLocalRandom.current().nextLong(1L << 31);
    }

    /** Returns a statistically independent seed for substream {@code index}. */
    public static long deriveSeed(long seed, long index) {
        return createGenerator(createGenerator(seed).nextLong() + index).nextLong();
    }

    /** The Box-Muller transform with StrictMath; library samplers use Math, which is platform-dependent. */
    public static double sampleGaussian(UniformRandomProvider random) {
        double radius = Math.sqrt(-2 * StrictMath.log(1 - random.nextDouble()));
        return radius * StrictMath.cos(2 * Math.PI * random.nextDouble());
    }
}

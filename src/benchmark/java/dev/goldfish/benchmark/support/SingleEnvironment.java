package dev.goldfish.benchmark.support;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Simulator;
import dev.goldfish.core.random.RandomBuffer;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.VectorEnvironment;

/** Adapts a model's vectorized alias-table simulator to one environment, for learners that process single steps. */
public final class SingleEnvironment {
    private final Simulator simulator;
    private final RandomBuffer randomBuffer;
    private final int[] actionOrObservation = new int[1];
    private final long[] randomBits = new long[1];
    private final double[] reward = new double[1];

    public SingleEnvironment(Model model, long seed) {
        simulator = model.createSimulator(1, Seeds.deriveSeed(seed, 0));
        randomBuffer = new RandomBuffer(Seeds.deriveSeed(seed, 1));
    }

    /** Starts an episode and returns its first input. */
    public int reset() {
        return simulator.reset(0);
    }

    /** Returns the next observation, or {@link VectorEnvironment#TERMINAL}. */
    public int step(int action) {
        actionOrObservation[0] = action;
        randomBits[0] = randomBuffer.nextLong();
        simulator.step(actionOrObservation, randomBits, reward);
        return actionOrObservation[0];
    }

    public double getLastReward() {
        return reward[0];
    }

    /** Returns a uniform random number in [0, 1). */
    public double sampleUniform() {
        return (randomBuffer.nextLong() >>> 11) * 0x1p-53;
    }
}

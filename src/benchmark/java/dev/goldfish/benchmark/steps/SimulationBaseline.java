package dev.goldfish.benchmark.steps;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Simulator;
import dev.goldfish.core.random.RandomBuffer;
import dev.goldfish.core.rollout.VectorEnvironment;
import dev.goldfish.core.rollout.VectorLimits;
import java.util.Arrays;

/**
 * A lower bound on the step cost of any learner: generates the random numbers and samples the transitions under
 * uniformly random actions, without learning.
 */
final class SimulationBaseline {
    private static final int ENVIRONMENT_COUNT = VectorLimits.MAX_ENVIRONMENT_COUNT;

    private SimulationBaseline() {}

    /** Resets the environments round-robin at a learner's truncation rate, {@code 1 - discount} per step. */
    static void simulateSteps(Model model, long stepCount) {
        Simulator simulator = model.createSimulator(ENVIRONMENT_COUNT, 1);
        RandomBuffer randomBuffer = new RandomBuffer(2);
        long[] randomBits = new long[ENVIRONMENT_COUNT];
        int[] actionsOrObservations = new int[ENVIRONMENT_COUNT];
        double[] rewards = new double[ENVIRONMENT_COUNT];
        Arrays.setAll(actionsOrObservations, simulator::reset);
        long resetCount = 0;
        for (long step = 0; step < stepCount; step += ENVIRONMENT_COUNT) {
            randomBuffer.fillArray(randomBits);
            sampleUniformActions(randomBits, model.getSpaces().getActions().size(), actionsOrObservations);
            simulator.step(actionsOrObservations, randomBits, rewards);
            long targetResetCount = (long) ((double) step * (1 - model.getDiscount()));
            for (; resetCount < targetResetCount; resetCount++) {
                simulator.reset((int) (resetCount % ENVIRONMENT_COUNT));
            }
            if (model.hasTerminalState()) {
                resetTerminatedEnvironments(simulator, actionsOrObservations);
            }
        }
    }

    private static void sampleUniformActions(long[] randomBits, int actionCount, int[] actions) {
        for (int i = 0; i < ENVIRONMENT_COUNT; i++) {
            actions[i] = (int) (((randomBits[i] >>> 32) * actionCount) >>> 32);
        }
    }

    private static void resetTerminatedEnvironments(Simulator simulator, int[] observations) {
        for (int i = 0; i < ENVIRONMENT_COUNT; i++) {
            if (observations[i] == VectorEnvironment.TERMINAL) {
                simulator.reset(i);
            }
        }
    }
}

package dev.goldfish.core.rollout;

import dev.goldfish.core.checkpoint.Checkpointable;

/** Independent instances of an environment with hidden state, stepped together in one call. */
public interface VectorEnvironment extends Checkpointable {
    /** Replaces the observation when a step enters a terminal state. The caller must then {@link #reset}. */
    int TERMINAL = -1;

    /** Returns false if no step can terminate an episode, so that callers can skip the check. */
    default boolean canTerminate() {
        return true;
    }

    /** Begins an episode and returns its first input. */
    int reset(int environmentIndex);

    /**
     * Replaces each environment's action with its next observation, and fills {@code rewards}.
     *
     * @param randomBits by environment; the lower 32 bits are unused, so a simple environment needs no generator
     */
    void step(int[] actionsOrObservations, long[] randomBits, double[] rewards);
}

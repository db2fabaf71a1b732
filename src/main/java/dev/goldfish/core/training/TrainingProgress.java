package dev.goldfish.core.training;

import org.jspecify.annotations.Nullable;

/**
 * The progress of a training run.
 *
 * @param steps the number of sampled steps, or of policy evaluations for {@code exact}
 * @param fraction the consumed fraction of the budget
 * @param stepsPerSecond steps per second of running time
 * @param estimate the running estimate of the objective, in the model's objective sense (reward or cost)
 */
public record TrainingProgress(
        long steps,
        double fraction,
        double stepsPerSecond,
        @Nullable Double estimate) {}

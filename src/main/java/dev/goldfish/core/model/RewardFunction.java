package dev.goldfish.core.model;

/**
 * The reward or cost of a step, in the model's objective sense. {@link Model} calls it once for each possible step,
 * ordered by state and then by action.
 */
@FunctionalInterface
public interface RewardFunction {
    double getReward(int action, int state, int nextState, int observation);

    /** If false, {@link #getReward} must ignore its {@code observation} argument. */
    default boolean dependsOnObservation() {
        return false;
    }
}

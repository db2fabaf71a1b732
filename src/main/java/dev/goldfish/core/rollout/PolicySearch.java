package dev.goldfish.core.rollout;

import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.QValues;
import java.util.List;

/**
 * An incremental search for a policy: a training loop, the exact solver, or restarts of other searches. The result does
 * not depend on how the work is divided between calls of {@link #advance}.
 */
public interface PolicySearch extends Checkpointable {
    /**
     * Runs for approximately {@code work} units, each about the cost of one sampled step.
     *
     * @param timeFraction the consumed fraction of the time budget, or 0 if there is none
     * @return whether work remains
     */
    boolean advance(long work, double timeFraction);

    /** Finalizes the policy before an early stop. */
    default void finishEarly() {}

    /** Returns the number of sampled steps, or of evaluated policies if the search samples none. */
    long getStepCount();

    /** Returns the progress from 0 to 1 of a search that ends by convergence instead of a step budget. */
    default double getCompletedFraction() {
        return 0;
    }

    /** Returns the current estimate of the objective's value as a reward, or NaN if there is none yet. */
    double getValueEstimate();

    /** Returns the policy to report if the search stopped now. */
    Policy getPolicy();

    QValues getQValues();

    /** Returns each restart's value at the last comparison, as rewards. */
    default List<Double> getRestartValues() {
        return List.of();
    }
}

package dev.goldfish.core.rollout;

import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.policy.BehaviorPolicy;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.QValues;
import java.util.List;
import java.util.function.Supplier;

/** A learning algorithm. It consumes batches from a training loop or live streams, and never steps an environment. */
public interface Learner extends Checkpointable {
    /** Returns the number of parallel environments to sample. */
    int getEnvironmentCount();

    /**
     * Returns the number of steps between policy updates, a multiple of the environment count. A very large batch is
     * delivered in several buffers.
     */
    int getBatchSize();

    /** Returns the mean step count before a trajectory is truncated, which bounds the time in an absorbing state. */
    default double getMeanTrajectoryLength() {
        return 100_000;
    }

    /**
     * Updates the learner. The last batch may be short.
     *
     * @param budgetFraction the consumed fraction of the budget, from 0 to 1
     */
    void learnBatch(RolloutBuffer batch, double budgetFraction);

    /** Returns the policy to sample from, including exploration. It is one instance, updated in place. */
    BehaviorPolicy getBehaviorPolicy();

    /** Returns the current policy without exploration, pruned below the cutoff. */
    Policy getResultPolicy();

    /**
     * Returns the policy that a finished or stopped run reports, unless an alternative is verified to be at least as
     * good. Only a cutoff that the user requested applies to it.
     */
    default Policy getLearnedPolicy() {
        return getResultPolicy();
    }

    /** Returns post-processed variants of the learned policy, in order of preference. Each is computed on demand. */
    default List<Supplier<Policy>> getAlternativePolicies() {
        return List.of();
    }

    QValues getQValues();
}

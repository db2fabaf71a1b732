package dev.goldfish.benchmark.quality;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;

/** The policy dimensions, default criterion and allowed actions of a model, as used by the baseline learners. */
@SuppressWarnings("ArrayRecordComponent") // uniformProbabilities is read at every step.
record BaselineLearnerContext(Memoryless memory, OptimalityCriterion criterion, double[] uniformProbabilities) {
    private static final double UNDISCOUNTED_MEAN_TRAJECTORY_LENGTH = 10_000;

    static BaselineLearnerContext of(Model model) {
        Memoryless memory = new Memoryless(model.getSpaces());
        return new BaselineLearnerContext(
                memory,
                model.resolveCriterion(null, null),
                Policy.createUniform(memory).copyProbabilities());
    }

    boolean isAllowed(int entryIndex) {
        return uniformProbabilities[entryIndex] > 0;
    }

    /** Returns the per-step reset probability at which state visits follow the criterion's occupancy measure. */
    double getTruncationProbability() {
        return criterion.objective() == Objective.DISCOUNTED
                ? 1 - criterion.discount()
                : 1 / UNDISCOUNTED_MEAN_TRAJECTORY_LENGTH;
    }
}

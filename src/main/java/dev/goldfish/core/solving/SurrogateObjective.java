package dev.goldfish.core.solving;

import dev.goldfish.core.solving.ExactSearchConfig.SurrogateConfig;

/**
 * The objective that a {@link GradientAscent} maximizes: the true objective or a relaxation of it.
 *
 * @param terminationProbability per step. It is positive, so every policy has a finite value and gradient
 * @param penaltyRelaxation the fraction of its distance to the median by which a reward below the median is raised.
 *     With large penalties, the ascent otherwise converges to a local optimum that avoids every risky action
 */
record SurrogateObjective(double terminationProbability, double penaltyRelaxation) {
    private static final SurrogateConfig CONFIG = ExactSearchConfig.DEFAULT.surrogate();

    /** Returns the next annealing stage: the penalty relaxation decreases to 0 first, and then the horizon grows. */
    SurrogateObjective annealToward(SurrogateObjective trueObjective) {
        return penaltyRelaxation > 0
                ? new SurrogateObjective(
                        terminationProbability, Math.max(0, penaltyRelaxation - CONFIG.relaxationDecrement()))
                : new SurrogateObjective(
                        Math.max(
                                trueObjective.terminationProbability,
                                terminationProbability / CONFIG.horizonGrowthFactor()),
                        0);
    }
}

package dev.goldfish.core.learning;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.Hyperparameters;
import java.util.Arrays;

/**
 * The batch algorithm of Jaakkola, Singh and Jordan (1995), sections 4 and 5: after each evaluation, π ← (1 − ε)·π +
 * ε·π¹, where π¹ is the greedy policy. By Theorem 1, a small ε increases the average reward. Symbols and equation
 * numbers refer to that paper.
 */
public final class Jsj1995Batch extends BatchLearner {
    private static final double DEFAULT_EPSILON = 0.2;

    private final LinearSchedule epsilonSchedule;

    public Jsj1995Batch(Policy initialPolicy, Hyperparameters hyperparameters) {
        super(initialPolicy, hyperparameters);
        epsilonSchedule = LinearSchedule.of(hyperparameters, "learningRate", 0, 1, DEFAULT_EPSILON);
    }

    /** V(m) does not depend on a, so the greedy actions maximize Q. Tied actions receive equal probability in π¹. */
    @Override
    void improvePolicy(double[] pi, int m, double stepFraction) {
        double maxQ = Arrays.stream(getAllowedActions(m))
                .mapToDouble(a -> q.getValue(toEntryIndex(m, a)))
                .max()
                .orElseThrow();
        int[] greedyActions = Arrays.stream(getAllowedActions(m))
                .filter(a -> q.getValue(toEntryIndex(m, a)) == maxQ)
                .toArray(); // eq. (10)

        double epsilon = stepFraction * epsilonSchedule.getValueAt(getBudgetFraction());
        for (int a : getAllowedActions(m)) {
            pi[toEntryIndex(m, a)] *= 1 - epsilon; // Theorem 1
        }
        for (int a : greedyActions) {
            pi[toEntryIndex(m, a)] += epsilon / greedyActions.length;
        }
        clampAndNormalize(pi, m);
    }
}

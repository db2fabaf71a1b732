package dev.goldfish.core.solving;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.DoubleAdder;

/**
 * Σ P(m)·max over a of [Q(m, a) − V(m)], from Theorem 1 of Jaakkola, Singh and Jordan (1995): the directional
 * derivative of the value toward the greedy policy. It is 0 at a stationary point, which need not be a global optimum.
 *
 * @param rate non-negative, also for costs. Empty if it exceeds the work or memory limit, or if it or the value is not
 *     finite
 * @param value the policy's value in reward sign, if the same solve computed it exactly
 */
public record ImprovementGap(OptionalDouble rate, OptionalDouble value) {
    public static final ImprovementGap UNKNOWN = new ImprovementGap(OptionalDouble.empty(), OptionalDouble.empty());

    private static final long MAX_WORK = 1_000_000_000;
    private static final double MAX_HEAP_BYTES = 128 << 20;

    public static ImprovementGap of(Problem problem, Policy policy, OptimalityCriterion criterion) {
        if (problem.getSubmodels().isEmpty()
                || (criterion.objective() == Objective.TOTAL
                        && PolicyEvaluator.computeExactValue(MAX_WORK, problem, policy, criterion)
                                .isEmpty())) {
            return UNKNOWN;
        }
        try {
            DoubleAdder reservedBytes = new DoubleAdder();
            WorkBudget budget = new WorkBudget(MAX_WORK, bytes -> {
                reservedBytes.add(bytes);
                if (reservedBytes.sum() > MAX_HEAP_BYTES) {
                    throw new WorkBudgetExceededException();
                }
            });
            SearchProblem searchProblem = new SearchProblem(problem, criterion, policy.getMemory(), budget);
            GradientEvaluator evaluator = new GradientEvaluator(searchProblem, budget);
            double value = evaluator.computeValue(policy.copyProbabilities(), searchProblem.getTrueObjective());
            double gap = new SimplexUpdates(searchProblem)
                    .computeImprovementGap(policy.copyProbabilities(), evaluator.computeGradient());
            // If any positive probability of an action leads to a better closed class, the rate grows with the horizon.
            boolean finite = criterion.objective() == Objective.DISCOUNTED
                    || gap
                            <= searchProblem.getMaxAbsoluteReward()
                                    / Math.sqrt(searchProblem.getTrueObjective().terminationProbability());
            return new ImprovementGap(
                    finite && evaluator.hasConverged() ? OptionalDouble.of(gap) : OptionalDouble.empty(),
                    searchProblem.isExact() && Double.isFinite(value)
                            ? OptionalDouble.of(value)
                            : OptionalDouble.empty());
        } catch (WorkBudgetExceededException _) {
            return UNKNOWN;
        }
    }
}

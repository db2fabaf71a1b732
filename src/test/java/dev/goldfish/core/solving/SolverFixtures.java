package dev.goldfish.core.solving;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.problems.BuiltInProblemType;
import java.util.Map;
import java.util.Random;

/** Problems and evaluation helpers for the tests of this package. */
final class SolverFixtures {
    private SolverFixtures() {}

    static Problem createBuiltInProblem(String name) {
        return BuiltInProblemType.fromName(name).createProblem(Map.of(), Limits.DEFAULT);
    }

    /** Returns the exact value in reward sign. */
    static double computeExactValue(Problem problem, Policy policy, OptimalityCriterion criterion) {
        return PolicyEvaluator.computeExactValue(Long.MAX_VALUE, problem, policy, criterion)
                .orElseThrow();
    }

    /**
     * Creates a model with random transitions, which mix fast and cause dense fill-in. The optimal action equals the
     * observation.
     */
    static Model createRandomGraphModel(int stateCount) {
        Random random = new Random(1);
        return new TestModelBuilder(
                        stateCount,
                        3,
                        (_, _, row) ->
                                row.addWeight(random.nextInt(stateCount), 1).addWeight(random.nextInt(stateCount), 1))
                .withObservations(3, true, (state, _, row) -> row.addWeight(state % 3, 1))
                .withRewards((state, action) -> state % 3 == action ? 1 : 0)
                .build();
    }
}

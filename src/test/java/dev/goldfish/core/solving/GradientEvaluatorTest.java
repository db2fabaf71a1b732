package dev.goldfish.core.solving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.problems.BuiltInProblemType;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Compares the gradient with central finite differences of exact values along the line between two policies. */
class GradientEvaluatorTest {
    @Property(seed = "3", tries = 200)
    void matchesFiniteDifferencesForEveryObjectiveAndMemory(@ForAll long seed) {
        Model model = TestModelBuilder.createRandom(seed).build();
        List<PolicyMemory> memories = List.of(
                new Memoryless(model.getSpaces()),
                new FiniteStateController(model.getSpaces(), 2),
                new ObservationWindow(model.getSpaces(), 2));
        PolicyMemory memory = memories.get(Math.floorMod(seed, 3));

        assertGradientMatches(model, OptimalityCriterion.AVERAGE, memory, seed);
        assertGradientMatches(model, OptimalityCriterion.ofDiscount(0.9), memory, seed);
        if (model.hasTerminalState()
                && PolicyEvaluator.computeExactValueIfCheap(
                                model, Policy.createUniform(memory), OptimalityCriterion.TOTAL)
                        .isPresent()) {
            assertGradientMatches(model, OptimalityCriterion.TOTAL, memory, seed);
        }
    }

    @Test
    void sumsGradientOverQueueSubmodels() {
        Problem queue =
                BuiltInProblemType.fromName("multi-server-queue").createProblem(Map.of("capacity", 3), Limits.DEFAULT);

        assertGradientMatches(queue, OptimalityCriterion.AVERAGE, new FiniteStateController(queue.getSpaces(), 2), 1);
    }

    @Test
    void matchesFiniteDifferencesWithIterativeSolver() {
        Model model = SolverFixtures.createRandomGraphModel(3_000);
        PolicyMemory memory = new Memoryless(model.getSpaces());

        assertThat(assertGradientMatches(model, OptimalityCriterion.AVERAGE, memory, 1)
                        .getSubmodels()
                        .getFirst()
                        .usesDirectSolver())
                .isFalse();
        assertThat(assertGradientMatches(model, OptimalityCriterion.ofDiscount(0.99), memory, 1)
                        .getSubmodels()
                        .getFirst()
                        .usesDirectSolver())
                .isFalse();
    }

    private static SearchProblem assertGradientMatches(
            Problem problem, OptimalityCriterion criterion, PolicyMemory memory, long seed) {
        double[] origin = TestModelBuilder.createRandomPolicy(memory, 0, seed).copyProbabilities();
        double[] target =
                TestModelBuilder.createRandomPolicy(memory, 0.5, seed + 1).copyProbabilities();
        SearchProblem searchProblem = new SearchProblem(problem, criterion, memory, WorkBudget.createUnlimited());
        GradientEvaluator evaluator = new GradientEvaluator(searchProblem, WorkBudget.createUnlimited());
        double stepSize = 1e-4;
        double forwardValue = evaluateInterpolatedPolicy(problem, criterion, memory, origin, target, stepSize);
        double backwardValue = evaluateInterpolatedPolicy(problem, criterion, memory, origin, target, -stepSize);
        double tolerance = 2e-5 * (1 + Math.abs(forwardValue));

        assertThat(evaluator.computeValue(origin, searchProblem.getTrueObjective()))
                .isCloseTo((forwardValue + backwardValue) / 2, within(tolerance));
        assertThat(new SimplexUpdates(searchProblem)
                        .computeDirectionalDerivative(origin, target, evaluator.computeGradient()))
                .isCloseTo((forwardValue - backwardValue) / (2 * stepSize), within(tolerance));
        return searchProblem;
    }

    private static double evaluateInterpolatedPolicy(
            Problem problem,
            OptimalityCriterion criterion,
            PolicyMemory memory,
            double[] origin,
            double[] target,
            double fraction) {
        double[] interpolated = new double[origin.length];
        for (int i = 0; i < origin.length; i++) {
            interpolated[i] = origin[i] + fraction * (target[i] - origin[i]);
        }
        return SolverFixtures.computeExactValue(problem, new Policy(memory, interpolated), criterion);
    }
}

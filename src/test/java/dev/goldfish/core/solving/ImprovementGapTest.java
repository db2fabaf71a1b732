package dev.goldfish.core.solving;

import static dev.goldfish.core.solving.SolverFixtures.createBuiltInProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import java.util.OptionalDouble;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ImprovementGapTest {
    private static OptionalDouble computeRate(Problem problem, OptimalityCriterion criterion, double... probabilities) {
        return ImprovementGap.of(problem, new Policy(new Memoryless(problem.getSpaces()), probabilities), criterion)
                .rate();
    }

    @Test
    void rateEqualsDirectionalDerivativeTowardGreedyPolicy() {
        // With p = P(A), the value is -(1 - 2p)². Its derivative at p = 0.1 is 3.2, and the distance to p = 1 is 0.9.
        assertThat(computeRate(createBuiltInProblem("two-state"), OptimalityCriterion.AVERAGE, 0.1, 0.9))
                .hasValueCloseTo(3.2 * 0.9, within(1e-9));
        assertThat(computeRate(createBuiltInProblem("two-state"), OptimalityCriterion.AVERAGE, 0.5, 0.5))
                .hasValueCloseTo(0.0, within(1e-9));
    }

    @Test
    void rateIsEmptyIfDerivativeIsUnbounded() {
        Model model = new TestModelBuilder(2, 2, (state, action, row) -> row.addWeight(Math.max(state, action), 1))
                .withObservations(1, true, (_, _, row) -> row.addWeight(0, 1))
                .withRewards((state, _) -> state)
                .build();

        assertThat(computeRate(model, OptimalityCriterion.AVERAGE, 1, 0)).isEmpty();
        assertThat(computeRate(model, OptimalityCriterion.ofDiscount(0.5), 1, 0))
                .hasValueCloseTo(2.0, within(1e-12));
    }

    @Property(seed = "1", tries = 100)
    void valueIsPresentOnlyIfExact(@ForAll long seed) {
        Model model = TestModelBuilder.createRandom(seed).build();
        Policy policy = TestModelBuilder.createRandomPolicy(new Memoryless(model.getSpaces()), 0.5, seed);

        assertThat(ImprovementGap.of(model, policy, OptimalityCriterion.ofDiscount(0.9))
                        .value())
                .hasValueCloseTo(
                        PolicyEvaluator.evaluatePolicy(model, policy, 0.9, 1).discountedReturn(), within(1e-11));
        assertThat(ImprovementGap.of(model, policy, OptimalityCriterion.ofDiscount(1 - 1e-12))
                        .value())
                .isEmpty();
        assertThat(ImprovementGap.of(model, policy, OptimalityCriterion.AVERAGE).value())
                .isEmpty();
    }

    @Test
    void rateIsEmptyForNonTabularProblem() {
        assertThat(computeRate(createBuiltInProblem("matrix-game"), OptimalityCriterion.AVERAGE, 1, 0, 0, 0, 0))
                .isEmpty();
    }
}

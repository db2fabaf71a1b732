package dev.goldfish.core.evaluation;

import static dev.goldfish.core.evaluation.PolicyValue.EvaluationMethod.ESTIMATED;
import static dev.goldfish.core.evaluation.PolicyValue.EvaluationMethod.EXACT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyEvaluatorTest {
    private static final long ZERO_WORK_LIMIT = 0;

    private static Policy createUniformPolicy(Model model) {
        return Policy.createUniform(new Memoryless(model.getSpaces()));
    }

    private static PolicyValue evaluateUniformPolicy(TestModelBuilder builder, double discount) {
        Model model = builder.build();
        return PolicyEvaluator.evaluatePolicy(model, createUniformPolicy(model), discount, 1);
    }

    private static PolicyValue evaluateExactly(TestModelBuilder builder, double discount) {
        PolicyValue value = evaluateUniformPolicy(builder, discount);
        assertThat(value.method()).as(value.note()).isEqualTo(EXACT);
        return value;
    }

    @Property(seed = "1", tries = 300)
    void matchesDenseReferenceForEveryMemoryType(@ForAll long seed) {
        Model model = TestModelBuilder.createRandom(seed).build();
        List<PolicyMemory> memories = List.of(
                new Memoryless(model.getSpaces()),
                new FiniteStateController(model.getSpaces(), 2),
                new ObservationWindow(model.getSpaces(), 2));
        Policy policy = TestModelBuilder.createRandomPolicy(memories.get(Math.floorMod(seed, 3)), 0.8, seed);
        ReferenceEvaluator reference = new ReferenceEvaluator(model, policy);

        PolicyValue discounted = PolicyEvaluator.evaluatePolicy(model, policy, 0.9, 1);
        PolicyValue undiscounted = PolicyEvaluator.evaluatePolicy(model, policy, 1, 1);

        assertThat(discounted.method()).isEqualTo(EXACT);
        assertThat(discounted.discountedReturn()).isCloseTo(reference.computeDiscountedReturn(0.9), within(1e-10));
        assertThat(discounted.averageReward()).isCloseTo(reference.computeAverageReward(), within(1e-8));
        if (undiscounted.totalReturn() != null) {
            assertThat(undiscounted.totalReturn()).isCloseTo(reference.computeTotalReturn(), within(1e-7));
        }
    }

    @Test
    void weightsClosedClassesByAbsorptionProbability() {
        // State 1 is absorbing with cost 8; states 2 and 3 alternate, with costs 2 and 0.
        TestModelBuilder multichain = new TestModelBuilder(4, 1, (state, _, row) -> {
                    switch (state) {
                        case 0 -> row.addWeight(1, 1).addWeight(2, 3);
                        case 1 -> row.addWeight(1, 1);
                        default -> row.addWeight(5 - state, 1);
                    }
                })
                .withCosts((state, _) -> new int[] {100, 8, 2, 0}[state]);

        assertThat(evaluateExactly(multichain, 1).averageReward()).isCloseTo(0.25 * 8 + 0.75 * 1, within(1e-12));
    }

    @Test
    void resultIsIndependentOfCacheState() {
        Model cachedModel = TestModelBuilder.createRandom(3).build();
        Model uncachedModel = TestModelBuilder.createRandom(3).build();
        PolicyEvaluator.evaluatePolicy(
                cachedModel,
                TestModelBuilder.createRandomPolicy(new Memoryless(cachedModel.getSpaces()), 0.8, 1),
                0.5,
                1);

        assertThat(PolicyEvaluator.evaluatePolicy(cachedModel, createUniformPolicy(cachedModel), 0.9, 1))
                .isEqualTo(PolicyEvaluator.evaluatePolicy(uncachedModel, createUniformPolicy(uncachedModel), 0.9, 1));
    }

    @Test
    void totalReturnIsNullIfClosedClassHasNonzeroReward() {
        TestModelBuilder twoAbsorbingStates = new TestModelBuilder(
                3,
                1,
                (state, _, row) -> row.addWeight(state == 0 ? 1 : state, 1).addWeight(state == 0 ? 2 : state, 1));

        PolicyValue value = evaluateExactly(twoAbsorbingStates.withRewards((state, _) -> state == 1 ? -1 : 0), 1);

        assertThat(value.totalReturn()).isNull();
        assertThat(value.note()).contains("totalReturn is null", "indefinitely");
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-8, 1e-17, 1e-100})
    void retainsPrecisionOnNearlyDecomposableChain(double coupling) {
        // Two weakly coupled pairs of states. The pair with reward 1 has 3 times the exit probability of the other.
        TestModelBuilder coupledPairs = new TestModelBuilder(
                        4,
                        1,
                        (state, _, row) ->
                                row.addWeight(state ^ 1, 1).addWeight(state ^ 2, state < 2 ? 3 * coupling : coupling))
                .withRewards((state, _) -> state < 2 ? 1 : 0);

        assertThat(evaluateExactly(coupledPairs, 1).averageReward()).isCloseTo(0.25, within(1e-12 + coupling));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.999999, 1 - 1e-14})
    void isExactForExtremeDiscounts(double discount) {
        double expected = 0.5 + 0.5 / (1 - discount);

        assertThat(evaluateExactly(TestModelBuilder.createLineRandomWalk(2, 0.5), discount)
                        .discountedReturn())
                .isCloseTo(expected, within(1e-12 * expected));
    }

    @Test
    void reportsEstimateAfterCatastrophicCancellation() {
        TestModelBuilder alternatingRewards = new TestModelBuilder(2, 1, (state, _, row) -> row.addWeight(1 - state, 1))
                .withRewards((state, _) -> 1 - 2 * state);

        PolicyValue value = evaluateUniformPolicy(alternatingRewards, 1 - 1e-12);

        assertThat(value.method()).isEqualTo(ESTIMATED);
        assertThat(value.discountedReturn()).isCloseTo(0.5, within(value.standardError()));
        assertThat(value.standardError()).isLessThan(0.01);
    }

    @Test
    void solvesLongLineRandomWalk() {
        double discount = 0.999999;
        double decay = (1 - Math.sqrt(1 - discount * discount)) / discount;

        PolicyValue value = evaluateExactly(TestModelBuilder.createLineRandomWalk(100_000, 0.5), discount);

        assertThat(value.averageReward()).isCloseTo(1e-5, within(1e-15));
        assertThat(value.discountedReturn()).isCloseTo(1 / (1 - discount * (1 + decay) / 2), within(1e-4));
    }

    @Test
    void solvesLineRandomWalkWithDriftInEitherDirection() {
        TestModelBuilder forwardDrift =
                TestModelBuilder.createLineRandomWalk(20_000, 0.75).withRewards((state, _) -> state == 19_999 ? 1 : 0);

        assertThat(evaluateExactly(TestModelBuilder.createLineRandomWalk(20_000, 0.25), 1)
                        .averageReward())
                .isCloseTo(2.0 / 3, within(1e-12));
        assertThat(evaluateExactly(forwardDrift, 1).averageReward()).isCloseTo(2.0 / 3, within(1e-12));
    }

    @Test
    void reportsEstimateIfCrossingProbabilityUnderflows() {
        TestModelBuilder bistableChain = new TestModelBuilder(
                        4_000,
                        1,
                        (state, _, row) -> row.addWeight(Math.max(0, state - 1), state < 2_000 ? 3 : 1)
                                .addWeight(Math.min(3_999, state + 1), state < 2_000 ? 1 : 3))
                .withRewards((state, _) -> state < 2_000 ? 1 : 0);

        PolicyValue value = evaluateUniformPolicy(bistableChain, 1);

        assertThat(value.method()).isEqualTo(ESTIMATED);
        assertThat(value.note()).contains("reached steady state");
    }

    @Test
    void solvesGridRandomWalk() {
        assertThat(evaluateExactly(TestModelBuilder.createGridRandomWalk(100), 0.99)
                        .averageReward())
                .isCloseTo(1.0 / 100, within(1e-12));
    }

    @Test
    void solvesLargeFastMixingChainWithDiscountNearOne() {
        PolicyValue value = evaluateExactly(TestModelBuilder.createFastMixingChain(100_000), 1 - 1e-12);

        assertThat(value.averageReward()).isCloseTo(0.25, within(1e-10));
        assertThat(value.discountedReturn() * (1 - (1 - 1e-12))).isCloseTo(0.25, within(1e-10));
    }

    @Test
    void solvesLargeFastMixingChainWithRareTermination() {
        // Only states 5 and 9 lead to a terminal state, and only they have a reward.
        int stateCount = 50_000;
        TestModelBuilder builder = new TestModelBuilder(stateCount + 2, 1, (state, _, row) -> {
                    if (state >= stateCount || state == 5 || state == 9) {
                        row.addWeight(state >= stateCount ? state : state == 5 ? stateCount : stateCount + 1, 1);
                    } else {
                        TestModelBuilder.addFastMixingTransitions(row, state, stateCount);
                    }
                })
                .withRewards((state, _) -> state == 5 || state == 9 ? 1 : 0);

        assertThat(evaluateExactly(builder, 1).totalReturn()).isCloseTo(1, within(1e-9));
    }

    @Property(seed = "2", tries = 4)
    void monteCarloFallbackIsWithinFourStandardErrors(@ForAll long seed) {
        Model model = TestModelBuilder.createRandom(seed).build();
        Policy policy = TestModelBuilder.createRandomPolicy(new FiniteStateController(model.getSpaces(), 2), 0, seed);
        for (double discount : new double[] {0.9, 1}) {
            OptimalityCriterion criterion = model.resolveCriterion(null, discount);
            Double expected =
                    PolicyEvaluator.evaluatePolicy(model, policy, discount, 1).selectValue(criterion.objective());

            PolicyValue value = PolicyEvaluator.evaluatePolicy(
                    model, policy, discount, seed, ZERO_WORK_LIMIT, HeapAccount.UNLIMITED);

            assertThat(value.method()).isEqualTo(ESTIMATED);
            if (expected != null && value.selectValue(criterion.objective()) != null) {
                assertThat(value.selectValue(criterion.objective()))
                        .isCloseTo(expected, within(4 * value.standardError() + 1e-9));
            }
        }
    }

    @Test
    void standardErrorIncludesDriftBeforeSteadyState() {
        Model model = TestModelBuilder.createLineRandomWalk(2_000, 0.5)
                .withRewards((state, _) -> state < 50 ? 1 : 0)
                .build();

        PolicyValue value = PolicyEvaluator.evaluatePolicy(
                model, createUniformPolicy(model), 1, 1, ZERO_WORK_LIMIT, HeapAccount.UNLIMITED);

        assertThat(value.averageReward()).isCloseTo(50.0 / 2_000, within(2 * value.standardError()));
    }

    @Test
    void cheapEvaluationIsEmptyForLargeModel() {
        Model smallModel = TestModelBuilder.createLineRandomWalk(10, 0.5)
                .withCosts((_, _) -> 2)
                .build();
        Model largeModel = TestModelBuilder.createLineRandomWalk(50_000, 0.5).build();

        assertThat(PolicyEvaluator.computeExactValueIfCheap(
                        smallModel, createUniformPolicy(smallModel), OptimalityCriterion.AVERAGE))
                .hasValueCloseTo(-2.0, within(1e-12));
        assertThat(PolicyEvaluator.computeExactValueIfCheap(
                        largeModel, createUniformPolicy(largeModel), OptimalityCriterion.AVERAGE))
                .isEmpty();
    }
}

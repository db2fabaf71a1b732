package dev.goldfish.core.problems;

import static dev.goldfish.core.problems.BuiltInProblemTypeTest.createDefaultProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares policy values with published results and independently computed values. */
class BuiltInProblemValuesTest {
    @Test
    void twoStateUniformPolicyOutperformsDeterministicPolicy() {
        assertThat(evaluateWeights(BuiltInProblemType.TWO_STATE, 0.5, 0.5).averageReward())
                .isCloseTo(0, within(1e-12));
        assertThat(evaluateWeights(BuiltInProblemType.TWO_STATE, 1, 0).averageReward())
                .isCloseTo(-1, within(1e-12));
    }

    @Test
    void matrixGameOpponentExploitsNonEquilibriumStrategies() {
        assertThat(evaluateWeights(BuiltInProblemType.MATRIX_GAME, 1, 1, 3, 1, 3)
                        .averageReward())
                .isCloseTo(0, within(0.005));
        assertThat(evaluateWeights(BuiltInProblemType.MATRIX_GAME, 1, 1, 1, 1, 1)
                        .averageReward())
                .isCloseTo(-0.4, within(0.005));
        assertThat(evaluateWeights(BuiltInProblemType.MATRIX_GAME, 0, 0, 1, 0, 0)
                        .averageReward())
                .isCloseTo(-1, within(0.005));
    }

    @Test
    void publishedPoliciesMatchPublishedAverageRewards() {
        double[] gridWorldWeights = {91, 5, 2, 2, 2, 21, 34, 43, 36, 60, 2, 2, 52, 18, 11, 19};
        assertThat(computePrunedAverageReward(BuiltInProblemType.GRID_WORLD, gridWorldWeights))
                .isCloseTo(0.04731, within(1e-4));
        assertThat(computePrunedAverageReward(BuiltInProblemType.MULTI_SERVER_QUEUE, 73, 2, 25, 2, 96, 2, 2, 9, 89))
                .isCloseTo(0.9553, within(1e-4));
        assertThat(computePrunedAverageReward(BuiltInProblemType.MULTI_SERVER_QUEUE, 1, 0, 0, 0, 1, 0, 0, 0, 1))
                .isCloseTo(0.8744, within(1e-4));
    }

    @Test
    void bestDeterministicGridWorldPolicyHasExpectedAverageReward() {
        DoubleStream averageRewards = IntStream.range(0, 256).mapToDouble(encodedPolicy -> {
            double[] weights = new double[16];
            Arrays.setAll(
                    weights, entryIndex -> ((encodedPolicy >> (entryIndex / 4 * 2)) & 3) == entryIndex % 4 ? 1 : 0);
            return evaluateWeights(BuiltInProblemType.GRID_WORLD, weights).averageReward();
        });

        assertThat(averageRewards.max().orElseThrow()).isCloseTo(0.02722, within(1e-5));
    }

    @Test
    void gridWorldRewardsAreNotAveragedOverOutcomes() {
        Model model = createDefaultProblem(BuiltInProblemType.GRID_WORLD)
                .getSubmodels()
                .getFirst();

        assertThat(IntStream.range(0, model.getTransitions().getEntryCount())
                        .mapToObj(entry -> model.getReward(entry, 0)))
                .containsOnly(-0.04, 1.0, -1.0);
    }

    @Test
    void classicProblemsMatchAnalyticValues() {
        assertThat(evaluateWeights(BuiltInProblemType.TIGER, 1, 1, 1, 1, 1, 1, 1, 1, 1)
                        .discountedReturn())
                .isCloseTo((-1 - 45 - 45) / 3.0 / (1 - 0.95), within(1e-6));
        assertThat(evaluateWeights(BuiltInProblemType.TIGER, 0, 0, 1, 0, 1, 0, 1, 0, 0)
                        .discountedReturn())
                .isCloseTo(-1 + 0.95 * (0.85 * 10 - 0.15 * 100) + 0.95 * 0.95 * -45 / (1 - 0.95), within(1e-6));
        assertThat(evaluateWeights(BuiltInProblemType.LOAD_UNLOAD, 1, 0, 0, 1, 1, 1, 1, 1)
                        .averageReward())
                .isCloseTo(1 / 16.0, within(1e-9));
        assertThat(evaluateWeights(BuiltInProblemType.SHORT_CORRIDOR, 1, 1, 1, 1)
                        .totalReturn())
                .isCloseTo(-12, within(1e-9));
    }

    private static double computePrunedAverageReward(BuiltInProblemType problemType, double... weights) {
        Policy policy = createPolicy(problemType, weights).pruneBelow(0.03);
        return PolicyEvaluator.evaluatePolicy(createDefaultProblem(problemType), policy, 1, 1)
                .averageReward();
    }

    private static PolicyValue evaluateWeights(BuiltInProblemType problemType, double... weights) {
        return PolicyEvaluator.evaluatePolicy(
                createDefaultProblem(problemType),
                createPolicy(problemType, weights),
                createDefaultProblem(problemType).getDiscount(),
                1);
    }

    private static Policy createPolicy(BuiltInProblemType problemType, double[] weights) {
        return Policy.fromWeights(
                new Memoryless(createDefaultProblem(problemType).getSpaces()), weights);
    }
}

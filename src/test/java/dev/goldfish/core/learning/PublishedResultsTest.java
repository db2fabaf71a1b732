package dev.goldfish.core.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.model.PaperSettings;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.problems.BuiltInProblemType;
import dev.goldfish.core.rollout.PolicySearch;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reproduces the experiments of Williams and Singh (1998), section 5, with the published settings. */
class PublishedResultsTest {
    @Test
    void twoStatePolicyConvergesToUniform() {
        assertThat(computeMedianOverSeeds(
                        BuiltInProblemType.TWO_STATE, policy -> computeMaxDeviation(policy, 0.5, 0.5)))
                .isLessThan(0.01);
    }

    @Test
    void matrixGamePolicyConvergesToNashEquilibrium() {
        double oneNinth = 1 / 9.0;
        assertThat(computeMedianOverSeeds(
                        BuiltInProblemType.MATRIX_GAME,
                        policy ->
                                computeMaxDeviation(policy, oneNinth, oneNinth, 3 * oneNinth, oneNinth, 3 * oneNinth)))
                .isLessThan(0.015);
    }

    @ParameterizedTest
    @CsvSource({"GRID_WORLD, 0.043", "MULTI_SERVER_QUEUE, 0.91"})
    void averageRewardIsCloseToPublishedValue(BuiltInProblemType problemType, double minAverageReward) {
        assertThat(computeMedianOverSeeds(
                        problemType,
                        policy -> PolicyEvaluator.evaluatePolicy(createProblem(problemType), policy, 1, 1)
                                .averageReward()))
                .isGreaterThan(minAverageReward);
    }

    private static double computeMedianOverSeeds(BuiltInProblemType problemType, ToDoubleFunction<Policy> metric) {
        Problem problem = createProblem(problemType);
        PaperSettings published = problem.getPaperSettings();
        return IntStream.rangeClosed(1, 11)
                .mapToObj(seed -> ReferenceAlgorithm.WILLIAMS_SINGH.runToCompletion(
                        problem, published.initialPolicy(), published.parameters(), published.stepCount(), seed))
                .map(PolicySearch::getPolicy)
                .mapToDouble(metric)
                .sorted()
                .toArray()[5];
    }

    private static double computeMaxDeviation(Policy policy, double... expectedProbabilities) {
        return IntStream.range(0, expectedProbabilities.length)
                .mapToDouble(action -> Math.abs(policy.getProbability(0, action) - expectedProbabilities[action]))
                .max()
                .orElseThrow();
    }

    private static Problem createProblem(BuiltInProblemType problemType) {
        return problemType.createProblem(Map.of(), Limits.DEFAULT);
    }
}

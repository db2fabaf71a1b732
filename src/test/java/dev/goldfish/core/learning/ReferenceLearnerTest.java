package dev.goldfish.core.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.Learner;
import dev.goldfish.core.rollout.PolicySearch;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReferenceLearnerTest {
    private static final RandomPomdp POMDP = new RandomPomdp(3);
    private static final Policy UNIFORM_POLICY =
            Policy.createUniform(new Memoryless(POMDP.createModel().getSpaces()));
    private static final Map<String, ?> SHORT_EVALUATION_PARAMETERS = Map.of("evaluationSteps", 2000);

    @ParameterizedTest
    @EnumSource
    void restoredCheckpointProducesIdenticalState(ReferenceAlgorithm algorithm) {
        Policy initialPolicy = Policy.createUniform(
                new FiniteStateController(POMDP.createModel().getSpaces(), 2));
        Map<String, ?> parameters = Map.of("evaluationSteps", 5000, "decay", 0.95, "finalMinProbability", 0);
        PolicySearch interrupted = algorithm.createSearch(POMDP.createModel(), initialPolicy, parameters, 12_000, 1);
        interrupted.advance(3001, 0);
        PolicySearch actual = algorithm.createSearch(POMDP.createModel(), initialPolicy, parameters, 12_000, 1);
        actual.restoreCheckpoint(interrupted.saveCheckpoint());
        assertThat(actual.getPolicy().copyProbabilities())
                .isEqualTo(interrupted.getPolicy().copyProbabilities());

        actual.advance(Long.MAX_VALUE, 0);

        PolicySearch expected = algorithm.runToCompletion(POMDP.createModel(), initialPolicy, parameters, 12_000, 1);
        assertThat(actual.saveCheckpoint()).isEqualTo(expected.saveCheckpoint());
        assertThat(actual.getPolicy().copyProbabilities())
                .isEqualTo(expected.getPolicy().copyProbabilities());
    }

    @ParameterizedTest
    @EnumSource
    void defaultStepSizeIsInvariantToRewardScaleAndOffset(ReferenceAlgorithm algorithm) {
        Policy expected = algorithm
                .runToCompletion(POMDP.createModel(), UNIFORM_POLICY, SHORT_EVALUATION_PARAMETERS, 20_000, 1)
                .getPolicy();
        assertThat(POMDP.computeAverageReward(expected))
                .isGreaterThan(POMDP.computeAverageReward(UNIFORM_POLICY) + 0.01);

        for (Model rescaledModel :
                List.of(POMDP.createModel(1e-9, 0), POMDP.createModel(1e9, 0), POMDP.createModel(1, 1000))) {
            assertThat(algorithm
                            .runToCompletion(rescaledModel, UNIFORM_POLICY, SHORT_EVALUATION_PARAMETERS, 20_000, 1)
                            .getPolicy()
                            .copyProbabilities())
                    .containsExactly(expected.copyProbabilities(), within(1e-6));
        }
    }

    @ParameterizedTest
    @EnumSource
    void improvesPolicyWithBudgetBelowOneEvaluation(ReferenceAlgorithm algorithm) {
        Policy learnedPolicy = algorithm
                .runToCompletion(POMDP.createModel(), UNIFORM_POLICY, Map.of(), 20_000, 1)
                .getPolicy();

        assertThat(POMDP.computeAverageReward(learnedPolicy))
                .isGreaterThan(POMDP.computeAverageReward(UNIFORM_POLICY) + 0.001);
    }

    @ParameterizedTest
    @EnumSource
    void maxStepSizeWithZeroMinProbabilityProducesValidDistributions(ReferenceAlgorithm algorithm) {
        double learningRate = algorithm == ReferenceAlgorithm.JSJ_1995_BATCH ? 1 : 1e15;
        Map<String, ?> parameters = Map.of("learningRate", learningRate, "minProbability", 0, "evaluationSteps", 7);

        double[] probabilities = algorithm
                .runToCompletion(POMDP.createModel(1e100, 0), UNIFORM_POLICY, parameters, 5000, 1)
                .getPolicy()
                .copyProbabilities();

        assertThat(Arrays.stream(probabilities)).allMatch(probability -> probability >= 0);
        assertThat(Arrays.stream(probabilities).sum()).isCloseTo(2, within(1e-12));
    }

    /** Observations 0 to 299 each allow 4 of 100 actions, and reward one of those. Observation 300 never occurs. */
    @ParameterizedTest
    @EnumSource
    void learnsLargePolicyWithoutChangingForbiddenOrUnvisitedEntries(ReferenceAlgorithm algorithm) {
        Map<String, List<String>> allowedActions = new HashMap<>();
        for (int m = 0; m < 300; m++) {
            allowedActions.put(
                    "" + m,
                    IntStream.range(m, m + 4).mapToObj(a -> "" + a % 100).toList());
        }
        PolicyMemory memory = new Memoryless(new Spaces(NameIndex.ofNumbered(301), NameIndex.ofNumbered(100), true)
                .withAllowedActions(allowedActions));
        double[] initialProbabilities = Policy.createUniform(memory).copyProbabilities();
        initialProbabilities[30_000] += initialProbabilities[30_001] - 1e-9;
        initialProbabilities[30_001] = 1e-9;
        Learner learner =
                algorithm.createLearner(new Policy(memory, initialProbabilities), Map.of("evaluationSteps", 30_000));
        UniformRandomProvider random = Seeds.createGenerator(1);
        RolloutBuffer batch = new RolloutBuffer(1);
        for (int step = 0; step < 150_000; step++) {
            int m = random.nextInt(300);
            int a = (m + random.nextInt(4)) % 100;
            batch.length = 0;
            batch.addStep(0, 100 * m + a, a == m % 100 ? 1 : 0, 1, RolloutBuffer.CONTINUING);
            learner.learnBatch(batch, 0);
        }

        Policy learnedPolicy = learner.getResultPolicy();
        for (int m = 0; m < 300; m++) {
            assertThat(learnedPolicy.getProbability(m, m % 100)).isGreaterThan(0.5);
            assertThat(learnedPolicy.getProbability(m, (m + 4) % 100)).isZero();
        }
        assertThat(learnedPolicy.getProbability(300, 1)).isEqualTo(1e-9);
    }

    @Test
    void defaultMinProbabilityAndCutoffDecreaseWithJointActionCount() {
        Hyperparameters smallPolicyParameters = new Hyperparameters(Map.of());
        Hyperparameters largePolicyParameters = new Hyperparameters(Map.of());
        PolicyMemory largeMemory = new FiniteStateController(POMDP.createModel().getSpaces(), 50);

        assertPrunesBelow(0.03, UNIFORM_POLICY.getMemory(), smallPolicyParameters);
        assertPrunesBelow(0.001, largeMemory, largePolicyParameters);

        assertThat(smallPolicyParameters.getResolvedValues()).containsEntry("minProbability", 0.02);
        assertThat((double) largePolicyParameters.getResolvedValues().get("minProbability"))
                .isCloseTo(0.1 / 150, within(1e-15));
    }

    private static void assertPrunesBelow(double expectedCutoff, PolicyMemory memory, Hyperparameters hyperparameters) {
        double[] probabilities = Policy.createUniform(memory).copyProbabilities();
        probabilities[2] += probabilities[0] + probabilities[1] - 2 * expectedCutoff;
        probabilities[0] = 0.999 * expectedCutoff;
        probabilities[1] = 1.001 * expectedCutoff;
        Learner learner = new WilliamsSingh(new Policy(memory, probabilities), hyperparameters);
        RolloutBuffer batch = new RolloutBuffer(1);
        batch.addStep(0, 0, 0, 1, RolloutBuffer.CONTINUING);

        learner.learnBatch(batch, 0);

        assertThat(learner.getResultPolicy().getProbability(0, 0)).isZero();
        assertThat(learner.getResultPolicy().getProbability(0, 1)).isPositive();
    }

    @Test
    void rejectsMinProbabilityAboveUniformProbability() {
        assertThatThrownBy(() -> new Jsj1995(UNIFORM_POLICY, new Hyperparameters(Map.of("minProbability", 0.4))))
                .hasMessageStartingWith("parameters.minProbability must be a number from 0 to 0.333");
    }
}

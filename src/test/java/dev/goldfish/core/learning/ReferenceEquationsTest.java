package dev.goldfish.core.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.Learner;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.rng.UniformRandomProvider;

class ReferenceEquationsTest {
    private static final int STEP_COUNT = 3000;
    private static final int STEPS_PER_EVALUATION = 500;
    private static final Spaces SPACES = new Spaces(
                    NameIndex.of("often", "sometimes", "rarely"), NameIndex.ofNumbered(3), false)
            .withAllowedActions(Map.of("sometimes", List.of("0", "2")));

    @Property(seed = "1998", tries = 40)
    void learnerMatchesReferenceEquations(
            @ForAll ReferenceAlgorithm algorithm, @ForAll boolean decaysCounts, @ForAll long seed) {
        UniformRandomProvider random = Seeds.createGenerator(seed);
        PolicyMemory memory = List.<PolicyMemory>of(
                        new Memoryless(SPACES), new FiniteStateController(SPACES, 2), new ObservationWindow(SPACES, 2))
                .get(random.nextInt(3));
        // A decay of 0.9 makes the estimator rescale its stored values within STEP_COUNT steps.
        double decay = List.of(0.9, 0.999, 1.0).get(random.nextInt(3));
        Learner learner = algorithm.createLearner(
                Policy.createUniform(memory),
                Map.of(
                        "learningRate",
                        0.01,
                        "finalLearningRate",
                        0.002,
                        "decay",
                        decay,
                        "finalDecay",
                        1,
                        "minProbability",
                        0.02,
                        "finalMinProbability",
                        0.01,
                        "forgetting",
                        decaysCounts ? "counts" : "estimates",
                        "evaluationSteps",
                        STEPS_PER_EVALUATION));
        ReferenceEquations expected = new ReferenceEquations(algorithm, Policy.createUniform(memory));

        for (int step = 0, agentState = memory.getInitialAgentState(SPACES.getStartInput());
                step < STEP_COUNT;
                step++) {
            int jointAction = sampleAllowedJointAction(memory, agentState, random);
            int entryIndex = agentState * memory.getJointActionCount() + jointAction;
            double reward = 0.3 * memory.getAction(jointAction) + random.nextDouble(-1, 2);
            byte stepType = random.nextInt(200) > 0
                    ? RolloutBuffer.CONTINUING
                    : random.nextBoolean() ? RolloutBuffer.TRUNCATED : RolloutBuffer.TERMINATED;
            double budgetFraction = (double) step / STEP_COUNT;
            double alpha = decay + (1 - decay) * budgetFraction;

            RolloutBuffer batch = new RolloutBuffer(1);
            batch.addStep(0, entryIndex, reward, 1, stepType);
            learner.learnBatch(batch, budgetFraction);
            expected.learnStep(
                    entryIndex,
                    reward,
                    stepType == RolloutBuffer.TRUNCATED,
                    new ReferenceEquations.EquationParameters(
                            0.01 - 0.008 * budgetFraction,
                            decaysCounts ? 1 : alpha,
                            decaysCounts ? alpha : 1,
                            0.02 - 0.01 * budgetFraction,
                            STEPS_PER_EVALUATION));

            int observation = random.nextInt(100) == 0 ? 2 : random.nextInt(4) / 3;
            agentState = stepType == RolloutBuffer.CONTINUING
                    ? memory.getNextAgentState(agentState, jointAction, observation)
                    : memory.getInitialAgentState(SPACES.getStartInput());
        }

        QValues actualQ = learner.getQValues();
        assertThat(IntStream.range(0, memory.getEntryCount())
                        .mapToDouble(entryIndex -> actualQ.getValue(
                                entryIndex / memory.getJointActionCount(), entryIndex % memory.getJointActionCount()))
                        .toArray())
                .containsExactly(expected.qEstimator.q, within(1e-11));
        assertThat(learner.getBehaviorPolicy().getProbabilities()).containsExactly(expected.pi, within(1e-10));
    }

    /**
     * Jaakkola, Singh and Jordan (1995), eq. (6): V is the mean over all visits of the discounted differential return.
     */
    @Property(seed = "1995", tries = 30)
    void recursiveEstimateEqualsExplicitSumOverVisits(@ForAll long seed) {
        UniformRandomProvider random = Seeds.createGenerator(seed);
        int[] observations = random.ints(400, 0, 3).toArray();
        double[] rewards = random.doubles(400, -2, 5).toArray();
        double averageReward = Arrays.stream(rewards).average().orElseThrow();
        EveryVisitEstimator v = new EveryVisitEstimator(3, new Hyperparameters(Map.of()));
        int[] visitCounts = new int[observations.length];
        for (int t = 0, visitCount = 0; t < observations.length; t++) {
            v.recordStep(observations[t], rewards[t], 1);
            visitCount += observations[t] == 0 ? 1 : 0;
            visitCounts[t] = visitCount;
        }

        double sum = 0;
        for (int visitTime = 0; visitTime < observations.length; visitTime++) {
            double discount = 1;
            for (int t = visitTime; t < observations.length && observations[visitTime] == 0; t++) {
                discount *= t == visitTime ? 1 : 1 - Math.pow(visitCounts[t], -0.25);
                sum += discount * (rewards[t] - averageReward);
            }
        }

        assertThat(v.getValue(0)).isCloseTo(sum / visitCounts[observations.length - 1], within(1e-12));
    }

    @Property(seed = "9", tries = 5)
    void sampledQValuesConvergeToExactValues(@ForAll long seed) {
        RandomPomdp pomdp = new RandomPomdp(seed);
        double[][] pi = pomdp.createRandomPolicyTable();
        QValues actualQ = ReferenceAlgorithm.WILLIAMS_SINGH_BATCH
                .runToCompletion(
                        pomdp.createModel(), pomdp.toPolicy(pi), Map.of("evaluationSteps", 1_000_000), 1_000_000, seed)
                .getQValues();

        double[][] expectedQ = pomdp.evaluatePolicy(pi).q();
        for (int m = 0; m < expectedQ.length; m++) {
            for (int a = 0; a < expectedQ[m].length; a++) {
                assertThat(actualQ.getValue(m, a)).isCloseTo(expectedQ[m][a], within(0.03));
            }
        }
    }

    /** Theorem 1 (1995): mixing in any policy with weight ε changes the average reward by ε Σ P(m) J(m) + O(ε²). */
    @Property(seed = "1", tries = 50)
    void policyImprovementTheoremHoldsOnRandomModels(@ForAll long seed) {
        RandomPomdp pomdp = new RandomPomdp(seed);
        double[][] pi = pomdp.createRandomPolicyTable();
        double[][] otherPi = pomdp.createRandomPolicyTable();
        RandomPomdp.ExactPolicyStatistics statistics = pomdp.evaluatePolicy(pi);
        double directionalDerivative = 0;
        for (int m = 0; m < pi.length; m++) {
            for (int a = 0; a < pi[m].length; a++) {
                directionalDerivative += statistics.occupancy()[m]
                        * otherPi[m][a]
                        * (statistics.q()[m][a] - statistics.v()[m]);
            }
        }

        for (double epsilon : List.of(1e-2, 1e-4)) {
            double[][] mixedPi = new double[pi.length][];
            Arrays.setAll(
                    mixedPi,
                    m -> IntStream.range(0, pi[m].length)
                            .mapToDouble(a -> (1 - epsilon) * pi[m][a] + epsilon * otherPi[m][a])
                            .toArray());
            assertThat(pomdp.evaluatePolicy(mixedPi).averageReward() - statistics.averageReward())
                    .isCloseTo(epsilon * directionalDerivative, within(epsilon * epsilon));
        }
    }

    @Property(seed = "2", tries = 20)
    void greedyStepOnSampledQValuesIncreasesAverageReward(@ForAll long seed) {
        RandomPomdp pomdp = new RandomPomdp(seed);
        double[][] pi = pomdp.createRandomPolicyTable();
        Map<String, ?> parameters = Map.of("learningRate", 0.1, "minProbability", 0);

        Policy improvedPolicy = ReferenceAlgorithm.JSJ_1995_BATCH
                .runToCompletion(pomdp.createModel(), pomdp.toPolicy(pi), parameters, 100_000, seed)
                .getPolicy();

        assertThat(pomdp.computeAverageReward(improvedPolicy))
                .isGreaterThan(pomdp.evaluatePolicy(pi).averageReward());
    }

    private static int sampleAllowedJointAction(PolicyMemory memory, int agentState, UniformRandomProvider random) {
        return IntStream.generate(() -> random.nextInt(memory.getJointActionCount()))
                .filter(jointAction -> memory.isAllowed(agentState, jointAction))
                .findFirst()
                .orElseThrow();
    }
}

package dev.goldfish.core.training;

import static dev.goldfish.core.training.TrainingFixtures.createBuiltInProblem;
import static dev.goldfish.core.training.TrainingFixtures.createTraining;
import static dev.goldfish.core.training.TrainingFixtures.runToCompletion;
import static dev.goldfish.core.training.TrainingFixtures.runWithCheckpoints;
import static dev.goldfish.core.training.TrainingFixtures.trainPolicy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import com.sun.management.ThreadMXBean;
import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.Limits;
import java.lang.management.ManagementFactory;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the default learner with default hyperparameters. */
class BudgetedJsjTest {
    static Stream<Arguments> createHardModelCases() {
        return Stream.of(
                argumentSet(
                        "reward delayed by 100 steps",
                        HardModelGenerator.createDelayedRewardModel(100, 0, false),
                        "average",
                        1.0 / 101),
                argumentSet(
                        "delayed reward with noise",
                        HardModelGenerator.createDelayedRewardModel(50, 0.1, false),
                        "average",
                        1.0 / 51),
                argumentSet(
                        "episode of 1,000 steps",
                        HardModelGenerator.createDelayedRewardModel(1000, 0, true),
                        "total",
                        1),
                argumentSet(
                        "observed corridor with a distractor reward",
                        HardModelGenerator.createCorridorModel(20, true),
                        "average",
                        1.0 / 20),
                argumentSet(
                        "aliased corridor with a distractor reward",
                        HardModelGenerator.createCorridorModel(20, false),
                        "average",
                        1.0 / 20),
                argumentSet("rare observation", HardModelGenerator.createRareObservationModel(1000), "average", 1.999),
                argumentSet(
                        "rare absorbing failure",
                        HardModelGenerator.createAbsorbingFailureModel(0.02, true, 0),
                        "average",
                        1),
                argumentSet("100 actions", HardModelGenerator.createLargeActionSpaceModel(100), "average", 0.7),
                argumentSet(
                        "combination lock of length 6",
                        HardModelGenerator.createCombinationLockModel(6),
                        "average",
                        1.0 / 6));
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 150})
    void untriedActionHasProbabilityZero(int stepCount) {
        Training training = runToCompletion(createTraining(
                HardModelGenerator.createLargeActionSpaceModel(100), "'steps': %d, 'seed': 1".formatted(stepCount)));
        QValues qValues = training.getQValues();

        assertThat(qValues.isVisited(0)).isTrue();
        assertThat(IntStream.range(0, 100).filter(action -> qValues.getVisitCount(0, action) == 0))
                .isNotEmpty()
                .allMatch(action -> training.getPolicy().getProbability(0, action) == 0);
    }

    @ParameterizedTest
    @MethodSource("createHardModelCases")
    void reachesNearOptimalValue(Problem model, String objective, double optimalValue) {
        Training training = runToCompletion(
                createTraining(model, "'steps': 5000000, 'seed': 1, 'objective': '%s'".formatted(objective)));

        assertThat(training.result(false)
                        .value()
                        .selectValue(training.getCriterion().objective()))
                .isGreaterThan(0.95 * optimalValue);
    }

    @ParameterizedTest
    @CsvSource({
        "jsj, 0, 'average', 1",
        "jsj, 0, 'discounted', 0.95",
        "jsj, 0.02, 'total', 1",
        "exact, 0, 'average', 1",
        "exact, 0, 'discounted', 0.95",
        "exact, 0.02, 'total', 1"
    })
    void assignsZeroProbabilityToAbsorbingFailureAction(
            String algorithm, double terminationProbability, String objective, double discount) {
        String settingsJson = "'algorithm': '%s', 'objective': '%s', 'discount': %s, 'seed': 1"
                .formatted(algorithm, objective, discount);

        for (boolean isFailureObserved : new boolean[] {true, false}) {
            assertThat(trainPolicy(
                                    HardModelGenerator.createAbsorbingFailureModel(
                                            1, isFailureObserved, terminationProbability),
                                    settingsJson)
                            .policy()
                            .getProbability(0, 1))
                    .isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 5, 6, 7})
    void avoidsUnobservedNonterminatingStateForEverySeed(int seed) {
        TrainingResult result = trainPolicy(
                HardModelGenerator.createAbsorbingFailureModel(1, false, 0.02),
                "'objective': 'total', 'seed': " + seed);

        assertThat(result.value().totalReturn()).isCloseTo(50, within(1e-6));
    }

    @ParameterizedTest
    @CsvSource({"1e-6, 0", "1e6, 0", "1, 1000", "1e90, 0"})
    void policyIsInvariantToRewardScaleAndOffset(double scale, double offset) {
        for (String discount : new String[] {"1", "0.9"}) {
            String settingsJson = "'steps': 50000, 'seed': 1, 'discount': " + discount;

            assertThat(trainPolicy(createAlternationModel(scale, offset), settingsJson)
                            .policy()
                            .copyProbabilities())
                    .containsExactly(
                            trainPolicy(createAlternationModel(1, 0), settingsJson)
                                    .policy()
                                    .copyProbabilities(),
                            within(0.02));
        }
    }

    /**
     * The action selects the next state. A state change has reward 1; a self-loop has 0 in state 0 and 0.5 in state 1.
     */
    private static Problem createAlternationModel(double scale, double offset) {
        return new TestModelBuilder(2, 2, (_, action, row) -> row.addWeight(action, 1))
                .withObservations(1, true, (_, _, row) -> row.addWeight(0, 1))
                .withRewards((state, action) -> offset + scale * (state.equals(action) ? 0.5 * state : 1))
                .build();
    }

    @Test
    void convergesToMatrixGameEquilibrium() {
        Policy policy = runToCompletion(
                        createTraining(createBuiltInProblem("matrix-game"), "'steps': 100000, 'seed': 1"))
                .getPolicy();

        assertThat(policy.copyProbabilities())
                .containsExactly(new double[] {1 / 9.0, 1 / 9.0, 1 / 3.0, 1 / 9.0, 1 / 3.0}, within(0.03));
    }

    @ParameterizedTest
    @ValueSource(strings = {"'nodes': 4", "'window': 3"})
    void policyWithMemoryOutperformsBestMemorylessPolicy(String memoryJson) {
        TrainingResult result = trainPolicy(
                createBuiltInProblem("grid-world"), "'steps': 400000, 'seed': 1, 'memory': {%s}".formatted(memoryJson));

        assertThat(result.value().averageReward())
                .isGreaterThan(1.3 * result.baselines().bestMemoryless().value());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void shapingEndsBeforeEarlyStopOfLargeBudget(int restartCount) {
        Training training = createTraining(
                createBuiltInProblem("tiger"), "'steps': 2000000000, 'seed': 1, 'restarts': " + restartCount);
        training.advance(20_000_000);

        // The return is -20 for always listening, and about -900 for the policy learned under penalty scaling.
        assertThat(training.result(true).value().discountedReturn()).isGreaterThan(-30);
    }

    @ParameterizedTest
    @CsvSource({"tiger, discounted, 1", "short-corridor, total, 1", "short-corridor, total, 8"})
    void checkpointRestoresShapingAndEpisodeState(String problemName, String objective, int restartCount) {
        String settingsJson =
                "'steps': 200003, 'seed': 2, 'objective': '%s', 'restarts': %d".formatted(objective, restartCount);
        Training resumed = runWithCheckpoints(createBuiltInProblem(problemName), settingsJson, 5003);

        assertThat(resumed.getPolicy().copyProbabilities())
                .isEqualTo(runToCompletion(createTraining(createBuiltInProblem(problemName), settingsJson))
                        .getPolicy()
                        .copyProbabilities());
    }

    @Test
    void checkpointRestoresSuccessiveHalvingInEveryRung() {
        String settingsJson = "'steps': 2000000, 'seed': 3";
        Training resumed = runWithCheckpoints(createBuiltInProblem("tiger"), settingsJson, 70_001);
        Training uninterrupted = runToCompletion(createTraining(createBuiltInProblem("tiger"), settingsJson));

        assertThat(resumed.result(false).restarts())
                .isEqualTo(uninterrupted.result(false).restarts());
        assertThat(resumed.getQValues().getValue(0, 0))
                .isEqualTo(uninterrupted.getQValues().getValue(0, 0));
        assertThat(resumed.progress().steps()).isEqualTo(2_000_000);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 31, 33, 1001})
    void consumesSmallBudgetExactly(long stepBudget) {
        assertThat(runToCompletion(createTraining(createBuiltInProblem("grid-world"), "'steps': " + stepBudget))
                        .progress()
                        .steps())
                .isEqualTo(stepBudget);
    }

    @Test
    void unvisitedAgentStateRetainsInitialProbabilities() {
        Problem model = new TestModelBuilder(1, 2, (_, _, row) -> row.addWeight(0, 1))
                .withObservations(2, true, (_, _, row) -> row.addWeight(0, 1))
                .withRewards((_, action) -> action)
                .build();
        Policy initialPolicy = new Policy(new Memoryless(model.getSpaces()), new double[] {1, 0, 0.9999, 0.0001});

        Training training = runToCompletion(
                new Training(model, Settings.of(Algorithm.JSJ, 50_000L, 1), initialPolicy, Limits.DEFAULT, Crew.ALONE));

        assertThat(training.getPolicy().copyProbabilities()).containsExactly(0, 1, 0.9999, 0.0001);
        assertThat(training.getQValues().isVisited(1)).isFalse();
    }

    @Test
    void allocationAndCheckpointSizeDoNotGrowWithStepCount() {
        var threadBean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Training training =
                createTraining(createBuiltInProblem("grid-world"), "'steps': 1000000000, 'restarts': 1, 'seed': 1");
        training.advance(30_000_000); // The warm-up runs have 25,500,000 steps.
        long initialAllocatedBytes = threadBean.getCurrentThreadAllocatedBytes();

        training.advance(20_000_000);

        assertThat((double) (threadBean.getCurrentThreadAllocatedBytes() - initialAllocatedBytes) / 20_000_000)
                .isLessThan(0.1);
        assertThat(training.saveCheckpoint().length).isLessThan(100_000);
    }

    @Test
    void consumesBudgetExactlyWhenFinalValidationIsCapped() {
        Training training = runToCompletion(
                createTraining(createBuiltInProblem("grid-world"), "'steps': 50000017, 'seconds': 1e6, 'seed': 1"));

        assertThat(training.progress().steps()).isEqualTo(50_000_017);
        assertThat(training.result(false).stopReason()).isEqualTo(StopReason.STEPS);
    }
}

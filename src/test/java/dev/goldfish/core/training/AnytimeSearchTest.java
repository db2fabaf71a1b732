package dev.goldfish.core.training;

import static dev.goldfish.core.training.TrainingFixtures.createBuiltInProblem;
import static dev.goldfish.core.training.TrainingFixtures.createContext;
import static dev.goldfish.core.training.TrainingFixtures.createTraining;
import static dev.goldfish.core.training.TrainingFixtures.runToCompletion;
import static dev.goldfish.core.training.TrainingFixtures.runWithCheckpoints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.learning.BatchLearner;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.PolicySearch;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests runs that are stopped early, or that have many restarts. */
class AnytimeSearchTest {
    private static final Problem GRID_WORLD = createBuiltInProblem("grid-world");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tiger      | 'steps': 1000000000000                              | 150000  | -25
            tiger      | 'steps': 1000000000000000, 'restarts': 10000        | 1000000 | -25
            tiger      | 'steps': 100000000                                  | 4000000 | -25
            tiger      | 'seconds': 1e6                                      | 500000  | -25
            grid-world | 'steps': 1000000000000                              | 1000000 | 0.055
            grid-world | 'steps': 1000000000000, 'memory': {'nodes': 4}      | 1000000 | 0.1
            """)
    void earlyStopReturnsGoodPolicy(String problemName, String settingsJson, long work, double minValue) {
        Problem problem = createBuiltInProblem(problemName);
        Training training = createTraining(problem, "'seed': 1, " + settingsJson);
        training.advance(work);

        assertThat(PolicyEvaluator.computeExactValueIfCheap(problem, training.getPolicy(), training.getCriterion())
                        .orElseThrow())
                .as("value before the stop")
                .isGreaterThan(minValue);
        assertThat(training.result(true)
                        .value()
                        .selectValue(training.getCriterion().objective()))
                .isGreaterThan(minValue);
    }

    @Test
    void earlyStopWithoutExactValuesReturnsEquilibrium() {
        Training training = createTraining(createBuiltInProblem("matrix-game"), "'steps': 1000000000000, 'seed': 1");
        training.advance(400_000);

        assertThat(training.result(true).policy().copyProbabilities())
                .containsExactly(new double[] {1 / 9.0, 1 / 9.0, 1 / 3.0, 1 / 9.0, 1 / 3.0}, within(0.03));
    }

    @Test
    void checkpointsOfWarmUpAndMainRunProduceIdenticalResult() {
        String settingsJson = "'steps': 7500001, 'seed': 1";
        Training expected = runToCompletion(createTraining(GRID_WORLD, settingsJson));
        Training actual = createTraining(GRID_WORLD, settingsJson);

        actual.restoreCheckpoint(
                runWithCheckpoints(GRID_WORLD, settingsJson, 130_003).saveCheckpoint());

        assertThat(actual.getPolicy().copyProbabilities())
                .isEqualTo(expected.getPolicy().copyProbabilities());
        assertThat(actual.progress().steps()).isEqualTo(7_500_001);
    }

    @Test
    void checkpointWithoutWarmUpContinuesUnchanged() {
        TrainingContext context = createContext(GRID_WORLD, createTraining(GRID_WORLD, "'seed': 1"));
        AnytimeSearch.RunFactory runFactory = (runContext, stepBudget, _) ->
                new JsjSearchFactory().createRun(runContext, new Hyperparameters(Map.of()), null, stepBudget, null);
        PolicySearch expected = new AnytimeSearch(context, runFactory, 1_000_000_000, 0);
        PolicySearch actual = new AnytimeSearch(context, runFactory, 1_000_000_000, 1_000_000_000);
        expected.advance(200_000, 0);

        actual.restoreCheckpoint(expected.saveCheckpoint());
        expected.advance(200_000, 0);
        actual.advance(200_000, 0);

        assertThat(actual.saveCheckpoint()).isEqualTo(expected.saveCheckpoint());
    }

    @Test
    void paperAlgorithmWithConstantParametersIsIndependentOfBudget() {
        Training expected = createTraining(GRID_WORLD, "'algorithm': 'jsj-1995', 'steps': 120000, 'seed': 1");
        PolicySearch actual = Algorithm.JSJ_1995
                .resolveSearchFactory()
                .createSearchSpec(createContext(GRID_WORLD, expected), Settings.of(Algorithm.JSJ_1995, 1L << 40, 1))
                .search();

        while (actual.getStepCount() < 120_000) {
            actual.advance(1, 0);
        }
        actual.finishEarly();

        assertThat(actual.getPolicy().copyProbabilities())
                .isEqualTo(runToCompletion(expected).getPolicy().copyProbabilities());
    }

    /** The time fraction is an argument, so the test counts steps instead of measuring time. */
    @ParameterizedTest
    @EnumSource(value = Algorithm.class, names = "EXACT", mode = EnumSource.Mode.EXCLUDE)
    void workPerCallIsIndependentOfRestartCount(Algorithm algorithm) {
        Training training = createTraining(
                GRID_WORLD, "'algorithm': '%s', 'seconds': 1, 'restarts': 10000, 'seed': 1".formatted(algorithm));
        PolicySearch search = algorithm
                .resolveSearchFactory()
                .createSearchSpec(createContext(GRID_WORLD, training), training.getSettings())
                .search();

        for (double timeFraction : new double[] {0, 0.2, 0.4, 0.6, 0.8, 1}) {
            long previousStepCount = search.getStepCount();
            assertThat(search.advance(1000, timeFraction)).isTrue();
            assertThat(search.getStepCount() - previousStepCount)
                    .isLessThanOrEqualTo(32L * BatchLearner.MAX_BATCH_SIZE);
        }

        assertThat(search.advance(1000, 1)).isFalse();
        assertThat(search.getRestartValues()).hasSize(3 * 32);
    }

    @Test
    void resultOfSeveralGroupsIsIndependentOfCheckpoints() {
        String settingsJson = "'steps': 200003, 'restarts': 70, 'seed': 1";
        TrainingResult expected =
                runToCompletion(createTraining(GRID_WORLD, settingsJson)).result(false);
        Training training = runWithCheckpoints(GRID_WORLD, settingsJson, 3001);
        TrainingResult actual = training.result(false);

        assertThat(actual.policy().copyProbabilities())
                .isEqualTo(expected.policy().copyProbabilities());
        assertThat(actual.restarts()).isEqualTo(expected.restarts());
        assertThat(actual.restarts().count()).isEqualTo(70);
        assertThat(training.progress().steps()).isEqualTo(200_003);
    }
}

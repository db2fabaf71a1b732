package dev.goldfish.core.training;

import static dev.goldfish.core.training.TrainingFixtures.createBuiltInProblem;
import static dev.goldfish.core.training.TrainingFixtures.createTraining;
import static dev.goldfish.core.training.TrainingFixtures.runToCompletion;
import static dev.goldfish.core.training.TrainingFixtures.runWithCheckpoints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.rollout.Hyperparameters;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Contract tests, parameterized over every {@link Algorithm}. */
class AlgorithmContractTest {
    private static final Problem GRID_WORLD = createBuiltInProblem("grid-world");
    private static final Crew PARALLEL_CREW = tasks -> tasks.parallelStream().forEach(Runnable::run);

    private static String createSettingsJson(Algorithm algorithm) {
        return "'algorithm': '%s', 'seed': 5, 'restarts': 3".formatted(algorithm)
                + (algorithm.usesSampling() ? ", 'steps': 60001" : "");
    }

    private static double[] trainProbabilities(Training training) {
        return runToCompletion(training).getPolicy().copyProbabilities();
    }

    @ParameterizedTest
    @EnumSource(Algorithm.class)
    void restoredCheckpointsProduceIdenticalPolicy(Algorithm algorithm) {
        String settingsJson = createSettingsJson(algorithm) + ", 'memory': {'nodes': 2}";
        // Prime, so that checkpoints fall inside batches and evaluations.
        Training resumed = runWithCheckpoints(GRID_WORLD, settingsJson, algorithm.usesSampling() ? 30_011 : 3001);

        assertThat(trainProbabilities(resumed)).isEqualTo(trainProbabilities(createTraining(GRID_WORLD, settingsJson)));
    }

    @ParameterizedTest
    @EnumSource(Algorithm.class)
    void resolvedSettingsReproducePolicyInParallel(Algorithm algorithm) {
        Training expected =
                createTraining(GRID_WORLD, createSettingsJson(algorithm).replace("'seed': 5, ", ""));

        Training actual = new Training(GRID_WORLD, expected.getSettings(), null, Limits.DEFAULT, PARALLEL_CREW);

        assertThat(actual.getSettings()).isEqualTo(expected.getSettings());
        assertThat(trainProbabilities(actual)).isEqualTo(trainProbabilities(expected));
    }

    @ParameterizedTest
    @EnumSource(Algorithm.class)
    void consumesExactBudgetAndReportsRestartStatistics(Algorithm algorithm) {
        Training training = runToCompletion(createTraining(GRID_WORLD, createSettingsJson(algorithm)));
        TrainingResult result = training.result(false);

        assertThat(training.progress().fraction()).isEqualTo(1);
        assertThat(result.restarts().count()).isEqualTo(3);
        assertThat(result.restarts().best())
                .isGreaterThanOrEqualTo(result.restarts().worst());
        if (algorithm.usesSampling()) {
            assertThat(training.progress().steps()).isEqualTo(60_001);
            assertThat(result.stopReason()).isEqualTo(StopReason.STEPS);
        }
    }

    @ParameterizedTest
    @EnumSource(Algorithm.class)
    void stopsWhenTimeBudgetIsExhausted(Algorithm algorithm) {
        String settingsJson = "'algorithm': '%s', 'seconds': 0.01, 'restarts': 1000".formatted(algorithm);

        assertThat(TrainingFixtures.trainPolicy(
                                createBuiltInProblem("tiger"), settingsJson + ", 'memory': {'nodes': 6}")
                        .stopReason())
                .isEqualTo(StopReason.SECONDS);
    }

    @ParameterizedTest
    @EnumSource(Algorithm.class)
    void stopBeforeFirstStepReturnsUniformPolicy(Algorithm algorithm) {
        TrainingResult result =
                createTraining(GRID_WORLD, createSettingsJson(algorithm)).result(true);

        assertThat(result.stopReason()).isEqualTo(StopReason.STOPPED);
        assertThat(result.value().averageReward())
                .isEqualTo(result.baselines().uniform().value());
    }

    @ParameterizedTest
    @EnumSource(Algorithm.class)
    void neverSelectsForbiddenAction(Algorithm algorithm) {
        Problem problem = new TestModelBuilder(1, 3, (_, _, row) -> row.addWeight(0, 1))
                .withObservations(1, true, (_, _, row) -> row.addWeight(0, 1))
                .withRewards((_, action) -> action)
                .build(Map.of("0", List.of("0", "1")));

        Training training = runToCompletion(createTraining(problem, createSettingsJson(algorithm)));

        assertThat(training.getPolicy().getProbability(0, 2)).isZero();
        assertThat(training.getQValues().getVisitCount(0, 2)).isZero();
    }

    @ParameterizedTest
    @EnumSource(Algorithm.class)
    void rejectsUnusedHyperparameter(Algorithm algorithm) {
        assertThatThrownBy(() ->
                        createTraining(GRID_WORLD, createSettingsJson(algorithm) + ", 'parameters': {'momentum': 1}"))
                .hasMessageContaining("parameters.momentum is not used by " + algorithm);
    }

    @ParameterizedTest
    @EnumSource(Algorithm.class)
    void resumesFromPolicyAfterCheckpointVersionMismatch(Algorithm algorithm) {
        Policy trainedPolicy = TrainingFixtures.trainPolicy(GRID_WORLD, "'steps': 100000, 'seed': 1")
                .policy();
        byte[] incompatibleCheckpoint =
                createTraining(GRID_WORLD, createSettingsJson(algorithm)).saveCheckpoint();
        incompatibleCheckpoint[Long.BYTES - 1]++;
        Training training = createTraining(GRID_WORLD, createSettingsJson(algorithm));
        assertThatThrownBy(() -> training.restoreCheckpoint(incompatibleCheckpoint))
                .hasMessage("Training checkpoint version is 3; expected 2.");

        training.resumeFromPolicy(trainedPolicy, 60_000);
        Training restored = createTraining(GRID_WORLD, createSettingsJson(algorithm));
        restored.restoreCheckpoint(training.saveCheckpoint());

        assertThat(trainProbabilities(restored)).isEqualTo(trainProbabilities(training));
        assertThat(training.progress().steps()).isGreaterThan(60_000);
        assertThat(training.result(false).value().averageReward()).isGreaterThan(0.04);
    }

    @ParameterizedTest
    @EnumSource(value = Algorithm.class, names = "EXACT", mode = EnumSource.Mode.EXCLUDE)
    void allocationPerRestartDoesNotExceedEstimate(Algorithm algorithm) {
        int restartCount = 30;
        String settingsJson = "'algorithm': '%s', 'seconds': 3600, 'restarts': %d".formatted(algorithm, restartCount);
        createTraining(GRID_WORLD, createSettingsJson(algorithm)).advance(1);
        Training training = createTraining(GRID_WORLD, settingsJson);
        SuccessiveHalving mainRun = ((LearnerSearchFactory) algorithm.resolveSearchFactory())
                .createRun(
                        TrainingFixtures.createContext(GRID_WORLD, training),
                        new Hyperparameters(Map.of()),
                        restartCount,
                        1L << 60,
                        3600.0);
        ThreadMXBean threadBean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long initialAllocatedBytes = threadBean.getCurrentThreadAllocatedBytes();

        mainRun.advance(1, 0);

        assertThat((double) (threadBean.getCurrentThreadAllocatedBytes() - initialAllocatedBytes) / restartCount)
                .isBetween(1.0, algorithm.estimateBytesPerRestart(training.getSettings()));
    }
}

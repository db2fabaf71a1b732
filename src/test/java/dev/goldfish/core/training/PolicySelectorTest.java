package dev.goldfish.core.training;

import static dev.goldfish.core.training.TrainingFixtures.createBuiltInProblem;
import static dev.goldfish.core.training.TrainingFixtures.createTraining;
import static dev.goldfish.core.training.TrainingFixtures.runToCompletion;
import static dev.goldfish.core.training.TrainingFixtures.trainPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the post-processing of a learned policy. */
class PolicySelectorTest {
    /** Action 1 is the only exit from state 0, and costs {@code penalty} in state 1, which looks the same. */
    private static Problem createRareExitModel(double penalty) {
        double[][] costs = {{0.001, 1}, {1, penalty}, {0, 0}};
        int[][] nextStates = {{0, 1}, {2, 1}, {2, 2}};
        return new TestModelBuilder(3, 2, (state, action, row) -> row.addWeight(nextStates[state][action], 1))
                .withObservations(1, true, (_, _, row) -> row.addWeight(0, 1))
                .withCosts((state, action) -> costs[state][action])
                .build();
    }

    /** A machine has reward 1 until it jams unobserved. Action 1 resets it, with reward −20. */
    private static Problem createJamModel() {
        return new TestModelBuilder(2, 2, (state, action, row) -> {
                    double jamProbability = action == 1 ? 0 : state == 1 ? 1 : 0.001;
                    row.addWeight(0, 1 - jamProbability).addWeight(1, jamProbability);
                })
                .withObservations(1, true, (_, _, row) -> row.addWeight(0, 1))
                .withRewards((state, action) -> action == 1 ? -20 : 1 - state)
                .build();
    }

    @ParameterizedTest
    @CsvSource({"5000, 1", "5000, 2", "500, 3", "50000, 4"})
    void retainsRareActionThatEndsEpisodes(double penalty, int seed) {
        double optimalCost = 2 + 2 * Math.sqrt(0.001 * penalty);

        assertThat(trainPolicy(createRareExitModel(penalty), "'steps': 1000000, 'seed': " + seed)
                        .value()
                        .totalReturn())
                .isLessThan(2 * optimalCost);
    }

    /** The learning rate is 0, so the learned policy is the initial one. Its value is 0.67, and 0 without resets. */
    @ParameterizedTest
    @EnumSource(
            value = Algorithm.class,
            names = {"EXACT", "JSJ"},
            mode = EnumSource.Mode.EXCLUDE)
    void paperAlgorithmPrunesNeededActionOnlyOnRequest(Algorithm algorithm) {
        String settingsJson =
                "'algorithm': '%s', 'steps': 100, 'seed': 1, 'parameters': {'learningRate': 0, 'minProbability': 0.01%s}";

        assertThat(trainOnJamModel(settingsJson.formatted(algorithm, ""))).isGreaterThan(0.6);
        assertThat(trainOnJamModel(settingsJson.formatted(algorithm, ", 'cutoff': 0.015")))
                .isZero();
    }

    /** Trains with the resolved settings, as the service does. */
    private static double trainOnJamModel(String settingsJson) {
        Problem model = createJamModel();
        Policy initialPolicy = new Policy(new Memoryless(model.getSpaces()), new double[] {0.988, 0.012});
        Settings resolvedSettings = createTraining(model, settingsJson).getSettings();
        return runToCompletion(new Training(model, resolvedSettings, initialPolicy, Limits.DEFAULT, Crew.ALONE))
                .result(false)
                .value()
                .averageReward();
    }

    @Test
    void defaultCutoffDoesNotApplyWithoutExactValues() {
        Problem game = createBuiltInProblem("matrix-game");
        Policy initialPolicy =
                new Policy(new Memoryless(game.getSpaces()), new double[] {0.025, 0.225, 0.25, 0.25, 0.25});
        Settings settings = TrainingFixtures.parseSettings("'algorithm': 'jsj-1995', 'steps': 1, 'seed': 1");

        assertThat(runToCompletion(new Training(game, settings, initialPolicy, Limits.DEFAULT, Crew.ALONE))
                        .getPolicy()
                        .getProbability(0, 0))
                .isBetween(0.02, 0.03);
    }
}

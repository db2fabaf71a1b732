package dev.goldfish.core.training;

import static dev.goldfish.core.training.TrainingFixtures.createBuiltInProblem;
import static dev.goldfish.core.training.TrainingFixtures.createTraining;
import static dev.goldfish.core.training.TrainingFixtures.runToCompletion;
import static dev.goldfish.core.training.TrainingFixtures.trainPolicy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.solving.Baselines;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainingResultTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            grid-world         | 'algorithm': 'exact'                         | Randomization improves on the best deterministic memoryless policy (0.0272)
            grid-world         | 'steps': 10                                  | achieves 0.0614: try more steps
            tiger              | 'steps': 1000000                             | Randomization does not improve on
            tiger              | 'algorithm': 'exact'                         | try "memory": {"nodes": 4}
            tiger              | 'algorithm': 'exact', 'memory': {'nodes': 4} | Discounted return is 19.4
            multi-server-queue | 'steps': 1000000                             | the best deterministic memoryless policy (0.874
            two-state          | 'steps': 100000, 'discount': 0.999999999     | memory may help
            matrix-game        | 'steps': 1000                                | Average reward per step is approximately
            """)
    void summaryReportsValueComparisonAndRecommendation(String problemName, String settingsJson, String expectedText) {
        assertThat(trainPolicy(createBuiltInProblem(problemName), "'seed': 1, " + settingsJson)
                        .summary())
                .contains(expectedText);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            short-corridor | total      | Total return per episode is -12 (uniform random policy: -12) | achieves -10.9
            tiger          | discounted | Discounted return is                                         | achieves -20
            """)
    void summaryOfPaperAlgorithmAssessesPolicyUnderModelObjective(
            String problemName, String objective, String expectedValue, String expectedBaseline) {
        Problem problem = createBuiltInProblem(problemName);
        Settings resolvedSettings = createTraining(problem, "'algorithm': 'jsj-1995', 'steps': 1, 'seed': 1")
                .getSettings();

        assertThat(runToCompletion(new Training(problem, resolvedSettings, null, Limits.DEFAULT, Crew.ALONE))
                        .result(false)
                        .summary())
                .startsWith("Average reward per step is ")
                .contains(
                        "jsj-1995 supports only objective average",
                        "this model's objective, " + objective,
                        expectedValue)
                .endsWith(expectedBaseline + ": try algorithm jsj or exact.");
    }

    @Test
    void reportsAllValuesAsCostsForCostModel() {
        Problem model = new TestModelBuilder(1, 2, (_, _, row) -> row.addWeight(0, 1))
                .withCosts((_, action) -> 1 + 5 * action)
                .build();
        Training training =
                runToCompletion(createTraining(model, "'steps': 100000, 'restarts': 2, 'discount': 0.9, 'seed': 1"));
        TrainingResult result = training.result(false);
        List<LearningCurve.CurvePoint> curve = training.getCurvePoints();

        assertThat(result.summary()).startsWith("Discounted cost is 10 (uniform random policy: 35)");
        assertThat(result.summary()).contains("The policy is near-optimal");
        assertThat(result.restarts().best()).isCloseTo(10, within(0.5));
        assertThat(training.progress().estimate()).isCloseTo(10, within(0.5));
        assertThat(curve.getLast().value()).isEqualTo(result.value().discountedReturn());
    }

    @Test
    void summaryUsesThreeSignificantDigitsWhenAllValuesAreEqual() {
        Problem model = new TestModelBuilder(1, 1, (_, _, row) -> row.addWeight(0, 1))
                .withRewards((_, _) -> 1 / 3.0)
                .build();

        assertThat(trainPolicy(model, "'steps': 100").summary()).startsWith("Average reward per step is 0.333 ");
    }

    @Test
    void learningCurveIsBoundedAndSorted() {
        LearningCurve curve = new LearningCurve(1);
        for (long step = 1; step <= 100_000; step++) {
            if (curve.recordWorkAndCheckDue(1)) {
                curve.addPoint(step, (double) step, Double.NaN);
            }
        }

        assertThat(curve.getPoints().stream().map(LearningCurve.CurvePoint::steps))
                .hasSizeBetween(200, 1000)
                .isSorted();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'objective': 'total'                               | needs a terminal state
            'objective': 'discounted'                          | needs a discount below 1
            'discount': 1.5                                    | from 0 to 1
            'algorithm': 'jsj-1995', 'objective': 'discounted' | supports only objective average
            'algorithm': 'exact', 'steps': 5                   | steps does not apply
            'steps': 2, 'restarts': 3                          | at least 3
            'restarts': 9000, 'memory': {'nodes': 8}           | 9,216,000 policy cells
            'parameters': {'learningrate': 1}                  | did you mean "learningRate"
            'parameters': {'cutoff': '0.5'}                    | must be a number from 0 to 1, not "0.5"
            """)
    void rejectsInvalidSettingsWithCause(String settingsJson, String expectedText) {
        assertThatThrownBy(() -> createTraining(createBuiltInProblem("grid-world"), settingsJson))
                .hasMessageContaining(expectedText);
    }

    @Test
    void summaryRoundsNearlyEqualValuesToSamePrecision() {
        Problem model = new TestModelBuilder(1, 2, (_, _, row) -> row.addWeight(0, 1))
                .withCosts((_, action) -> 1.8181 + 10 * action)
                .build();
        TrainingContext context = new TrainingContext(
                model,
                OptimalityCriterion.AVERAGE,
                new Memoryless(model.getSpaces()),
                null,
                1,
                Limits.DEFAULT,
                Crew.ALONE);
        PolicyValue nearOptimalValue =
                new PolicyValue(1.8188, null, null, PolicyValue.EvaluationMethod.EXACT, null, null);

        assertThat(new SummaryFormatter(
                                context,
                                Algorithm.JSJ,
                                nearOptimalValue,
                                Baselines.of(model, OptimalityCriterion.AVERAGE))
                        .formatSummary())
                .contains("cost per step is 1.82 ", "deterministic memoryless policy (1.82).");
    }
}

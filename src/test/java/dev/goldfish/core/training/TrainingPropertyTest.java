package dev.goldfish.core.training;

import static dev.goldfish.core.training.TrainingFixtures.createContext;
import static dev.goldfish.core.training.TrainingFixtures.createTraining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.ReferenceEvaluator;
import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.rollout.Hyperparameters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Property tests on seeded random models, for every algorithm, objective, memory type and way of ending. */
class TrainingPropertyTest {
    private static final long STEP_BUDGET = 20_000;
    private static final double TOLERANCE = 1e-6;

    /** {@code COMPLETION} is the step budget for a sampling algorithm, and convergence for {@code exact}. */
    private enum Ending {
        COMPLETION,
        SECONDS,
        STOP,
        STOP_AFTER_RESTORE
    }

    record TrainingCase(Algorithm algorithm, Objective objective, String memoryJson, Ending ending, int seed) {
        Model createModel() {
            for (long modelSeed = 1000L * seed; ; modelSeed++) {
                Model model = TestModelBuilder.createRandom(modelSeed).build();
                if (objective != Objective.TOTAL || model.hasTerminalState()) {
                    return model;
                }
            }
        }

        String createSettingsJson() {
            // A stopped run of jsj has warm-up runs. The time budget ends a run within its first few calls.
            String budgetJson = switch (ending) {
                case COMPLETION -> algorithm.usesSampling() ? "'steps': " + STEP_BUDGET : "'restarts': 2";
                case SECONDS -> "'seconds': 1e-9";
                case STOP, STOP_AFTER_RESTORE -> algorithm.usesSampling() ? "'steps': 1000000000" : "'restarts': 10000";
            };
            return "'algorithm': '%s', 'objective': '%s', 'discount': %s, 'memory': %s, 'seed': %d, %s"
                    .formatted(
                            algorithm,
                            objective,
                            objective == Objective.DISCOUNTED ? 0.9 : 1,
                            memoryJson,
                            seed,
                            budgetJson);
        }
    }

    static List<TrainingCase> createCases() {
        List<TrainingCase> cases = new ArrayList<>();
        for (Algorithm algorithm : Algorithm.values()) {
            for (Objective objective :
                    algorithm.requiresAverageObjective() ? List.of(Objective.AVERAGE) : List.of(Objective.values())) {
                for (String memoryJson : List.of("{'nodes': 1}", "{'nodes': 2}", "{'window': 2}")) {
                    for (Ending ending : Ending.values()) {
                        cases.add(new TrainingCase(algorithm, objective, memoryJson, ending, cases.size()));
                    }
                }
            }
        }
        return cases;
    }

    @ParameterizedTest
    @MethodSource("createCases")
    void reportedValueIsOfReturnedPolicyAndAtLeastLearnedValue(TrainingCase trainingCase) {
        Model model = trainingCase.createModel();
        Ending ending = trainingCase.ending();
        boolean isStopped = ending == Ending.STOP || ending == Ending.STOP_AFTER_RESTORE;
        Training training = createTraining(model, trainingCase.createSettingsJson());
        long maxStopWork = trainingCase.algorithm() == Algorithm.JSJ ? 400_000 : 40_000;
        training.advance(isStopped ? 1 + new Random(trainingCase.seed()).nextLong(maxStopWork) : Long.MAX_VALUE);
        Policy learnedPolicy =
                ending == Ending.COMPLETION && trainingCase.algorithm().usesSampling()
                        ? trainWithoutPostProcessing(model, training)
                        : training.getPolicy();
        if (ending == Ending.STOP_AFTER_RESTORE) {
            byte[] checkpoint = training.saveCheckpoint();
            training = createTraining(model, trainingCase.createSettingsJson());
            training.restoreCheckpoint(checkpoint);
            assertThat(training.getPolicy().copyProbabilities()).isEqualTo(learnedPolicy.copyProbabilities());
        }

        TrainingResult result = training.result(isStopped);

        OptimalityCriterion criterion = training.getCriterion();
        Double reportedValue = result.value().selectValue(criterion.objective());
        assertThat(training.getPolicy().copyProbabilities())
                .isEqualTo(result.policy().copyProbabilities());
        if (reportedValue == null) {
            assertThat(hasDefinedValue(model, learnedPolicy, criterion)).isFalse();
            return;
        }
        double value = computeReferenceValue(model, result.policy(), criterion);
        double tolerance = TOLERANCE * Math.max(1, Math.abs(value));
        assertThat(reportedValue).isCloseTo(value, within(tolerance));
        if (hasDefinedValue(model, learnedPolicy, criterion)) {
            assertThat(value).isGreaterThan(computeReferenceValue(model, learnedPolicy, criterion) - tolerance);
        }
    }

    private static Policy trainWithoutPostProcessing(Model model, Training training) {
        var factory = (LearnerSearchFactory) training.getSettings().algorithm().resolveSearchFactory();
        SuccessiveHalving run = factory.createRun(
                createContext(model, training), new Hyperparameters(Map.of("cutoff", 0)), null, STEP_BUDGET, null);
        boolean running = true;
        while (running) {
            running = run.advance(STEP_BUDGET, 0);
        }
        return run.findBestLearner().getResultPolicy();
    }

    private static boolean hasDefinedValue(Model model, Policy policy, OptimalityCriterion criterion) {
        return PolicyEvaluator.solveValue(PolicyEvaluator.MAX_WORK, model, policy, criterion)
                        .value()
                != null;
    }

    private static double computeReferenceValue(Model model, Policy policy, OptimalityCriterion criterion) {
        ReferenceEvaluator evaluator = new ReferenceEvaluator(model, policy);
        return switch (criterion.objective()) {
            case AVERAGE -> evaluator.computeAverageReward();
            case DISCOUNTED -> evaluator.computeDiscountedReturn(criterion.discount());
            case TOTAL -> evaluator.computeTotalReturn();
        };
    }
}

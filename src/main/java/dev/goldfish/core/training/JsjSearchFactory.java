package dev.goldfish.core.training;

import dev.goldfish.core.learning.jsj.BudgetedJsj;
import dev.goldfish.core.learning.jsj.BudgetedJsj.JsjRunConfig;
import dev.goldfish.core.learning.jsj.ExplorationConfig;
import dev.goldfish.core.learning.jsj.ExplorationConfig.ShapingMode;
import dev.goldfish.core.learning.jsj.JsjTuning;
import dev.goldfish.core.learning.jsj.JsjTuning.PresetTuning;
import dev.goldfish.core.learning.jsj.JsjTuning.ShapingTuning;
import dev.goldfish.core.learning.jsj.JsjTuning.StepBudgetTuning;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.Learner;
import dev.goldfish.core.training.HalvingTuning.PopulationTuning;
import java.util.Arrays;
import org.apache.commons.rng.UniformRandomProvider;

/** Creates the search of {@code jsj}: successive halving over as many exploration presets as the budget can rank. */
final class JsjSearchFactory extends LearnerSearchFactory {
    private static final StepBudgetTuning BUDGET_TUNING = JsjTuning.DEFAULT.stepBudget();
    private static final ShapingTuning SHAPING_TUNING = JsjTuning.DEFAULT.shaping();
    private static final PresetTuning PRESETS = JsjTuning.DEFAULT.presets();
    private static final PopulationTuning POPULATION_TUNING = HalvingTuning.DEFAULT.population();

    @Override
    long getDefaultStepBudget(TrainingContext context) {
        int multiplier = 1 + context.memory().getEntryCount() / BUDGET_TUNING.entriesPerIncrement();
        return BUDGET_TUNING.defaultBaseSteps() * Math.min(BUDGET_TUNING.maxMultiplier(), multiplier);
    }

    @Override
    long getMaxBatchSize(long stepBudget) {
        return BudgetedJsj.getMaxBatchSize(stepBudget);
    }

    @Override
    HalvingSchedule createDefaultSchedule(TrainingContext context, long stepBudget) {
        int entryCount = context.memory().getEntryCount();
        long stepsPerCandidate =
                POPULATION_TUNING.stepsPerCandidate() + POPULATION_TUNING.stepsPerPolicyEntry() * entryCount;
        long maxCandidateCount =
                Math.min(POPULATION_TUNING.maxTotalEntryCount() / entryCount, stepBudget / stepsPerCandidate);
        int presetCount = PRESETS.configs().size();
        int candidateCount = Math.clamp(maxCandidateCount, 1, presetCount);
        return HalvingSchedule.createMultiRung(candidateCount, candidateCount == presetCount);
    }

    @Override
    Learner createLearner(TrainingContext context, CandidateConfig candidate, Hyperparameters hyperparameters) {
        HalvingSchedule schedule = candidate.schedule();
        ExplorationConfig exploration = PRESETS.selectConfig(
                candidate.presetIndex(), schedule.getFirstRung().candidateCount());
        Policy behaviorPolicy = context.initialPolicy() == null && exploration.initialLogitStdDev() > 0
                ? addActionBias(
                        candidate.initialPolicy(),
                        exploration.initialLogitStdDev(),
                        context.createGenerator(-1 - candidate.index()))
                : candidate.initialPolicy();
        long stepBudget = 1 + (long) (schedule.bestCandidateBudgetFraction() * (double) candidate.expectedStepCount());
        double shapingEndFraction = Math.min(
                SHAPING_TUNING.maxEndFraction(),
                SHAPING_TUNING.firstRungEndFraction() * schedule.getFirstRung().endProgress());
        if (exploration.shapingMode() == ShapingMode.CONDITIONAL_PENALTY_SCALING) {
            // The population may have no unshaped candidate, and a run with a very large budget is usually stopped
            // early. Shaping therefore lasts no longer than it would with the default budget.
            shapingEndFraction = Math.min(
                    shapingEndFraction,
                    SHAPING_TUNING.maxEndFraction()
                            * (double) (getDefaultStepBudget(context) + 1)
                            / (double) stepBudget);
        }
        return new BudgetedJsj(
                candidate.initialPolicy(),
                context.criterion(),
                new JsjRunConfig(
                        behaviorPolicy, context.initialPolicy() != null, exploration, stepBudget, shapingEndFraction),
                hyperparameters);
    }

    /**
     * Adds one Gaussian bias per joint action to the logits of every agent state. Correlated actions reach more distant
     * states than a random walk does.
     */
    private static Policy addActionBias(Policy policy, double logitStdDev, UniformRandomProvider random) {
        double[] factors = new double[policy.getMemory().getJointActionCount()];
        Arrays.setAll(factors, _ -> StrictMath.exp(logitStdDev * Seeds.sampleGaussian(random)));
        double[] weights = policy.copyProbabilities();
        Arrays.setAll(weights, entry -> weights[entry] * factors[entry % factors.length]);
        return Policy.fromWeights(policy.getMemory(), weights);
    }
}

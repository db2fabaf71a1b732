package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.learning.jsj.ExplorationConfig.HorizonMode;
import dev.goldfish.core.learning.jsj.ExplorationConfig.ShapingMode;
import java.util.List;

/**
 * The tuning constants of the default learner. A component without a stated unit is dimensionless.
 *
 * <p>Classes read them through {@code static final} fields, so the JIT compiler treats them as constants. Changing a
 * value changes the policy for a given seed. Changing {@code advantage}, {@code optimizer}, {@code online} or
 * {@code clipping} also changes the policies of stored live sessions, which replay their journals.
 *
 * @param advantage used by both learners
 * @param optimizer used by both learners
 * @param online used by {@link OnlineJsj} only; {@code budgeted} has the corresponding values of {@link BudgetedJsj}
 * @param clipping used by {@link OnlineJsj} only
 * @param budgeted used by {@link BudgetedJsj} only, as are all the following components
 */
public record JsjTuning(
        AdvantageTuning advantage,
        OptimizerTuning optimizer,
        OnlineTuning online,
        ClippingTuning clipping,
        BudgetedTuning budgeted,
        StepBudgetTuning stepBudget,
        BatchTuning batch,
        LearningRateTuning learningRate,
        HorizonTuning horizon,
        TimescaleTuning timescale,
        TrajectoryTuning trajectory,
        ShapingTuning shaping,
        PresetTuning presets) {

    public static final JsjTuning DEFAULT = new JsjTuning(
            new AdvantageTuning(
                    /* minAverageRewardRate= */ 0.1,
                    /* minEligibility= */ 0.02,
                    /* maxTracedSegmentHorizons= */ 3,
                    /* terminationWeight= */ 2,
                    /* minQHistoryVisits= */ 30,
                    /* qHistoryRatio= */ 9),
            new OptimizerTuning(
                    /* gradientWindowUpdates= */ 80,
                    /* maxLowerBoundMass= */ 0.01,
                    /* lowerBoundMassFactor= */ 100,
                    /* alternativeCutoffFactor= */ 30),
            new OnlineTuning(
                    /* valueLearningRate= */ 0.085,
                    /* explorationRate= */ 0.02,
                    /* regularizationWeight= */ 0.25,
                    /* baseLogitRange= */ 4,
                    /* cutoffMass= */ 0.05,
                    /* minBatchSize= */ 32,
                    /* maxBatchSize= */ 256,
                    /* initialLearningRate= */ 0.2,
                    /* minLearningRate= */ 0.07,
                    /* learningRateDecayBatches= */ 50,
                    /* minTraceHorizon= */ 20,
                    /* episodesPerHorizon= */ 10),
            new ClippingTuning(/* maxGrowthFactor= */ 10, /* magnitudeDecay= */ 1 - 1e-6),
            new BudgetedTuning(
                    /* valueLearningRate= */ 0.25,
                    /* explorationRate= */ 0.045,
                    /* regularizationWeight= */ 0.013,
                    /* controllerRegularizationWeight= */ 0.08,
                    /* logitRange= */ 12,
                    /* cutoffMass= */ 0.1,
                    /* maxCutoff= */ 0.001,
                    /* averagingStartFraction= */ 0.8,
                    /* residualExplorationRates= */ List.of(0.0045, 0.00045)),
            new StepBudgetTuning(
                    /* referenceSteps= */ 100_000,
                    /* defaultBaseSteps= */ 10_000_000,
                    /* entriesPerIncrement= */ 100,
                    /* maxMultiplier= */ 20),
            new BatchTuning(
                    /* referenceSize= */ 380,
                    /* budgetExponent= */ 0.57,
                    /* minSize= */ 32,
                    /* maxSize= */ 16_384,
                    /* stepsPerEnvironment= */ 200,
                    /* trajectoriesPerEnvironment= */ 2,
                    /* minStepsPerEnvironment= */ 8),
            new LearningRateTuning(
                    /* referenceRate= */ 0.175,
                    /* budgetExponent= */ -0.15,
                    /* controllerBudgetExponent= */ 0,
                    /* minRate= */ 0.02,
                    /* maxRate= */ 0.3,
                    /* shapingFactor= */ 1.5),
            new HorizonTuning(
                    /* referenceFinalHorizon= */ 36,
                    /* smallBudgetExponent= */ 0.5,
                    /* largeBudgetExponent= */ 0.12,
                    /* minFinalHorizon= */ 4,
                    /* initialHorizon= */ 24,
                    /* shortInitialHorizon= */ 6,
                    /* initialTrajectoryFraction= */ 0.5,
                    /* timescaleFactor= */ 2,
                    /* longModeFactor= */ 4,
                    /* maxHorizonFactor= */ 2),
            new TimescaleTuning(/* sampleSize= */ 128, /* decay= */ 0.99),
            new TrajectoryTuning(
                    /* baseLengthHorizons= */ 8,
                    /* frequentResetsEndFraction= */ 0.5,
                    /* growthRate= */ 2,
                    /* episodeLengthFactor= */ 5,
                    /* maxRewardSampleSize= */ 128),
            new ShapingTuning(
                    /* minRewardWeight= */ 0.003,
                    /* explorationBonusWeight= */ 1,
                    /* penaltyScalingBonusWeight= */ 0.01,
                    /* lossToGainThreshold= */ 8,
                    /* maxEndFraction= */ 0.5,
                    /* firstRungEndFraction= */ 0.8),
            new PresetTuning(
                    List.of(
                            new ExplorationConfig(HorizonMode.DEFAULT, ShapingMode.NONE, 0, false),
                            new ExplorationConfig(HorizonMode.LONG, ShapingMode.NONE, 0, true),
                            new ExplorationConfig(HorizonMode.SHORT, ShapingMode.PENALTY_SCALING, 0, false),
                            new ExplorationConfig(HorizonMode.DEFAULT, ShapingMode.NONE, 2, true),
                            new ExplorationConfig(HorizonMode.DEFAULT, ShapingMode.PENALTY_SCALING, 0, false),
                            new ExplorationConfig(HorizonMode.DEFAULT, ShapingMode.EXPLORATION_BONUS, 1, false),
                            new ExplorationConfig(HorizonMode.SHORT, ShapingMode.PENALTY_SCALING, 0.5, false),
                            new ExplorationConfig(HorizonMode.LONG, ShapingMode.PENALTY_SCALING, 1, true)),
                    new ExplorationConfig(HorizonMode.DEFAULT, ShapingMode.CONDITIONAL_PENALTY_SCALING, 0, false),
                    /* maxSmallPopulationSize= */ 4));

    /**
     * Advantage estimation.
     *
     * @param minAverageRewardRate lower bound of the weight of one batch in the running average reward
     * @param minEligibility eligibility below which a trace entry is dropped
     * @param maxTracedSegmentHorizons length of one environment's segment of a batch, in horizons, above which no trace
     *     is stored, because the credit that crosses the batch boundary is negligible
     * @param terminationWeight weight of 1 − discount, relative to 1 / horizon, in the horizon of that comparison
     * @param minQHistoryVisits lower bound, in visits, of the cap on the weight of the previous Q-value
     * @param qHistoryRatio cap on the weight of the previous Q-value, in multiples of the new visits
     */
    public record AdvantageTuning(
            double minAverageRewardRate,
            double minEligibility,
            double maxTracedSegmentHorizons,
            double terminationWeight,
            double minQHistoryVisits,
            double qHistoryRatio) {}

    /**
     * Policy optimization.
     *
     * @param gradientWindowUpdates window of the running mean square gradient, in updates of one agent state
     * @param maxLowerBoundMass upper bound of the total softmax weight of the joint actions at the logit lower bound,
     *     relative to the most probable joint action
     * @param lowerBoundMassFactor that total weight in multiples of explorationRate³
     * @param alternativeCutoffFactor cutoff of the more strongly pruned alternative policy, in multiples of the cutoff
     */
    public record OptimizerTuning(
            int gradientWindowUpdates,
            double maxLowerBoundMass,
            double lowerBoundMassFactor,
            double alternativeCutoffFactor) {}

    /**
     * The online learner.
     *
     * @param valueLearningRate minimum fraction of the error of V that one update corrects
     * @param explorationRate default weight of the uniform distribution in the behavior policy
     * @param regularizationWeight strength of the regularization toward the initial policy
     * @param baseLogitRange logit range minus log(joint action count), in nats. At 4, the joint actions at the lower
     *     bound have a total probability below 2%
     * @param cutoffMass default cutoff times the joint action count; it prunes the joint actions at the lower bound
     * @param minBatchSize lower bound of the batch size √(step count), in steps
     * @param maxBatchSize upper bound of the batch size, in steps
     * @param initialLearningRate default policy learning rate of the first batch, in logits per update
     * @param minLearningRate lower bound of the default policy learning rate, in logits per update
     * @param learningRateDecayBatches the rate is divided by √(1 + batch count / this value), in batches
     * @param minTraceHorizon lower bound of the default trace horizon, in steps
     * @param episodesPerHorizon default trace horizon under the total objective, in mean episode lengths
     */
    public record OnlineTuning(
            double valueLearningRate,
            double explorationRate,
            double regularizationWeight,
            double baseLogitRange,
            double cutoffMass,
            int minBatchSize,
            int maxBatchSize,
            double initialLearningRate,
            double minLearningRate,
            double learningRateDecayBatches,
            double minTraceHorizon,
            double episodesPerHorizon) {}

    /**
     * Reward clipping.
     *
     * @param maxGrowthFactor maximum magnitude of a reward, in multiples of the running maximum
     * @param magnitudeDecay decay of the running maximum per nonzero reward. 1 − 10⁻⁶ is a half-life of about 700,000
     */
    public record ClippingTuning(double maxGrowthFactor, double magnitudeDecay) {}

    /**
     * The budgeted learner.
     *
     * @param valueLearningRate minimum fraction of the error of V that one update corrects
     * @param explorationRate initial weight of the uniform distribution in the behavior policy; decays linearly to 0
     * @param regularizationWeight initial strength of the regularization toward the uniform policy; decays linearly to
     *     0
     * @param controllerRegularizationWeight the same for a finite-state controller. It is larger to prevent convergence
     *     before the nodes have differentiated
     * @param logitRange maximum difference between the logits of one agent state, in nats
     * @param cutoffMass default cutoff times the joint action count
     * @param maxCutoff upper bound of the default cutoff, as a probability. A cutoff is needed because an irreversible
     *     action with probability 10⁻⁵ dominates the long-run value
     * @param averagingStartFraction fraction of the budget after which policies are averaged into the result
     * @param residualExplorationRates exploration rates of alternative final policies: the mean rate during averaging,
     *     and a tenth of it
     */
    public record BudgetedTuning(
            double valueLearningRate,
            double explorationRate,
            double regularizationWeight,
            double controllerRegularizationWeight,
            double logitRange,
            double cutoffMass,
            double maxCutoff,
            double averagingStartFraction,
            List<Double> residualExplorationRates) {}

    /**
     * The step budget.
     *
     * @param referenceSteps budget at which the other records' {@code reference*} values apply unscaled, in steps
     * @param defaultBaseSteps default budget of the smallest policies, in steps
     * @param entriesPerIncrement number of policy entries that adds {@code defaultBaseSteps} to the default budget
     * @param maxMultiplier upper bound of the default budget, in multiples of {@code defaultBaseSteps}
     */
    public record StepBudgetTuning(
            double referenceSteps, long defaultBaseSteps, int entriesPerIncrement, int maxMultiplier) {

        /** Returns {@code referenceValue · (stepBudget / referenceSteps)^exponent}. */
        double scaleByBudget(double referenceValue, long stepBudget, double exponent) {
            return referenceValue * StrictMath.pow((double) stepBudget / referenceSteps, exponent);
        }
    }

    /**
     * The batch size and the number of environments.
     *
     * @param referenceSize batch size at the reference budget, in steps
     * @param budgetExponent exponent of the relative budget in the batch size
     * @param minSize lower bound of the batch size, in steps
     * @param maxSize upper bound of the batch size, in steps
     * @param stepsPerEnvironment steps of one environment in a batch. More environments overlap more cache misses, but
     *     a short segment observes few of the delayed effects of one policy
     * @param trajectoriesPerEnvironment segment length under the discounted objective, in multiples of 1 / (1 −
     *     discount) steps, if that is below {@code stepsPerEnvironment}
     * @param minStepsPerEnvironment lower bound of that segment length, in steps
     */
    public record BatchTuning(
            double referenceSize,
            double budgetExponent,
            int minSize,
            int maxSize,
            int stepsPerEnvironment,
            double trajectoriesPerEnvironment,
            int minStepsPerEnvironment) {}

    /**
     * The default policy learning rate. Rates are in logits per update.
     *
     * @param referenceRate initial rate at the reference budget
     * @param budgetExponent exponent of the relative budget in the initial rate
     * @param controllerBudgetExponent the same for a finite-state controller, which needs gradient noise to leave the
     *     saddle point at which its nodes are equivalent
     * @param minRate lower bound of the initial rate
     * @param maxRate upper bound of the initial rate
     * @param shapingFactor multiplies the rate during reward shaping, which is brief and needs no precise convergence
     */
    public record LearningRateTuning(
            double referenceRate,
            double budgetExponent,
            double controllerBudgetExponent,
            double minRate,
            double maxRate,
            double shapingFactor) {}

    /**
     * The trace horizon. Horizons are in steps.
     *
     * @param referenceFinalHorizon horizon at the end of the reference budget
     * @param smallBudgetExponent exponent of the relative budget in the final horizon, below the reference budget
     * @param largeBudgetExponent the same at and above the reference budget
     * @param minFinalHorizon lower bound of the final horizon
     * @param initialHorizon horizon at the start of the budget
     * @param shortInitialHorizon the same for {@link HorizonMode#SHORT}, and its lower bound under a discount
     * @param initialTrajectoryFraction upper bound of the initial horizon, as a fraction of 1 / (1 − discount)
     * @param timescaleFactor adaptive horizon, in multiples of the estimated timescale
     * @param longModeFactor lower bound of the horizon for {@link HorizonMode#LONG}, in multiples of the final horizon
     * @param maxHorizonFactor upper bound of the adaptive horizon, in multiples of √(step budget)
     */
    public record HorizonTuning(
            double referenceFinalHorizon,
            double smallBudgetExponent,
            double largeBudgetExponent,
            double minFinalHorizon,
            double initialHorizon,
            double shortInitialHorizon,
            double initialTrajectoryFraction,
            double timescaleFactor,
            double longModeFactor,
            double maxHorizonFactor) {}

    /**
     * Timescale estimation.
     *
     * @param sampleSize number of steps at the start of each batch that enter the statistics
     * @param decay decay of the statistics per batch
     */
    public record TimescaleTuning(int sampleSize, double decay) {}

    /**
     * The mean trajectory length between environment resets.
     *
     * @param baseLengthHorizons minimum length, in trace horizons
     * @param frequentResetsEndFraction fraction of the budget for which {@link ExplorationConfig#frequentResets}
     *     applies
     * @param growthRate steps added to the length per step that one environment has taken
     * @param episodeLengthFactor cap on that growth, in multiples of the longest terminated episode. A longer episode
     *     probably never terminates
     * @param maxRewardSampleSize number of steps at the start of each batch that update the maximum reward of
     *     {@link AbsorptionDetector}
     */
    public record TrajectoryTuning(
            double baseLengthHorizons,
            double frequentResetsEndFraction,
            double growthRate,
            double episodeLengthFactor,
            int maxRewardSampleSize) {}

    /**
     * Reward shaping.
     *
     * @param minRewardWeight lower bound of the weight of the scaled rewards
     * @param explorationBonusWeight initial bonus for {@link ShapingMode#EXPLORATION_BONUS}, in reward ranges
     * @param penaltyScalingBonusWeight initial bonus for the penalty scaling modes, in reward ranges; it breaks ties
     * @param lossToGainThreshold ratio of losses to gains in the first batch above which
     *     {@link ShapingMode#CONDITIONAL_PENALTY_SCALING} applies
     * @param maxEndFraction latest end of shaping, as a fraction of the learner's budget
     * @param firstRungEndFraction latest end of shaping, as a fraction of the first rung of successive halving, whose
     *     validation rollout uses unshaped rewards
     */
    public record ShapingTuning(
            double minRewardWeight,
            double explorationBonusWeight,
            double penaltyScalingBonusWeight,
            double lossToGainThreshold,
            double maxEndFraction,
            double firstRungEndFraction) {}

    /**
     * The exploration presets of the candidates in successive halving.
     *
     * @param configs the presets by index
     * @param smallPopulationConfig replaces preset 0 in a small population, which cannot include the default horizon
     *     both with and without penalty scaling
     * @param maxSmallPopulationSize largest small population, in candidates
     */
    public record PresetTuning(
            List<ExplorationConfig> configs, ExplorationConfig smallPopulationConfig, int maxSmallPopulationSize) {

        public ExplorationConfig selectConfig(int presetIndex, int candidateCount) {
            return presetIndex == 0 && candidateCount <= maxSmallPopulationSize
                    ? smallPopulationConfig
                    : configs.get(presetIndex % configs.size());
        }
    }
}

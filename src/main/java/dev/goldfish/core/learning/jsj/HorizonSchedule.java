package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.learning.jsj.BudgetedJsj.JsjRunConfig;
import dev.goldfish.core.learning.jsj.ExplorationConfig.HorizonMode;
import dev.goldfish.core.learning.jsj.JsjTuning.HorizonTuning;
import dev.goldfish.core.learning.jsj.JsjTuning.StepBudgetTuning;
import dev.goldfish.core.learning.jsj.JsjTuning.TrajectoryTuning;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.rollout.RolloutBuffer;

/** Schedules the trace horizon and the mean trajectory length of a {@link BudgetedJsj}, both in steps. */
final class HorizonSchedule implements Checkpointable {
    private static final HorizonTuning TUNING = JsjTuning.DEFAULT.horizon();
    private static final StepBudgetTuning BUDGET_TUNING = JsjTuning.DEFAULT.stepBudget();
    private static final TrajectoryTuning TRAJECTORY_TUNING = JsjTuning.DEFAULT.trajectory();

    private final HorizonMode mode;
    private final boolean frequentResets;
    private final boolean isTotalObjective;
    private final int environmentCount;
    private final double initialHorizon;
    private final double finalHorizon;
    private final double maxAdaptiveHorizon;
    private final TimescaleEstimator timescaleEstimator;
    private final AbsorptionDetector absorptionDetector;
    private final EpisodeLengthTracker episodeLengthTracker;

    HorizonSchedule(
            JsjRunConfig config,
            OptimalityCriterion criterion,
            int environmentCount,
            TimescaleEstimator timescaleEstimator,
            AbsorptionDetector absorptionDetector) {
        this.mode = config.explorationConfig().horizonMode();
        this.frequentResets = config.explorationConfig().frequentResets();
        this.isTotalObjective = criterion.objective() == Objective.TOTAL;
        this.environmentCount = environmentCount;
        this.finalHorizon = computeFinalHorizon(config.stepBudget());
        this.initialHorizon = Math.min(finalHorizon, computeInitialHorizon(mode, criterion));
        this.maxAdaptiveHorizon = TUNING.maxHorizonFactor() * Math.sqrt((double) config.stepBudget());
        this.timescaleEstimator = timescaleEstimator;
        this.absorptionDetector = absorptionDetector;
        this.episodeLengthTracker = new EpisodeLengthTracker(environmentCount);
    }

    private static double computeFinalHorizon(long stepBudget) {
        double exponent = stepBudget < BUDGET_TUNING.referenceSteps()
                ? TUNING.smallBudgetExponent()
                : TUNING.largeBudgetExponent();
        double horizon = BUDGET_TUNING.scaleByBudget(TUNING.referenceFinalHorizon(), stepBudget, exponent);
        return Math.max(TUNING.minFinalHorizon(), horizon);
    }

    private static double computeInitialHorizon(HorizonMode mode, OptimalityCriterion criterion) {
        if (mode == HorizonMode.SHORT) {
            return TUNING.shortInitialHorizon();
        }
        if (criterion.objective() != Objective.DISCOUNTED) {
            return TUNING.initialHorizon();
        }
        double horizon = TUNING.initialTrajectoryFraction() / (1 - criterion.discount());
        return Math.clamp(horizon, TUNING.shortInitialHorizon(), TUNING.initialHorizon());
    }

    void recordBatch(RolloutBuffer batch) {
        absorptionDetector.recordBatch(batch);
        if (isAdaptive()) {
            timescaleEstimator.recordBatch(batch);
        }
        if (isTotalObjective) {
            episodeLengthTracker.recordBatch(batch);
        }
    }

    /** A long horizon has low bias but high variance, so only some modes adapt it to the estimated timescale. */
    private boolean isAdaptive() {
        return mode == HorizonMode.LONG || (isTotalObjective && mode == HorizonMode.DEFAULT);
    }

    double getTraceHorizon(double budgetFraction) {
        if (!isAdaptive()) {
            return initialHorizon + budgetFraction * (finalHorizon - initialHorizon);
        }
        boolean isLong = mode == HorizonMode.LONG;
        double timescale = isLong
                ? timescaleEstimator.getMaxTimescale()
                : Math.min(timescaleEstimator.getMaxTimescale(), episodeLengthTracker.getMaxEpisodeLength());
        double minHorizon = (isLong ? TUNING.longModeFactor() : 1) * finalHorizon;
        return Math.max(minHorizon, Math.min(maxAdaptiveHorizon, TUNING.timescaleFactor() * timescale));
    }

    /**
     * Resets bias the average reward toward the rewards near the start state, so the length grows with
     * {@code stepCount} unless absorption is detected.
     */
    double getMeanTrajectoryLength(double budgetFraction, long stepCount) {
        double baseLength = TRAJECTORY_TUNING.baseLengthHorizons() * getTraceHorizon(budgetFraction);
        double absorbedLength = (double) absorptionDetector.getAbsorbedStepCount() / environmentCount;
        if (absorbedLength > baseLength) {
            return absorbedLength;
        }
        if (frequentResets && budgetFraction < TRAJECTORY_TUNING.frequentResetsEndFraction()) {
            return baseLength;
        }
        double maxGrowth = TRAJECTORY_TUNING.episodeLengthFactor() * episodeLengthTracker.getMaxEpisodeLength()
                + Math.sqrt((double) stepCount);
        return baseLength + Math.min(TRAJECTORY_TUNING.growthRate() * (double) stepCount / environmentCount, maxGrowth);
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        episodeLengthTracker.serialize(codec);
    }
}

package dev.goldfish.core.rollout;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.OptimalityCriterion;

/** Alternates between collecting a batch with a learner's behaviour policy and updating the learner. */
public final class TrainingLoop implements PolicySearch {
    /** The value estimate averages over approximately this fraction of all steps. */
    private static final double ESTIMATE_WINDOW_FRACTION = 0.02;

    private static final int MIN_ESTIMATE_WINDOW_STEPS = 1000;
    private static final int MAX_BATCH_SIZE = 1 << 17;

    private final Learner learner;
    private final RolloutCollector collector;
    private long stepCount;
    private long stageStartStep;
    private long stageEndStep;
    private double startBudgetFraction;
    private double endBudgetFraction = 1;

    /** Only a field of the checkpoint format. */
    private double initialEstimate = Double.NaN;

    /** {@code environment} must have {@link Learner#getEnvironmentCount} instances. */
    public TrainingLoop(
            VectorEnvironment environment, Learner learner, OptimalityCriterion criterion, long stepBudget, long seed) {
        this.learner = learner;
        this.collector = new RolloutCollector(
                environment, learner.getBehaviorPolicy(), learner.getEnvironmentCount(), criterion, seed);
        this.stageEndStep = stepBudget;
    }

    /** Replaces the budget with a stage of {@code stageSteps}, over which the budget fraction rises linearly. */
    public void beginStage(long stageSteps, double startBudgetFraction, double endBudgetFraction) {
        this.stageStartStep = stepCount;
        this.stageEndStep = stepCount + stageSteps;
        this.startBudgetFraction = startBudgetFraction;
        this.endBudgetFraction = endBudgetFraction;
    }

    public long getStageStepCount() {
        return stepCount - stageStartStep;
    }

    @Override
    public boolean advance(long work, double timeFraction) {
        // A policy update costs about one step per policy entry, which dominates a small batch.
        int updateWork = learner.getBehaviorPolicy().getProbabilities().length;
        for (long completedWork = 0; completedWork < work && stepCount < stageEndStep && timeFraction < 1; ) {
            int batchSize = (int) Math.min(Math.min(learner.getBatchSize(), MAX_BATCH_SIZE), stageEndStep - stepCount);
            double stageFraction =
                    Math.max(timeFraction, (double) getStageStepCount() / (double) (stageEndStep - stageStartStep));
            double budgetFraction = startBudgetFraction + stageFraction * (endBudgetFraction - startBudgetFraction);
            double windowSteps = Math.max(MIN_ESTIMATE_WINDOW_STEPS, ESTIMATE_WINDOW_FRACTION * (double) stepCount);
            collector.getReturnEstimator().applyDecay(windowSteps / (windowSteps + batchSize));
            learner.learnBatch(collector.collectSteps(batchSize, learner.getMeanTrajectoryLength()), budgetFraction);
            initialEstimate = stepCount == 0 ? getValueEstimate() : initialEstimate;
            stepCount += batchSize;
            completedWork += batchSize + updateWork;
        }
        return stepCount < stageEndStep && timeFraction < 1;
    }

    @Override
    public long getStepCount() {
        return stepCount;
    }

    @Override
    public double getValueEstimate() {
        return collector.getReturnEstimator().getEstimate();
    }

    @Override
    public Policy getPolicy() {
        return learner.getResultPolicy();
    }

    @Override
    public QValues getQValues() {
        return learner.getQValues();
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        learner.serialize(codec);
        collector.serialize(codec);
        stepCount = codec.serialize(stepCount);
        stageStartStep = codec.serialize(stageStartStep);
        stageEndStep = codec.serialize(stageEndStep);
        startBudgetFraction = codec.serialize(startBudgetFraction);
        endBudgetFraction = codec.serialize(endBudgetFraction);
        initialEstimate = codec.serialize(initialEstimate);
    }
}

package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.learning.jsj.JsjTuning.BatchTuning;
import dev.goldfish.core.learning.jsj.JsjTuning.BudgetedTuning;
import dev.goldfish.core.learning.jsj.JsjTuning.LearningRateTuning;
import dev.goldfish.core.learning.jsj.JsjTuning.StepBudgetTuning;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.core.rollout.VectorLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * The default learner for a fixed step budget. The batch size and the trace horizon increase, and the learning rate
 * decreases, with a power of the budget. During a run the horizon grows, and the learning rate, the exploration rate
 * and the regularization weight decay to 0.
 */
public final class BudgetedJsj extends JsjLearner {
    private static final BudgetedTuning TUNING = JsjTuning.DEFAULT.budgeted();
    private static final StepBudgetTuning BUDGET_TUNING = JsjTuning.DEFAULT.stepBudget();
    private static final BatchTuning BATCH_TUNING = JsjTuning.DEFAULT.batch();
    private static final LearningRateTuning RATE_TUNING = JsjTuning.DEFAULT.learningRate();

    private final double shapingEndFraction;
    private final boolean isAverageObjective;
    private final boolean hasDefaultCutoff;
    private final HorizonSchedule horizonSchedule;
    private final RewardShaper rewardShaper;
    private final double initialLearningRate;
    private final double initialRegularizationWeight;
    private final int environmentCount;
    private final int batchSize;
    private double budgetFraction;

    /**
     * The configuration of one candidate in successive halving.
     *
     * @param initialBehaviorPolicy the policy from which the logits are initialized
     * @param isInitialPolicySupplied whether the request has an {@code initialPolicy}
     * @param stepBudget the approximate number of steps of this candidate if it is promoted in every rung
     * @param shapingEndFraction the fraction of {@code stepBudget} at which reward shaping ends
     */
    public record JsjRunConfig(
            Policy initialBehaviorPolicy,
            boolean isInitialPolicySupplied,
            ExplorationConfig explorationConfig,
            long stepBudget,
            double shapingEndFraction) {}

    public BudgetedJsj(
            Policy initialPolicy, OptimalityCriterion criterion, JsjRunConfig config, Hyperparameters hyperparameters) {
        PolicyMemory memory = initialPolicy.getMemory();
        var optimizer = new PolicyOptimizer(
                config.initialBehaviorPolicy(),
                Policy.createUniform(memory),
                TUNING.logitRange(),
                TUNING.explorationRate(),
                BudgetedJsj::approximateExp);
        double defaultCutoff = Math.min(TUNING.maxCutoff(), TUNING.cutoffMass() / memory.getJointActionCount());
        super(
                initialPolicy,
                config.isInitialPolicySupplied(),
                criterion,
                optimizer,
                hyperparameters.getDouble("cutoff", 0, 1, defaultCutoff));

        shapingEndFraction = config.shapingEndFraction();
        isAverageObjective = criterion.objective() == Objective.AVERAGE;
        hasDefaultCutoff = cutoff == defaultCutoff;
        rewardShaper = new RewardShaper(config.explorationConfig().shapingMode(), memory);
        boolean isController = memory instanceof FiniteStateController;
        initialRegularizationWeight =
                isController ? TUNING.controllerRegularizationWeight() : TUNING.regularizationWeight();
        initialLearningRate =
                readLearningRate(hyperparameters).orElse(computeDefaultLearningRate(config.stepBudget(), isController));
        int maxBatchSize = getMaxBatchSize(config.stepBudget());
        environmentCount =
                Math.clamp(maxBatchSize / computeStepsPerEnvironment(criterion), 1, VectorLimits.MAX_ENVIRONMENT_COUNT);
        batchSize = maxBatchSize - maxBatchSize % environmentCount;
        advantageEstimator.ensureEnvironmentCapacity(environmentCount);
        horizonSchedule =
                new HorizonSchedule(config, criterion, environmentCount, timescaleEstimator, absorptionDetector);
    }

    private static double computeDefaultLearningRate(long stepBudget, boolean isController) {
        double exponent = isController ? RATE_TUNING.controllerBudgetExponent() : RATE_TUNING.budgetExponent();
        double rate = BUDGET_TUNING.scaleByBudget(RATE_TUNING.referenceRate(), stepBudget, exponent);
        return Math.clamp(rate, RATE_TUNING.minRate(), RATE_TUNING.maxRate());
    }

    private static int computeStepsPerEnvironment(OptimalityCriterion criterion) {
        if (criterion.objective() != Objective.DISCOUNTED) {
            return BATCH_TUNING.stepsPerEnvironment();
        }
        double stepCount = Math.rint(BATCH_TUNING.trajectoriesPerEnvironment() / (1 - criterion.discount()));
        return (int) Math.clamp(stepCount, BATCH_TUNING.minStepsPerEnvironment(), BATCH_TUNING.stepsPerEnvironment());
    }

    /** Returns the batch size before it is rounded down to a multiple of the environment count. */
    public static int getMaxBatchSize(long stepBudget) {
        double size =
                BUDGET_TUNING.scaleByBudget(BATCH_TUNING.referenceSize(), stepBudget, BATCH_TUNING.budgetExponent());
        return (int) Math.clamp(size, BATCH_TUNING.minSize(), BATCH_TUNING.maxSize());
    }

    /**
     * Approximates exp by scaling and squaring a cubic Taylor polynomial. It is platform-independent, several times
     * faster than {@link StrictMath#exp}, and within 2e-6 of it on [−5, 0].
     */
    private static double approximateExp(double logit) {
        double x = logit / 256;
        double result = 1 + x + x * x * (1.0 / 2 + x * (1.0 / 6));
        for (int i = 0; i < 8; i++) {
            result *= result;
        }
        return result;
    }

    @Override
    public void learnBatch(RolloutBuffer batch, double budgetFraction) {
        this.budgetFraction = budgetFraction;
        double remainingFraction = 1 - budgetFraction;
        horizonSchedule.recordBatch(batch);
        boolean isShaped = rewardShaper.shapeRewards(
                batch, budgetFraction / shapingEndFraction, absorptionDetector.getMaxReward());
        updatePolicy(
                batch,
                new UpdateParameters(
                        horizonSchedule.getTraceHorizon(budgetFraction),
                        TUNING.valueLearningRate(),
                        initialLearningRate * (isShaped ? RATE_TUNING.shapingFactor() : Math.sqrt(remainingFraction)),
                        TUNING.explorationRate() * remainingFraction,
                        initialRegularizationWeight * remainingFraction,
                        budgetFraction >= TUNING.averagingStartFraction()));
    }

    /**
     * The empirical baseline removes the variance caused by a constant error in V, at the cost of a small bias.
     * Differential values under the average objective have no such error.
     */
    @Override
    boolean usesEmpiricalBaseline() {
        return !isAverageObjective;
    }

    @Override
    public Policy getLearnedPolicy() {
        return computePrunedPolicy(hasDefaultCutoff ? 0 : cutoff);
    }

    /**
     * An action below the cutoff can be the only exit from a cycle, and one slightly above it can have a large cost.
     * The gradient is that of the behavior policy, so it drives an action to the lower bound of the logits whenever
     * exploration alone selects it often enough. Such an action needs part of the exploration in the final policy.
     */
    @Override
    public List<Supplier<Policy>> getAlternativePolicies() {
        List<Supplier<Policy>> alternatives = new ArrayList<>();
        alternatives.add(this::getResultPolicy);
        alternatives.add(() -> computePrunedPolicy(JsjTuning.DEFAULT.optimizer().alternativeCutoffFactor() * cutoff));
        if (hasDefaultCutoff) {
            TUNING.residualExplorationRates().forEach(rate -> alternatives.add(() -> computeExploringPolicy(rate)));
        } else {
            alternatives.add(() -> computePrunedPolicy(0));
        }
        return alternatives;
    }

    /** Mixes each updated row of the unpruned policy with the uniform distribution over its support. */
    private Policy computeExploringPolicy(double explorationRate) {
        Policy policy = computePrunedPolicy(0);
        double[] weights = policy.copyProbabilities();
        int jointActionCount = policy.getMemory().getJointActionCount();
        for (int offset = 0; offset < weights.length; offset += jointActionCount) {
            if (isUpdated(offset / jointActionCount)) {
                long supportSize = Arrays.stream(weights, offset, offset + jointActionCount)
                        .filter(weight -> weight > 0)
                        .count();
                for (int entry = offset; entry < offset + jointActionCount; entry++) {
                    weights[entry] +=
                            weights[entry] > 0 ? explorationRate * (1.0 / (double) supportSize - weights[entry]) : 0;
                }
            }
        }
        return new Policy(policy.getMemory(), weights);
    }

    @Override
    public double getMeanTrajectoryLength() {
        return horizonSchedule.getMeanTrajectoryLength(budgetFraction, stepCount);
    }

    @Override
    public int getEnvironmentCount() {
        return environmentCount;
    }

    @Override
    public int getBatchSize() {
        return batchSize;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        super.serialize(codec);
        rewardShaper.serialize(codec);
        horizonSchedule.serialize(codec);
        budgetFraction = codec.serialize(budgetFraction);
    }
}

package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.policy.BehaviorPolicy;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.Learner;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;

/**
 * The update loop of the default learner: it estimates the advantages of a batch, then updates each agent state that
 * has accumulated at least as many visits as it has joint actions. Subclasses supply the {@link UpdateParameters}.
 */
abstract sealed class JsjLearner implements Learner permits BudgetedJsj, OnlineJsj {
    private static final double MAX_LEARNING_RATE = 10;

    final AdvantageEstimator advantageEstimator;
    // Only BudgetedJsj reads these two, but they are also part of the checkpoint format of live sessions.
    final TimescaleEstimator timescaleEstimator = new TimescaleEstimator();
    final AbsorptionDetector absorptionDetector = new AbsorptionDetector();
    long stepCount;

    final Policy initialPolicy;
    final double cutoff;

    private final PolicyOptimizer optimizer;
    private final boolean isInitialPolicySupplied;

    /** Scratch array indexed by joint action. */
    private final double[] advantages;

    /** By agent state: {@code stepCount} at its last update. */
    private final long[] lastUpdateSteps;

    /** @param isInitialPolicySupplied whether {@code initialPolicy} is the user's, as opposed to a default */
    JsjLearner(
            Policy initialPolicy,
            boolean isInitialPolicySupplied,
            OptimalityCriterion criterion,
            PolicyOptimizer optimizer,
            double cutoff) {
        this.isInitialPolicySupplied = isInitialPolicySupplied;
        this.initialPolicy = initialPolicy;
        this.advantageEstimator = new AdvantageEstimator(initialPolicy.getMemory(), criterion);
        this.optimizer = optimizer;
        this.cutoff = cutoff;
        this.advantages = new double[initialPolicy.getMemory().getJointActionCount()];
        this.lastUpdateSteps = new long[initialPolicy.getMemory().getAgentStateCount()];
    }

    static OptionalDouble readLearningRate(Hyperparameters hyperparameters) {
        return hyperparameters.getOptionalDouble("learningRate", 0, MAX_LEARNING_RATE);
    }

    final void updatePolicy(RolloutBuffer batch, UpdateParameters parameters) {
        stepCount += batch.length;
        advantageEstimator.accumulateAdvantages(batch, parameters.traceHorizon());
        batch.forEachVisitedAgentState(
                lastUpdateSteps.length, advantages.length, agentState -> updateAgentStateIfDue(agentState, parameters));
    }

    private void updateAgentStateIfDue(int agentState, UpdateParameters parameters) {
        double visitCount = advantageEstimator.getAccumulatedVisitCount(agentState);
        if (visitCount >= advantages.length) {
            timescaleEstimator.recordVisitInterval((double) (stepCount - lastUpdateSteps[agentState]) / visitCount);
            lastUpdateSteps[agentState] = stepCount;
            advantageEstimator.consumeAdvantages(
                    agentState, visitCount, usesEmpiricalBaseline(), parameters.valueLearningRate(), advantages);
            optimizer.updateLogits(agentState, visitCount, advantages, parameters);
        }
    }

    /** Whether the baseline weights joint actions by their sampled visit counts instead of their probabilities. */
    abstract boolean usesEmpiricalBaseline();

    @Override
    public final BehaviorPolicy getBehaviorPolicy() {
        return optimizer.getBehaviorPolicy();
    }

    @Override
    public final Policy getResultPolicy() {
        return computePrunedPolicy(cutoff);
    }

    final Policy computeResultPolicy(double minProbability, double[] maxProbabilities) {
        return optimizer.computeResultPolicy(initialPolicy, minProbability, maxProbabilities);
    }

    /**
     * Returns the upper limit of each entry of a result policy. In a visited agent state it is 0 for a joint action
     * that was never tried and {@code triedLimitByEntry} for any other, but at least the probability in a supplied
     * initial policy.
     */
    final double[] computeMaxProbabilities(IntToDoubleFunction triedLimitByEntry) {
        QValues qValues = getQValues();
        int jointActionCount = advantages.length;
        double[] limits = new double[qValues.getMemory().getEntryCount()];
        Arrays.fill(limits, 1);
        for (int agentState = 0; agentState < lastUpdateSteps.length; agentState++) {
            if (!qValues.isVisited(agentState)) {
                continue;
            }
            for (int jointAction = 0; jointAction < jointActionCount; jointAction++) {
                int entry = agentState * jointActionCount + jointAction;
                limits[entry] = Math.max(
                        qValues.getVisitCount(agentState, jointAction) > 0 ? triedLimitByEntry.applyAsDouble(entry) : 0,
                        isInitialPolicySupplied ? initialPolicy.getProbability(agentState, jointAction) : 0);
            }
        }
        return limits;
    }

    final Policy computePrunedPolicy(double minProbability) {
        return computeResultPolicy(minProbability, computeMaxProbabilities(_ -> 1));
    }

    final boolean isUpdated(int agentState) {
        return lastUpdateSteps[agentState] > 0;
    }

    @Override
    public final QValues getQValues() {
        return advantageEstimator.getQValues();
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        advantageEstimator.serialize(codec);
        timescaleEstimator.serialize(codec);
        absorptionDetector.serialize(codec);
        optimizer.serialize(codec);
        codec.serialize(lastUpdateSteps);
        stepCount = codec.serialize(stepCount);
    }
}

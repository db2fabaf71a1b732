package dev.goldfish.core.learning;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.Hyperparameters;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Policy iteration: each independent evaluation of a fixed policy, {@code evaluationSteps} steps long, is followed by
 * one policy improvement. As in the papers, m is an agent state and a is a joint action.
 */
public abstract class BatchLearner extends ReferenceLearner {
    public static final int MAX_BATCH_SIZE = 4096;

    private final long stepsPerEvaluation;
    private long evaluatedStepCount;

    BatchLearner(Policy initialPolicy, Hyperparameters hyperparameters) {
        super(initialPolicy, hyperparameters, 1);
        stepsPerEvaluation = hyperparameters.getLong("evaluationSteps", 1, 1_000_000_000_000L, 100_000);
    }

    /**
     * Improves π(·|m) in place.
     *
     * @param stepFraction multiplies ε: 1 after a complete evaluation, and less after a partial one
     */
    abstract void improvePolicy(double[] pi, int m, double stepFraction);

    @Override
    void learnStep(int m, int a, double reward) {
        // The reset is deferred to this step so that the Q-values of a completed evaluation remain readable.
        if (evaluatedStepCount == 0) {
            q.resetEstimates();
        }
        q.recordStep(toEntryIndex(m, a), reward, getAlpha());
        if (++evaluatedStepCount == stepsPerEvaluation) {
            streamEvaluatedAgentStates().forEach(agentState -> {
                improvePolicy(getBehaviorPolicy().getProbabilities(), agentState, 1);
                getBehaviorPolicy().markChanged(agentState);
            });
            evaluatedStepCount = 0;
        }
    }

    private IntStream streamEvaluatedAgentStates() {
        return IntStream.range(0, getVisitedAgentStateCount())
                .map(this::getVisitedAgentState)
                .filter(m -> Arrays.stream(getAllowedActions(m)).anyMatch(a -> q.isVisited(toEntryIndex(m, a))));
    }

    @Override
    public int getBatchSize() {
        return (int) Math.min(MAX_BATCH_SIZE, stepsPerEvaluation - evaluatedStepCount);
    }

    /** Applies a partial evaluation in proportion to its length, so a budget below one evaluation still has effect. */
    @Override
    double[] computeCurrentProbabilities() {
        double[] pi = super.computeCurrentProbabilities();
        if (evaluatedStepCount > 0) {
            double stepFraction = (double) evaluatedStepCount / (double) stepsPerEvaluation;
            streamEvaluatedAgentStates().forEach(m -> improvePolicy(pi, m, stepFraction));
        }
        return pi;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        super.serialize(codec);
        evaluatedStepCount = codec.serialize(evaluatedStepCount);
    }
}

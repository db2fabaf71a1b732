package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.learning.jsj.JsjTuning.OptimizerTuning;
import dev.goldfish.core.policy.BehaviorPolicy;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * Updates a softmax policy along the advantage Q − V, as in eq. (12) of Jaakkola, Singh and Jordan (1995), but in logit
 * space and normalized by the running root mean square of the gradient. Updates therefore stay on the simplex, and the
 * learning rate is independent of the reward scale.
 */
final class PolicyOptimizer implements Checkpointable {
    private static final OptimizerTuning TUNING = JsjTuning.DEFAULT.optimizer();
    private static final double FORBIDDEN_LOGIT = Double.NEGATIVE_INFINITY;

    private final PolicyMemory memory;
    private final int jointActionCount;
    private final double maxLogitRange;
    private final DoubleUnaryOperator expFunction;
    private final BehaviorPolicy behaviorPolicy;
    private final double[] logits;
    private final double[] referenceLogits;

    /** The softmax of the logits, without exploration. */
    private final double[] targetProbabilities;

    /** The sum of the target probabilities over the updates with averaging enabled, weighted by visit count. */
    private final double[] probabilitySums;

    private final double[] meanSquareGradients;

    /** By agent state, capped at the window of the mean square gradient. */
    private final int[] updateCounts;

    private double cachedExplorationRate = Double.NaN;
    private double logitRange;

    /**
     * @param referencePolicy the target of the regularization
     * @param maxLogitRange the maximum difference between the logits of one agent state, so that the probability of a
     *     suppressed action can recover
     */
    PolicyOptimizer(
            Policy initialPolicy,
            Policy referencePolicy,
            double maxLogitRange,
            double explorationRate,
            DoubleUnaryOperator expFunction) {
        this.memory = initialPolicy.getMemory();
        this.jointActionCount = memory.getJointActionCount();
        this.maxLogitRange = maxLogitRange;
        this.expFunction = expFunction;
        this.behaviorPolicy = new BehaviorPolicy(initialPolicy);
        this.logits = computeLogits(initialPolicy);
        this.referenceLogits = computeLogits(referencePolicy);
        this.targetProbabilities = new double[logits.length];
        this.probabilitySums = new double[logits.length];
        this.meanSquareGradients = new double[memory.getAgentStateCount()];
        this.updateCounts = new int[memory.getAgentStateCount()];
        for (int agentState = 0; agentState < memory.getAgentStateCount(); agentState++) {
            updateProbabilities(agentState, explorationRate);
        }
    }

    private double[] computeLogits(Policy policy) {
        double[] values = policy.copyProbabilities();
        double minLogit = -maxLogitRange - StrictMath.log(jointActionCount);
        Arrays.setAll(
                values,
                entry -> memory.isAllowed(entry / jointActionCount, entry % jointActionCount)
                        ? Math.max(minLogit, StrictMath.log(values[entry]))
                        : FORBIDDEN_LOGIT);
        return values;
    }

    /**
     * Takes one gradient step on the logits of an agent state.
     *
     * @param advantages the advantage sum of each joint action over {@code visitCount} visits; overwritten
     */
    void updateLogits(int agentState, double visitCount, double[] advantages, UpdateParameters parameters) {
        int firstEntry = agentState * jointActionCount;
        double[] probabilities = behaviorPolicy.getProbabilities();
        double advantageSum = 0;
        double meanDeviation = 0;
        for (int entry = firstEntry; entry < firstEntry + jointActionCount; entry++) {
            advantageSum += advantages[entry - firstEntry];
            meanDeviation +=
                    probabilities[entry] > 0 ? probabilities[entry] * (logits[entry] - referenceLogits[entry]) : 0;
            probabilitySums[entry] += parameters.averagingEnabled() ? visitCount * targetProbabilities[entry] : 0;
        }
        // Dividing by √probability equalizes the gradient variance of rare and frequent joint actions.
        double[] gradient = advantages;
        double meanSquare = 0;
        for (int jointAction = 0; jointAction < jointActionCount; jointAction++) {
            double probability = probabilities[firstEntry + jointAction];
            gradient[jointAction] = probability > 0
                    ? (advantages[jointAction] - probability * advantageSum) / Math.sqrt(probability)
                    : 0;
            meanSquare += gradient[jointAction] * gradient[jointAction] / jointActionCount;
        }
        updateCounts[agentState] = Math.min(updateCounts[agentState] + 1, TUNING.gradientWindowUpdates());
        meanSquareGradients[agentState] += (meanSquare - meanSquareGradients[agentState]) / updateCounts[agentState];
        double scale = meanSquareGradients[agentState] > 0 ? 1 / Math.sqrt(meanSquareGradients[agentState]) : 0;
        for (int entry = firstEntry; entry < firstEntry + jointActionCount; entry++) {
            if (probabilities[entry] > 0) {
                double regularization = parameters.regularizationWeight()
                        * Math.sqrt(probabilities[entry])
                        * (logits[entry] - referenceLogits[entry] - meanDeviation);
                logits[entry] +=
                        parameters.policyLearningRate() * (scale * gradient[entry - firstEntry] - regularization);
            }
        }
        updateProbabilities(agentState, parameters.explorationRate());
    }

    /** Shifts and clamps the logits of an agent state to [−logitRange, 0], and recomputes both policies from them. */
    private void updateProbabilities(int agentState, double explorationRate) {
        int firstEntry = agentState * jointActionCount;
        double maxLogit = FORBIDDEN_LOGIT;
        int allowedCount = 0;
        for (int entry = firstEntry; entry < firstEntry + jointActionCount; entry++) {
            maxLogit = Math.max(maxLogit, logits[entry]);
            allowedCount += logits[entry] > FORBIDDEN_LOGIT ? 1 : 0;
        }
        updateLogitRange(explorationRate);
        double weightSum = 0;
        for (int entry = firstEntry; entry < firstEntry + jointActionCount; entry++) {
            if (logits[entry] > FORBIDDEN_LOGIT) {
                logits[entry] = Math.max(-logitRange, logits[entry] - maxLogit);
                targetProbabilities[entry] = expFunction.applyAsDouble(logits[entry]);
                weightSum += targetProbabilities[entry];
            }
        }
        double[] probabilities = behaviorPolicy.getProbabilities();
        double minProbability = explorationRate / allowedCount;
        for (int entry = firstEntry; entry < firstEntry + jointActionCount; entry++) {
            targetProbabilities[entry] /= weightSum;
            probabilities[entry] = logits[entry] > FORBIDDEN_LOGIT
                    ? (1 - explorationRate) * targetProbabilities[entry] + minProbability
                    : 0;
        }
        behaviorPolicy.markChanged(agentState);
    }

    /**
     * Recomputes the logit range from {@code explorationRate}. A target probability far below the exploration
     * probability does not change the behavior policy, and needs many updates to recover.
     */
    private void updateLogitRange(double explorationRate) {
        if (explorationRate != cachedExplorationRate) {
            cachedExplorationRate = explorationRate;
            double lowerBoundMass = Math.min(
                    TUNING.maxLowerBoundMass(),
                    TUNING.lowerBoundMassFactor() * explorationRate * explorationRate * explorationRate);
            logitRange = Math.min(maxLogitRange, StrictMath.log(jointActionCount / lowerBoundMass));
        }
    }

    BehaviorPolicy getBehaviorPolicy() {
        return behaviorPolicy;
    }

    /**
     * Returns the averaged target policy, or the current one where no average exists, pruned below {@code cutoff}. The
     * average is closer to the optimum if the iterates oscillate, as they do against an adaptive opponent. Agent states
     * that were never updated have the probabilities of {@code initialPolicy}.
     *
     * @param maxProbabilities applied before the cutoff, which could otherwise leave only actions with a limit of 0
     */
    Policy computeResultPolicy(Policy initialPolicy, double cutoff, double[] maxProbabilities) {
        double[] weights = probabilitySums.clone();
        for (int firstEntry = 0; firstEntry < weights.length; firstEntry += jointActionCount) {
            if (Arrays.stream(weights, firstEntry, firstEntry + jointActionCount)
                            .sum()
                    == 0) {
                System.arraycopy(targetProbabilities, firstEntry, weights, firstEntry, jointActionCount);
            }
        }
        double[] probabilities = Policy.fromWeights(memory, weights)
                .limitTo(maxProbabilities)
                .pruneBelow(cutoff)
                .copyProbabilities();
        Policy limitedInitialPolicy = initialPolicy.limitTo(maxProbabilities);
        for (int entry = 0; entry < probabilities.length; entry++) {
            int agentState = entry / jointActionCount;
            if (updateCounts[agentState] == 0) {
                probabilities[entry] = limitedInitialPolicy.getProbability(agentState, entry % jointActionCount);
            }
        }
        return new Policy(memory, probabilities);
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        behaviorPolicy.serialize(codec);
        codec.serialize(logits);
        codec.serialize(targetProbabilities);
        codec.serialize(probabilitySums);
        codec.serialize(meanSquareGradients);
        codec.serialize(updateCounts);
    }
}

package dev.goldfish.core.policy;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.random.Seeds;
import java.util.BitSet;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;

/** An immutable distribution over joint actions for each agent state. The constructor takes ownership of the array. */
public final class Policy {
    /** The logit standard deviation of an initial controller. */
    private static final double INITIAL_LOGIT_STD_DEV = 0.5;

    private final PolicyMemory memory;
    private final double[] probabilities;

    public Policy(PolicyMemory memory, double[] probabilities) {
        if (probabilities.length != memory.getEntryCount()) {
            throw new IllegalArgumentException("probabilities has length %d; expected %d."
                    .formatted(probabilities.length, memory.getEntryCount()));
        }
        this.memory = memory;
        this.probabilities = probabilities;
    }

    /**
     * Returns the default starting point of a learner: the uniform policy, except for a controller. The uniform
     * controller is a saddle point, so random logits break the symmetry between its nodes.
     */
    public static Policy createInitial(PolicyMemory memory, UniformRandomProvider random) {
        return memory instanceof FiniteStateController
                ? createRandom(memory, INITIAL_LOGIT_STD_DEV, random)
                : createUniform(memory);
    }

    /** Returns the policy that is uniform over each agent state's allowed joint actions. */
    public static Policy createUniform(PolicyMemory memory) {
        double[] weights = new double[memory.getEntryCount()];
        int jointActionCount = memory.getJointActionCount();
        for (int i = 0; i < weights.length; i++) {
            weights[i] = memory.isAllowed(i / jointActionCount, i % jointActionCount) ? 1 : 0;
        }
        return fromWeights(memory, weights);
    }

    /** Returns the softmax of independent Gaussian logits over the allowed joint actions. */
    public static Policy createRandom(PolicyMemory memory, double logitStdDev, UniformRandomProvider random) {
        double[] weights = createUniform(memory).probabilities;
        for (int i = 0; i < weights.length; i++) {
            weights[i] *= StrictMath.exp(logitStdDev * Seeds.sampleGaussian(random));
        }
        return fromWeights(memory, weights);
    }

    /** Normalizes each row of {@code weights} in place. */
    public static Policy fromWeights(PolicyMemory memory, double[] weights) {
        int jointActionCount = memory.getJointActionCount();
        for (int offset = 0; offset < weights.length; offset += jointActionCount) {
            double sum = 0;
            for (int i = offset; i < offset + jointActionCount; i++) {
                sum += weights[i];
            }
            for (int i = offset; i < offset + jointActionCount; i++) {
                weights[i] /= sum;
            }
        }
        return new Policy(memory, weights);
    }

    public PolicyMemory getMemory() {
        return memory;
    }

    public double getProbability(int agentState, int jointAction) {
        return probabilities[agentState * memory.getJointActionCount() + jointAction];
    }

    /** A sampled joint action and its sampling probability. */
    public record JointActionSample(int jointAction, double probability) {}

    /**
     * Samples a joint action, conditioned on {@code availableActions} unless that is null. If all available actions
     * have probability 0, samples uniformly from the allowed ones among them.
     */
    public JointActionSample sampleJointAction(
            int agentState, @Nullable BitSet availableActions, UniformRandomProvider random) {
        return sampleJointAction(memory, probabilities, agentState, availableActions, random);
    }

    /** Returns the probability that {@link #sampleJointAction} returns {@code jointAction}, which must be available. */
    public double getSamplingProbability(int agentState, int jointAction, @Nullable BitSet availableActions) {
        if (availableActions == null) {
            return getProbability(agentState, jointAction);
        }
        double sum = 0;
        int count = 0;
        for (int other = 0; other < memory.getJointActionCount(); other++) {
            if (availableActions.get(memory.getAction(other)) && memory.isAllowed(agentState, other)) {
                sum += getProbability(agentState, other);
                count++;
            }
        }
        return sum > 0 ? getProbability(agentState, jointAction) / sum : 1.0 / count;
    }

    static JointActionSample sampleJointAction(
            PolicyMemory memory,
            double[] probabilities,
            int agentState,
            @Nullable BitSet availableActions,
            UniformRandomProvider random) {
        int jointActionCount = memory.getJointActionCount();
        double[] weights = new double[jointActionCount];
        double sum = 0;
        for (int attempt = 0; attempt < 2 && sum == 0; attempt++) {
            for (int jointAction = 0; jointAction < jointActionCount; jointAction++) {
                if ((availableActions == null || availableActions.get(memory.getAction(jointAction)))
                        && memory.isAllowed(agentState, jointAction)) {
                    weights[jointAction] =
                            attempt == 0 ? probabilities[agentState * jointActionCount + jointAction] : 1;
                    sum += weights[jointAction];
                }
            }
        }
        if (sum == 0) {
            throw InvalidInputException.ofContent(
                    "available contains no action that is allowed for observation \"%s\"; list at least one."
                            .formatted(memory.spaces().getInputName(memory.getInput(agentState))));
        }
        int sampled = findEntryByCumulativeWeight(weights, 0, jointActionCount, random.nextDouble() * sum);
        return new JointActionSample(sampled, availableActions == null ? weights[sampled] : weights[sampled] / sum);
    }

    /**
     * Inverse transform sampling: returns the first index in {@code [offset, offset + length)} whose cumulative weight
     * exceeds {@code threshold}. An index of weight 0 is never returned.
     */
    public static int findEntryByCumulativeWeight(double[] weights, int offset, int length, double threshold) {
        int entryIndex = offset;
        for (int i = offset; i < offset + length && threshold >= 0; i++) {
            entryIndex = weights[i] > 0 ? i : entryIndex;
            threshold -= weights[i];
        }
        return entryIndex;
    }

    /** Returns a copy of the probabilities, by entry index. */
    public double[] copyProbabilities() {
        return probabilities.clone();
    }

    /**
     * Reduces each probability to at most its element of {@code maxProbabilities}, and distributes the excess over the
     * rest of the row proportionally. A row that is within its limits is unchanged.
     *
     * @param maxProbabilities by entry index. A row of limits whose sum is below 1 is normalized
     */
    public Policy limitTo(double[] maxProbabilities) {
        double[] limited = copyProbabilities();
        int jointActionCount = memory.getJointActionCount();
        for (int offset = 0; offset < limited.length; offset += jointActionCount) {
            limitRow(limited, maxProbabilities, offset, offset + jointActionCount);
        }
        return new Policy(memory, limited);
    }

    /** Each pass fixes at least one more entry at its limit. */
    private static void limitRow(double[] values, double[] limits, int start, int end) {
        while (true) {
            double excess = 0;
            double freeMass = 0;
            int freeCount = 0;
            for (int i = start; i < end; i++) {
                if (values[i] < limits[i]) {
                    freeMass += values[i];
                    freeCount++;
                } else {
                    excess += values[i] - limits[i];
                    values[i] = limits[i];
                }
            }
            if (excess == 0) {
                return;
            }
            if (freeCount == 0) {
                for (int i = start; i < end; i++) {
                    values[i] /= 1 - excess;
                }
                return;
            }
            for (int i = start; i < end; i++) {
                if (values[i] < limits[i]) {
                    values[i] += excess * (freeMass > 0 ? values[i] / freeMass : 1.0 / freeCount);
                }
            }
        }
    }

    /** Sets probabilities below {@code cutoff} to 0, except each row's maximum, and renormalizes. */
    public Policy pruneBelow(double cutoff) {
        double[] weights = copyProbabilities();
        int jointActionCount = memory.getJointActionCount();
        for (int offset = 0; offset < weights.length; offset += jointActionCount) {
            double maxWeight = 0;
            for (int i = offset; i < offset + jointActionCount; i++) {
                maxWeight = Math.max(maxWeight, weights[i]);
            }
            for (int i = offset; i < offset + jointActionCount; i++) {
                weights[i] = weights[i] < Math.min(cutoff, maxWeight) ? 0 : weights[i];
            }
        }
        return fromWeights(memory, weights);
    }
}

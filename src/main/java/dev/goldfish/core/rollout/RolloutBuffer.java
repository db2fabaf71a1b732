package dev.goldfish.core.rollout;

import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** A reusable batch of steps as parallel arrays. Environments may interleave; each one's steps are in order. */
public final class RolloutBuffer implements Checkpointable {
    /** Step type: the trajectory continues with the environment's next step. */
    public static final byte CONTINUING = 0;

    /** Step type: the trajectory was truncated in a non-terminal state. */
    public static final byte TRUNCATED = 1;

    /** Step type: the step entered a terminal state. */
    public static final byte TERMINATED = 2;

    public final int[] environmentIndices;
    public final int[] entryIndices;
    public final double[] rewards;

    /** The weight of each step's joint action: 1 if sampled from the behaviour policy, 0 for no credit. */
    public final double[] importanceWeights;

    /** Written through {@link #setStepType}. */
    public final byte[] stepTypes;

    public int length;

    /** The truncated and terminated steps, in order for each environment. Some indices may exceed {@link #length}. */
    public final IntArrayList finalStepIndices = new IntArrayList();

    public RolloutBuffer(int capacity) {
        environmentIndices = new int[capacity];
        entryIndices = new int[capacity];
        rewards = new double[capacity];
        importanceWeights = new double[capacity];
        stepTypes = new byte[capacity];
        Arrays.fill(importanceWeights, 1);
    }

    public double sumRewards() {
        // Four accumulators break the dependency chain between the additions.
        double sum0 = 0;
        double sum1 = 0;
        double sum2 = 0;
        double sum3 = 0;
        int step = 0;
        for (; step + 3 < length; step += 4) {
            sum0 += rewards[step];
            sum1 += rewards[step + 1];
            sum2 += rewards[step + 2];
            sum3 += rewards[step + 3];
        }
        for (; step < length; step++) {
            sum0 += rewards[step];
        }
        return sum0 + sum1 + sum2 + sum3;
    }

    /** Visits a superset of the agent states in this buffer, with repeats, in O(min(agentStateCount, length)). */
    public void forEachVisitedAgentState(int agentStateCount, int jointActionCount, IntConsumer visitor) {
        for (int i = 0; i < Math.min(agentStateCount, length); i++) {
            visitor.accept(agentStateCount <= length ? i : entryIndices[i] / jointActionCount);
        }
    }

    public void addStep(int environmentIndex, int entryIndex, double reward, double importanceWeight, byte stepType) {
        environmentIndices[length] = environmentIndex;
        entryIndices[length] = entryIndex;
        rewards[length] = reward;
        importanceWeights[length] = importanceWeight;
        setStepType(length++, stepType);
    }

    /** Has no effect on a step that is already truncated or terminated. */
    public void setStepType(int step, byte stepType) {
        if (stepType != CONTINUING && stepTypes[step] == CONTINUING) {
            stepTypes[step] = stepType;
            finalStepIndices.add(step);
        }
    }

    public void clear() {
        while (!finalStepIndices.isEmpty()) {
            stepTypes[finalStepIndices.removeLast()] = CONTINUING;
        }
        length = 0;
    }

    /** Restoring requires an empty buffer. */
    @Override
    public void serialize(CheckpointCodec codec) {
        length = codec.serialize(length);
        for (int step = 0; step < length; step++) {
            environmentIndices[step] = codec.serialize(environmentIndices[step]);
            entryIndices[step] = codec.serialize(entryIndices[step]);
            rewards[step] = codec.serialize(rewards[step]);
            importanceWeights[step] = codec.serialize(importanceWeights[step]);
            setStepType(step, (byte) codec.serialize(stepTypes[step]));
        }
    }
}

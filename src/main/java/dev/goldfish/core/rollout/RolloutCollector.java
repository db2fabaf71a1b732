package dev.goldfish.core.rollout;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.policy.BehaviorPolicy;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.random.RandomBuffer;
import java.util.Arrays;

/** Runs a behaviour policy in a vectorized environment and fills a buffer. The sampling loop does not allocate. */
public final class RolloutCollector implements Checkpointable {
    private final VectorEnvironment environment;
    private final OptimalityCriterion criterion;
    private final ActionSampler actionSampler;
    private final RandomBuffer random;
    private final ReturnEstimator returnEstimator;

    /** Each environment's input, which is replaced by its action during a step. */
    private final int[] inputs;

    private final int[] entryIndices;
    private final long[] randomBits;
    private final double[] rewards;
    private RolloutBuffer buffer = new RolloutBuffer(0);

    public RolloutCollector(
            VectorEnvironment environment,
            BehaviorPolicy policy,
            int environmentCount,
            OptimalityCriterion criterion,
            long seed) {
        this.environment = environment;
        this.criterion = criterion;
        this.actionSampler = new ActionSampler(policy, environmentCount);
        this.random = new RandomBuffer(seed);
        this.returnEstimator = new ReturnEstimator(criterion);
        this.inputs = new int[environmentCount];
        this.entryIndices = new int[environmentCount];
        this.randomBits = new long[environmentCount];
        this.rewards = new double[environmentCount];
        Arrays.setAll(inputs, environment::reset);
    }

    /**
     * Returns the next steps in a buffer that the next call overwrites.
     *
     * @param stepCount a multiple of the environment count, except in a run's last call
     * @param meanTrajectoryLength the mean step count before truncation; the discounted objective ignores it and
     *     truncates with probability {@code 1 - discount}
     */
    public RolloutBuffer collectSteps(int stepCount, double meanTrajectoryLength) {
        double truncationProbability =
                criterion.objective() == Objective.DISCOUNTED ? 1 - criterion.discount() : 1 / meanTrajectoryLength;
        prepareBuffer(stepCount);
        actionSampler.prepareBatch(stepCount);
        int terminationCount = 0;
        for (int offset = 0; offset < stepCount; offset += inputs.length) {
            stepEnvironments(offset);
            truncateTrajectories(offset, truncationProbability);
            terminationCount += environment.canTerminate() ? resetTerminatedEnvironments(offset) : 0;
        }
        returnEstimator.addBatch(
                buffer.sumRewards(), stepCount, terminationCount, buffer.finalStepIndices.size() - terminationCount);
        return buffer;
    }

    private void stepEnvironments(int offset) {
        random.fillArray(randomBits);
        actionSampler.sampleActions(inputs, randomBits, entryIndices);
        environment.step(inputs, randomBits, rewards);
        System.arraycopy(entryIndices, 0, buffer.entryIndices, offset, entryIndices.length);
        System.arraycopy(rewards, 0, buffer.rewards, offset, rewards.length);
    }

    /** Truncates a random cyclic range of environments: one random number gives each the marginal probability. */
    private void truncateTrajectories(int offset, double probability) {
        int environmentCount = inputs.length;
        long bits = random.nextLong();
        int index = (int) ((Integer.toUnsignedLong((int) bits) * environmentCount) >>> 32);
        for (int count = (int) (probability * environmentCount + (bits >>> 32) * 0x1p-32); count > 0; count--) {
            if (inputs[index] != VectorEnvironment.TERMINAL) {
                resetEnvironment(index, offset, RolloutBuffer.TRUNCATED);
            }
            index = index + 1 == environmentCount ? 0 : index + 1;
        }
    }

    private int resetTerminatedEnvironments(int offset) {
        int terminationCount = 0;
        for (int i = 0; i < inputs.length; i++) {
            if (inputs[i] == VectorEnvironment.TERMINAL) {
                resetEnvironment(i, offset, RolloutBuffer.TERMINATED);
                terminationCount++;
            }
        }
        return terminationCount;
    }

    private void resetEnvironment(int environmentIndex, int offset, byte stepType) {
        buffer.setStepType(offset + environmentIndex, stepType);
        inputs[environmentIndex] = environment.reset(environmentIndex);
        actionSampler.resetMemory(environmentIndex);
    }

    private void prepareBuffer(int stepCount) {
        int environmentCount = inputs.length;
        int capacity = Math.ceilDiv(stepCount, environmentCount) * environmentCount;
        if (buffer.environmentIndices.length < capacity) {
            buffer = new RolloutBuffer(capacity);
            Arrays.setAll(buffer.environmentIndices, step -> step % environmentCount);
        }
        buffer.clear();
        buffer.length = stepCount;
    }

    public ReturnEstimator getReturnEstimator() {
        return returnEstimator;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        environment.serialize(codec);
        actionSampler.serialize(codec);
        random.serialize(codec);
        returnEstimator.serialize(codec);
        codec.serialize(inputs);
    }
}

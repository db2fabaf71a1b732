package dev.goldfish.core.policy;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import java.util.BitSet;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;

/** The mutable policy that actions are sampled from. It tracks changed agent states for incremental alias updates. */
public final class BehaviorPolicy implements Checkpointable {
    private final PolicyMemory memory;
    private final double[] probabilities;
    private final BitSet changedAgentStates = new BitSet();

    public BehaviorPolicy(Policy initialPolicy) {
        memory = initialPolicy.getMemory();
        probabilities = initialPolicy.copyProbabilities();
        changedAgentStates.set(0, memory.getAgentStateCount());
    }

    public PolicyMemory getMemory() {
        return memory;
    }

    /** Returns the backing array, by entry index. Call {@link #markChanged} after writing to it. */
    public double[] getProbabilities() {
        return probabilities;
    }

    public void markChanged(int agentState) {
        changedAgentStates.set(agentState);
    }

    /** Returns the mutable set of changed agent states. The policy's single action sampler clears it. */
    public BitSet getChangedAgentStates() {
        return changedAgentStates;
    }

    /** Same as {@link Policy#sampleJointAction}, without copying the probabilities. */
    public Policy.JointActionSample sampleJointAction(
            int agentState, @Nullable BitSet availableActions, UniformRandomProvider random) {
        return Policy.sampleJointAction(memory, probabilities, agentState, availableActions, random);
    }

    public Policy toPolicy() {
        return new Policy(memory, probabilities.clone());
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        codec.serialize(probabilities);
        if (codec.isRestoring()) {
            changedAgentStates.set(0, memory.getAgentStateCount());
        }
    }
}

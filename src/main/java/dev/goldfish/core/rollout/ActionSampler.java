package dev.goldfish.core.rollout;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.policy.BehaviorPolicy;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.random.AliasTable;
import java.util.BitSet;

/** Samples a joint action for each environment from a behaviour policy, and tracks each one's memory state. */
final class ActionSampler implements Checkpointable {
    /** For smaller batches, a linear scan of the row costs less than updating its alias table. */
    private static final int MIN_ALIAS_BATCH_SIZE = 16;

    private final BehaviorPolicy policy;
    private final int jointActionCount;
    private final AliasTable aliasTable;

    /** By entry index: the next agent state offset (upper 32 bits) and the action. Empty for a memoryless policy. */
    private final long[] packedTransitions;

    /** By environment: the first agent state of its memory state. */
    private final int[] agentStateOffsets;

    private boolean useLinearScan;

    ActionSampler(BehaviorPolicy policy, int environmentCount) {
        PolicyMemory memory = policy.getMemory();
        this.policy = policy;
        this.jointActionCount = memory.getJointActionCount();
        this.aliasTable = new AliasTable(memory.getEntryCount());
        this.packedTransitions = new long[memory.getMemoryStateCount() > 1 ? memory.getEntryCount() : 0];
        this.agentStateOffsets = VectorLimits.allocateVector(environmentCount);
        for (int i = 0; i < packedTransitions.length; i++) {
            long nextOffset = memory.getNextAgentState(i / jointActionCount, i % jointActionCount, 0);
            packedTransitions[i] = nextOffset << 32 | memory.getAction(i % jointActionCount);
        }
        policy.getChangedAgentStates().set(0, memory.getAgentStateCount());
    }

    /** Updates the alias tables of the changed agent states, if {@code batchSize} justifies it. */
    void prepareBatch(int batchSize) {
        useLinearScan = batchSize < MIN_ALIAS_BATCH_SIZE;
        if (!useLinearScan) {
            BitSet changed = policy.getChangedAgentStates();
            for (int state = changed.nextSetBit(0); state >= 0; state = changed.nextSetBit(state + 1)) {
                aliasTable.updateDistribution(policy.getProbabilities(), state * jointActionCount, jointActionCount);
            }
            changed.clear();
        }
    }

    /** Replaces each input with an action, and fills {@code entryIndices}. Uses the upper 32 of the random bits. */
    void sampleActions(int[] inputsOrActions, long[] randomBits, int[] entryIndices) {
        if (packedTransitions.length == 0) {
            sampleJointActions(inputsOrActions, randomBits, entryIndices);
            return;
        }
        for (int i = 0; i < VectorLimits.getBoundedLength(inputsOrActions); i++) {
            inputsOrActions[i] += agentStateOffsets[i];
        }
        sampleJointActions(inputsOrActions, randomBits, entryIndices);
        for (int i = 0; i < VectorLimits.getBoundedLength(inputsOrActions); i++) {
            long transition = packedTransitions[entryIndices[i]];
            inputsOrActions[i] = (int) transition;
            agentStateOffsets[i] = (int) (transition >>> 32);
        }
    }

    /** Replaces each element of {@code agentStates} with a joint action. */
    private void sampleJointActions(int[] agentStates, long[] randomBits, int[] entryIndices) {
        if (useLinearScan || VectorLimits.isShort(agentStates)) {
            for (int i = 0; i < agentStates.length; i++) {
                int entryIndex = useLinearScan
                        ? sampleByLinearScan(agentStates[i], randomBits[i])
                        : sampleByAlias(agentStates[i], randomBits[i]);
                storeSample(entryIndex, i, agentStates, entryIndices);
            }
            return;
        }
        for (int i = 0; i < VectorLimits.getBoundedLength(agentStates); i++) {
            storeSample(sampleByAlias(agentStates[i], randomBits[i]), i, agentStates, entryIndices);
        }
    }

    private void storeSample(int entryIndex, int environmentIndex, int[] agentStates, int[] entryIndices) {
        agentStates[environmentIndex] = entryIndex - agentStates[environmentIndex] * jointActionCount;
        entryIndices[environmentIndex] = entryIndex;
    }

    private int sampleByAlias(int agentState, long randomBits) {
        return aliasTable.sampleIndexInRow(agentState, jointActionCount, (int) (randomBits >>> 32));
    }

    private int sampleByLinearScan(int agentState, long randomBits) {
        return Policy.findEntryByCumulativeWeight(
                policy.getProbabilities(),
                agentState * jointActionCount,
                jointActionCount,
                (randomBits >>> 32) * 0x1p-32);
    }

    void resetMemory(int environmentIndex) {
        agentStateOffsets[environmentIndex] = 0;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        codec.serialize(agentStateOffsets);
    }
}

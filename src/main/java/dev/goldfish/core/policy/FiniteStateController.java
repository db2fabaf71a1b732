package dev.goldfish.core.policy;

import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.Spaces;

/** A finite-state controller: the memory state is a node, and a joint action is an action and the next node. */
public record FiniteStateController(Spaces spaces, int nodeCount) implements PolicyMemory {
    public static FiniteStateController of(Spaces spaces, int nodeCount, Limits limits) {
        limits.checkPolicyEntryCount((double) nodeCount
                * spaces.getInputCount()
                * spaces.getActions().size()
                * nodeCount);
        return new FiniteStateController(spaces, nodeCount);
    }

    public int toJointAction(int action, int nextNode) {
        return action * nodeCount + nextNode;
    }

    @Override
    public int getMemoryStateCount() {
        return nodeCount;
    }

    @Override
    public int getJointActionCount() {
        return spaces.getActions().size() * nodeCount;
    }

    @Override
    public int getAction(int jointAction) {
        return jointAction / nodeCount;
    }

    @Override
    public int getNextMemoryState(int agentState, int jointAction) {
        return jointAction % nodeCount;
    }
}

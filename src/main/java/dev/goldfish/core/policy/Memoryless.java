package dev.goldfish.core.policy;

import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.Spaces;

/** The memory of a reactive policy: agent states are inputs, and joint actions are actions. */
public record Memoryless(Spaces spaces) implements PolicyMemory {
    public static Memoryless of(Spaces spaces, Limits limits) {
        limits.checkPolicyEntryCount(
                (double) spaces.getInputCount() * spaces.getActions().size());
        return new Memoryless(spaces);
    }

    @Override
    public int getMemoryStateCount() {
        return 1;
    }

    @Override
    public int getJointActionCount() {
        return spaces.getActions().size();
    }

    @Override
    public int getAction(int jointAction) {
        return jointAction;
    }

    @Override
    public int getNextMemoryState(int agentState, int jointAction) {
        return 0;
    }
}

package dev.goldfish.core.policy;

import dev.goldfish.core.pomdp.Spaces;

/**
 * The memory structure of a policy, which defines the layout of its probability table.
 *
 * <ul>
 *   <li>An <em>agent state</em> (a table row) is a memory state and an input. Episodes begin in memory state 0.
 *   <li>A <em>joint action</em> (a table column) is an action and, for a controller, the next node.
 *   <li>An <em>entry index</em> is {@code agentState * jointActionCount + jointAction}.
 * </ul>
 */
public sealed interface PolicyMemory permits Memoryless, FiniteStateController, ObservationWindow {
    Spaces spaces();

    int getMemoryStateCount();

    int getJointActionCount();

    int getAction(int jointAction);

    int getNextMemoryState(int agentState, int jointAction);

    default int getAgentStateCount() {
        return getMemoryStateCount() * spaces().getInputCount();
    }

    default int getEntryCount() {
        return getAgentStateCount() * getJointActionCount();
    }

    default int toAgentState(int memoryState, int input) {
        return memoryState * spaces().getInputCount() + input;
    }

    default int getMemoryState(int agentState) {
        return agentState / spaces().getInputCount();
    }

    default int getInput(int agentState) {
        return agentState % spaces().getInputCount();
    }

    default int getInitialAgentState(int input) {
        return toAgentState(0, input);
    }

    default int getNextAgentState(int agentState, int jointAction, int observation) {
        return toAgentState(getNextMemoryState(agentState, jointAction), observation);
    }

    default boolean isAllowed(int agentState, int jointAction) {
        return spaces().isAllowed(getInput(agentState), getAction(jointAction));
    }

    /** Returns false for a start input with a non-zero memory state; those rows only pad the table. */
    default boolean canOccur(int agentState) {
        return !spaces().isStartInput(getInput(agentState)) || getMemoryState(agentState) == 0;
    }
}

package dev.goldfish.core.formats.policy;

import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.PolicyMemory;
import java.util.List;

/** Formats the display names of agent states. */
public final class AgentStateNames {
    private AgentStateNames() {}

    /** Returns a name such as "hear-left", "node 1, hear-left" (controller) or "hear-right, hear-left" (window). */
    public static String formatName(PolicyMemory memory, int agentState) {
        String observations = String.join(", ", getObservationNames(memory, agentState));
        return memory instanceof FiniteStateController
                ? "node " + memory.getMemoryState(agentState) + ", " + observations
                : observations;
    }

    /** Returns the observations of {@code agentState}, oldest first. Only a window can have more than one. */
    public static List<String> getObservationNames(PolicyMemory memory, int agentState) {
        List<Integer> inputs = memory instanceof ObservationWindow window
                ? window.getInputs(agentState)
                : List.of(memory.getInput(agentState));
        return inputs.stream().map(memory.spaces()::getInputName).toList();
    }
}

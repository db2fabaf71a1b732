package dev.goldfish.service.sessions.web;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.Policy.JointActionSample;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.AcceptsInteger;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The observation and the memory state for which to sample an action. */
record ActionRequest(
        @AcceptsInteger String observation,

        @Schema(description = "Restricts sampling to these actions, for example while a server is down.")
        @AcceptsInteger
        @Nullable
        List<String> available,

        @Schema(
                description = "For a controller: the node of the previous response, or 0 at the start of an episode.",
                minimum = "0")
        @Nullable
        Integer node,

        @Schema(description = "For a window: the episode's earlier observations, oldest first.")
        @AcceptsInteger
        @Nullable
        List<String> history) {

    SampledActionResponse sampleAction(Policy policy) {
        PolicyMemory memory = policy.getMemory();
        int agentState = resolveAgentState(memory);
        BitSet availableActions = available == null ? null : memory.spaces().resolveActions(available, "available");
        JointActionSample sample =
                policy.sampleJointAction(agentState, availableActions, ThreadLocalRandom.current()::nextLong);
        return new SampledActionResponse(
                memory.spaces().getActions().get(memory.getAction(sample.jointAction())),
                sample.probability(),
                memory instanceof FiniteStateController
                        ? memory.getNextMemoryState(agentState, sample.jointAction())
                        : null);
    }

    private int resolveAgentState(PolicyMemory memory) {
        // At most one term is nonzero: a policy has either nodes or a window.
        int memoryState = resolveNode(memory) + resolveWindowState(memory);
        int agentState = memory.toAgentState(memoryState, memory.spaces().resolveInput(observation, "observation"));
        if (!memory.canOccur(agentState)) {
            throw InvalidInputException.ofContent(
                    "observation %s occurs only at the start of an episode, when the memory is empty; omit node and history."
                            .formatted(observation));
        }
        return agentState;
    }

    private int resolveNode(PolicyMemory memory) {
        int nodeCount = memory instanceof FiniteStateController controller ? controller.nodeCount() : 1;
        if (node != null && (node < 0 || node >= nodeCount)) {
            throw InvalidInputException.ofContent(
                    nodeCount == 1
                            ? "node is %d, but this policy has no nodes; omit node.".formatted(node)
                            : "node must be from 0 to %d, not %d.".formatted(nodeCount - 1, node));
        }
        return node == null ? 0 : node;
    }

    private int resolveWindowState(PolicyMemory memory) {
        if (history == null || history.isEmpty()) {
            return 0;
        }
        if (!(memory instanceof ObservationWindow)) {
            throw InvalidInputException.ofContent(
                    "history is set, but this policy has no window of observations; omit history.");
        }
        int memoryState = 0;
        for (String pastObservation : history) {
            memoryState = memory.getNextMemoryState(
                    memory.toAgentState(memoryState, memory.spaces().resolveInput(pastObservation, "history")), 0);
        }
        return memoryState;
    }
}

package dev.goldfish.core.formats.policy;

import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** Estimates the reachable agent states of a policy without a model. */
public final class VisitedAgentStates {
    private VisitedAgentStates() {}

    /**
     * Returns the visited agent states, except those of controller nodes to which no path of visited agent states
     * leads. Before the first visit, every agent state counts as visited. So does a non-uniform row of a policy
     * without nodes, which comes from an initial policy.
     */
    public static BitSet findReachable(Policy policy, QValues qValues) {
        PolicyMemory memory = policy.getMemory();
        BitSet agentStates = new BitSet();
        IntStream.range(0, memory.getAgentStateCount())
                .filter(qValues::isVisited)
                .forEach(agentStates::set);
        if (agentStates.isEmpty()) {
            agentStates.set(0, memory.getAgentStateCount());
        }
        if (memory instanceof FiniteStateController) {
            BitSet reachableNodes = findReachableNodes(policy, agentStates);
            IntStream.range(0, memory.getMemoryStateCount())
                    .filter(node -> !reachableNodes.get(node))
                    .forEach(node -> agentStates.clear(memory.toAgentState(node, 0), memory.toAgentState(node + 1, 0)));
        } else {
            IntStream.range(0, memory.getAgentStateCount())
                    .filter(agentState ->
                            !agentStates.get(agentState) && !PolicyDocumentWriter.isUniform(policy, agentState))
                    .forEach(agentStates::set);
        }
        return agentStates;
    }

    private static BitSet findReachableNodes(Policy policy, BitSet agentStates) {
        PolicyMemory memory = policy.getMemory();
        BitSet reachableNodes = new BitSet();
        reachableNodes.set(0);
        Deque<Integer> frontier = new ArrayDeque<>(List.of(0));
        while (!frontier.isEmpty()) {
            int node = frontier.remove();
            IntStream.range(memory.toAgentState(node, 0), memory.toAgentState(node + 1, 0))
                    .filter(agentState -> agentStates.get(agentState) && memory.canOccur(agentState))
                    .forEach(agentState -> {
                        for (int jointAction = 0; jointAction < memory.getJointActionCount(); jointAction++) {
                            int nextNode = memory.getNextMemoryState(agentState, jointAction);
                            if (policy.getProbability(agentState, jointAction) > 0 && !reachableNodes.get(nextNode)) {
                                reachableNodes.set(nextNode);
                                frontier.add(nextNode);
                            }
                        }
                    });
        }
        return reachableNodes;
    }
}

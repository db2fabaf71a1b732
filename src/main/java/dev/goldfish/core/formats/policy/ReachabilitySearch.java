package dev.goldfish.core.formats.policy;

import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Breadth-first search for target agent states that a policy can reach from the start distribution. */
final class ReachabilitySearch {
    private static final int MAX_VISITED_NODE_COUNT = 500_000;
    private static final long MAX_OPERATION_COUNT = 20_000_000;

    private static final int HEAP_BYTES_PER_NODE = 80;

    private record ReachabilityNode(int state, int agentState) {}

    private final Policy policy;
    private final PolicyMemory memory;
    private final Model model;
    private final Set<ReachabilityNode> visitedNodes = new HashSet<>();
    private final Deque<ReachabilityNode> frontier = new ArrayDeque<>();
    private long operationCount;

    private ReachabilitySearch(Policy policy, Model model) {
        this.policy = policy;
        this.memory = policy.getMemory();
        this.model = model;
    }

    /**
     * Returns an agent state in {@code targets} that may be reachable. If {@code models} is empty or the search exceeds
     * its budget, every observation is assumed to be possible at every step.
     */
    static Optional<Integer> findReachableAgentState(BitSet targets, Policy policy, List<Model> models) {
        if (models.isEmpty()) {
            return searchWithoutModel(targets, policy);
        }
        return models.stream()
                .flatMap(model -> new ReachabilitySearch(policy, model).searchModel(targets).stream())
                .findFirst();
    }

    static double estimateHeapBytes(PolicyMemory memory, List<Model> models) {
        double maxStateCount = models.stream()
                .mapToInt(model -> model.getStates().size())
                .max()
                .orElse(1);
        return HEAP_BYTES_PER_NODE * Math.min(MAX_VISITED_NODE_COUNT, maxStateCount * memory.getAgentStateCount());
    }

    private static Optional<Integer> searchWithoutModel(BitSet targets, Policy policy) {
        PolicyMemory memory = policy.getMemory();
        Set<Integer> visitedMemoryStates = new HashSet<>(List.of(0));
        Deque<Integer> frontier = new ArrayDeque<>(visitedMemoryStates);
        while (!frontier.isEmpty()) {
            int memoryState = frontier.remove();
            int endAgentState = memory.toAgentState(memoryState + 1, 0);
            for (int agentState = memory.toAgentState(memoryState, 0); agentState < endAgentState; agentState++) {
                if (targets.get(agentState)) {
                    return Optional.of(agentState);
                }
                for (int jointAction = 0;
                        jointAction < memory.getJointActionCount() && memory.canOccur(agentState);
                        jointAction++) {
                    if (policy.getProbability(agentState, jointAction) > 0
                            && visitedMemoryStates.add(memory.getNextMemoryState(agentState, jointAction))) {
                        frontier.add(memory.getNextMemoryState(agentState, jointAction));
                    }
                }
            }
        }
        return Optional.empty();
    }

    private Optional<Integer> searchModel(BitSet targets) {
        for (int entry = 0; entry < model.getStartDistribution().getEntryCount(); entry++) {
            int state = model.getStartDistribution().getColumn(entry);
            if (memory.spaces().isStartObserved()) {
                enqueueObservations(state, 0, 0);
            } else {
                enqueueNode(state, memory.getInitialAgentState(model.getStartInput(entry)));
            }
        }
        while (!frontier.isEmpty() && isWithinBudget()) {
            ReachabilityNode node = frontier.remove();
            if (targets.get(node.agentState())) {
                return Optional.of(node.agentState());
            }
            expandNode(node);
        }
        return isWithinBudget() ? Optional.empty() : searchWithoutModel(targets, policy);
    }

    private void expandNode(ReachabilityNode node) {
        CsrMatrix transitions = model.getTransitions();
        operationCount += memory.getJointActionCount();
        for (int jointAction = 0; jointAction < memory.getJointActionCount(); jointAction++) {
            if (policy.getProbability(node.agentState(), jointAction) > 0) {
                int action = memory.getAction(jointAction);
                int nextMemoryState = memory.getNextMemoryState(node.agentState(), jointAction);
                int row = model.getTransitionRow(node.state(), action);
                for (int entry = transitions.getRowStart(row);
                        entry < transitions.getRowEnd(row) && isWithinBudget();
                        entry++) {
                    enqueueObservations(transitions.getColumn(entry), action, nextMemoryState);
                }
            }
        }
    }

    private void enqueueObservations(int state, int action, int memoryState) {
        CsrMatrix emissions = model.getEmissions();
        int row = model.getEmissionRow(action, state);
        operationCount += emissions.getRowLength(row);
        for (int entry = emissions.getRowStart(row); entry < emissions.getRowEnd(row); entry++) {
            enqueueNode(state, memory.toAgentState(memoryState, emissions.getColumn(entry)));
        }
    }

    /** Skips terminal states, in which the action has no effect. */
    private void enqueueNode(int state, int agentState) {
        ReachabilityNode node = new ReachabilityNode(state, agentState);
        if (!model.isTerminal(state) && isWithinBudget() && visitedNodes.add(node)) {
            frontier.add(node);
        }
    }

    private boolean isWithinBudget() {
        return operationCount < MAX_OPERATION_COUNT && visitedNodes.size() < MAX_VISITED_NODE_COUNT;
    }
}

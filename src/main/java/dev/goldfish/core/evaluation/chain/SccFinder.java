package dev.goldfish.core.evaluation.chain;

import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.model.CsrMatrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the strongly connected components reachable from state 0, by a non-recursive form of Tarjan (1972). */
public final class SccFinder {
    /** The low-link of a state that is already assigned to a component. */
    private static final int ASSIGNED = Integer.MAX_VALUE;

    private final CsrMatrix transitions;
    private final int[] discoveryIndices;
    private final int[] lowLinks;
    private final int[] nextEntries;
    private final IntArrayList callStack = new IntArrayList();
    private final IntArrayList componentStack = new IntArrayList();
    private final List<int[]> components = new ArrayList<>();
    private int discoveredCount;

    private SccFinder(CsrMatrix transitions) {
        this.transitions = transitions;
        discoveryIndices = new int[transitions.getRowCount()];
        lowLinks = new int[transitions.getRowCount()];
        nextEntries = new int[transitions.getRowCount()];
    }

    /** Returns the components in reverse topological order, each with its states in ascending order. */
    public static List<int[]> findComponents(CsrMatrix transitions) {
        return new SccFinder(transitions).runDepthFirstSearch();
    }

    private List<int[]> runDepthFirstSearch() {
        discoverState(0);
        while (!callStack.isEmpty()) {
            int state = callStack.get(callStack.size() - 1);
            if (nextEntries[state] == transitions.getRowEnd(state)) {
                finishState(callStack.removeLast());
            } else if (discoveryIndices[transitions.getColumn(nextEntries[state])] == 0) {
                discoverState(transitions.getColumn(nextEntries[state]));
            } else {
                lowLinks[state] = Math.min(lowLinks[state], lowLinks[transitions.getColumn(nextEntries[state]++)]);
            }
        }
        return components;
    }

    private void discoverState(int state) {
        discoveryIndices[state] = ++discoveredCount;
        lowLinks[state] = discoveredCount;
        nextEntries[state] = transitions.getRowStart(state);
        callStack.add(state);
        componentStack.add(state);
    }

    private void finishState(int state) {
        if (lowLinks[state] == discoveryIndices[state]) {
            int[] component = new int[componentStack.size() - componentStack.lastIndexOf(state)];
            for (int index = 0; index < component.length; index++) {
                component[index] = componentStack.removeLast();
                lowLinks[component[index]] = ASSIGNED;
            }
            Arrays.sort(component);
            components.add(component);
        }
    }
}

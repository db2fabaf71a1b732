package dev.goldfish.core.evaluation.chain;

import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.evaluation.chain.LinearSolverConfig.OrderingConfig;
import dev.goldfish.core.model.CsrMatrix;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Approximate minimum degree ordering (Amestoy, Davis and Duff, 1996) on a quotient graph: an eliminated state remains
 * in the adjacency lists of its neighbors, where it represents the clique that its elimination created. Dense states,
 * such as the initial state of an episodic chain, are ordered last and excluded from degree updates, which would
 * otherwise take quadratic time.
 */
final class MinimumDegreeOrdering {
    private static final OrderingConfig CONFIG = LinearSolverConfig.DEFAULT.ordering();
    private static final int WORK_PER_EDGE = 8;

    private final WorkBudget budget;
    private final int stateCount;
    private final int[][] adjacency;
    private final int[] adjacencyLengths;
    private final boolean[] dense;
    private final IntArrayList denseStates = new IntArrayList();
    private final int[] degrees;
    private final @Nullable IntArrayList[] degreeBuckets;
    private int minDegree;

    private final int[][] cliques;
    private final int[] cliqueSizes;
    private final boolean[] eliminated;
    private final boolean[] absorbed;
    private final int[] externalDegrees;
    private final int[] marks;
    private int currentMark;
    private final IntArrayList neighborBuffer = new IntArrayList();

    MinimumDegreeOrdering(CsrMatrix transitions, WorkBudget budget) {
        this.budget = budget;
        stateCount = transitions.getRowCount();
        budget.consumeWork(WORK_PER_EDGE * (transitions.getEntryCount() + 8L * stateCount));
        adjacency = new int[stateCount][];
        adjacencyLengths = new int[stateCount];
        dense = new boolean[stateCount];
        degrees = new int[stateCount];
        degreeBuckets = new IntArrayList[stateCount];
        cliques = new int[stateCount][];
        cliqueSizes = new int[stateCount];
        eliminated = new boolean[stateCount];
        absorbed = new boolean[stateCount];
        externalDegrees = new int[stateCount];
        marks = new int[stateCount];
        buildSymmetricAdjacency(transitions);
    }

    private void buildSymmetricAdjacency(CsrMatrix transitions) {
        CsrMatrix transpose = new CsrMatrix();
        transpose.setToTranspose(transitions);
        for (int state = stateCount - 1; state >= 0; state--) {
            resetNeighbors(state);
            for (CsrMatrix matrix : new CsrMatrix[] {transitions, transpose}) {
                for (int entry = matrix.getRowStart(state); entry < matrix.getRowEnd(state); entry++) {
                    addNeighbor(matrix.getColumn(entry));
                }
            }
            adjacency[state] = neighborBuffer.toArray();
            adjacencyLengths[state] = neighborBuffer.size();
            dense[state] = neighborBuffer.size() > CONFIG.denseDegreeFactor() * Math.sqrt(stateCount);
            if (dense[state]) {
                denseStates.add(state);
            } else {
                enqueueState(state, neighborBuffer.size());
            }
        }
    }

    /** Returns null if the estimated work exceeds {@code maxWork}, or the fill exceeds its limit. */
    @Nullable
    SymbolicFactorization computeSymbolicFactorization(long maxWork) {
        int[] order = new int[stateCount];
        int sparseStateCount = stateCount - denseStates.size();
        long work = 0;
        long fillCount = 0;
        for (int pivotIndex = 0; pivotIndex < stateCount; pivotIndex++) {
            int state = pivotIndex < sparseStateCount ? pollMinDegreeState() : denseStates.removeLast();
            order[pivotIndex] = state;
            cliques[state] = pivotIndex < sparseStateCount ? eliminateState(state) : denseStates.toArray();
            fillCount += cliques[state].length;
            long pivotWork = (long) cliques[state].length * cliques[state].length;
            work += pivotWork;
            // Degrees rarely decrease before the final clique, whose mean squared degree is a third of its first.
            double remainingWork = (stateCount - pivotIndex - 1) * (pivotWork / 3.0);
            if (work + remainingWork > maxWork || fillCount > CONFIG.maxFillCount()) {
                return null;
            }
        }
        return new SymbolicFactorization(order, cliques, work);
    }

    private void enqueueState(int state, int degreeBound) {
        degrees[state] = Math.min(degreeBound, stateCount - 1);
        IntArrayList bucket = degreeBuckets[degrees[state]];
        if (bucket == null) {
            bucket = new IntArrayList();
            degreeBuckets[degrees[state]] = bucket;
        }
        bucket.add(state);
        minDegree = Math.min(minDegree, degrees[state]);
    }

    /** Buckets use lazy deletion: a state remains in the buckets of its former degrees and is skipped there. */
    private int pollMinDegreeState() {
        for (; ; minDegree++) {
            IntArrayList bucket = degreeBuckets[minDegree];
            while (bucket != null && !bucket.isEmpty()) {
                int state = bucket.removeLast();
                if (!eliminated[state] && degrees[state] == minDegree) {
                    return state;
                }
            }
        }
    }

    private int[] eliminateState(int pivot) {
        resetNeighbors(pivot);
        for (int index = 0; index < adjacencyLengths[pivot]; index++) {
            int adjacent = adjacency[pivot][index];
            if (eliminated[adjacent]) {
                absorbed[adjacent] = true;
                Arrays.stream(cliques[adjacent]).forEach(this::addNeighbor);
            } else {
                addNeighbor(adjacent);
            }
        }
        eliminated[pivot] = true;
        absorbed[pivot] = true;
        int[] neighbors = neighborBuffer.toArray();
        for (int state : neighbors) {
            if (!dense[state]) {
                cliqueSizes[pivot]++;
                updateExternalDegrees(state);
            }
        }
        for (int state : neighbors) {
            if (!dense[state]) {
                updateAdjacency(state, pivot);
            }
        }
        absorbed[pivot] = false;
        return neighbors;
    }

    /** Updates, for each earlier clique of {@code member}, the count of its states outside the new clique. */
    private void updateExternalDegrees(int member) {
        budget.consumeWork(WORK_PER_EDGE * (2L + adjacencyLengths[member]));
        for (int index = 0; index < adjacencyLengths[member]; index++) {
            int adjacent = adjacency[member][index];
            if (eliminated[adjacent]) {
                externalDegrees[adjacent] =
                        (marks[adjacent] == currentMark ? externalDegrees[adjacent] : cliqueSizes[adjacent]) - 1;
                marks[adjacent] = currentMark;
            }
        }
    }

    /**
     * Replaces the edges that the pivot's clique covers with one edge to the pivot. At least one is covered, so the
     * adjacency list never grows.
     */
    private void updateAdjacency(int state, int pivot) {
        int degreeBound = cliqueSizes[pivot] - 1;
        int retainedCount = 0;
        for (int index = 0; index < adjacencyLengths[state]; index++) {
            int adjacent = adjacency[state][index];
            if (eliminated[adjacent] ? !absorbed[adjacent] : marks[adjacent] != currentMark) {
                degreeBound += eliminated[adjacent] ? externalDegrees[adjacent] : 1;
                adjacency[state][retainedCount++] = adjacent;
            }
        }
        adjacency[state][retainedCount] = pivot;
        adjacencyLengths[state] = retainedCount + 1;
        enqueueState(state, Math.min(degreeBound, degrees[state] + cliqueSizes[pivot] - 2));
    }

    private void resetNeighbors(int excludedState) {
        neighborBuffer.clear();
        marks[excludedState] = ++currentMark;
    }

    private void addNeighbor(int state) {
        if (marks[state] != currentMark) {
            marks[state] = currentMark;
            neighborBuffer.add(state);
        }
    }
}

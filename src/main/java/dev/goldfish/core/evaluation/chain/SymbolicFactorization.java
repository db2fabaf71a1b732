package dev.goldfish.core.evaluation.chain;

import dev.goldfish.core.model.CsrMatrix;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An elimination order and the sparsity patterns of the resulting LU factors. It is valid for any chain whose
 * transitions are a subset of those it was computed from.
 */
public final class SymbolicFactorization {
    private final long estimatedWork;
    private final int[] eliminationOrder;
    private final int[] pivotIndices;
    private final int[][] upperPatterns;
    private final int[][] lowerPatterns;

    /** Creates a factorization with a symmetric pattern. */
    SymbolicFactorization(int[] eliminationOrder, int[][] upperPatterns, long estimatedWork) {
        this(eliminationOrder, upperPatterns, transposePatterns(eliminationOrder, upperPatterns), estimatedWork);
    }

    private SymbolicFactorization(
            int[] eliminationOrder, int[][] upperPatterns, int[][] lowerPatterns, long estimatedWork) {
        this.estimatedWork = estimatedWork;
        this.eliminationOrder = eliminationOrder;
        this.upperPatterns = upperPatterns;
        this.lowerPatterns = lowerPatterns;
        pivotIndices = new int[eliminationOrder.length];
        for (int pivotIndex = 0; pivotIndex < eliminationOrder.length; pivotIndex++) {
            pivotIndices[eliminationOrder[pivotIndex]] = pivotIndex;
        }
    }

    private static int[][] transposePatterns(int[] eliminationOrder, int[][] upperPatterns) {
        int[] counts = new int[eliminationOrder.length];
        for (int[] pattern : upperPatterns) {
            for (int state : pattern) {
                counts[state]++;
            }
        }
        int[][] lowerPatterns = new int[eliminationOrder.length][];
        for (int pivotIndex = eliminationOrder.length - 1; pivotIndex >= 0; pivotIndex--) {
            lowerPatterns[eliminationOrder[pivotIndex]] = new int[counts[eliminationOrder[pivotIndex]]];
            for (int state : upperPatterns[eliminationOrder[pivotIndex]]) {
                lowerPatterns[state][--counts[state]] = eliminationOrder[pivotIndex];
            }
        }
        return lowerPatterns;
    }

    /** Returns a factorization whose estimated work is at most about {@code maxWork}, or null if none is found. */
    public static @Nullable SymbolicFactorization findWithinWorkLimit(
            long maxWork, MarkovChain chain, WorkBudget budget) {
        return new MinimumDegreeOrdering(chain.transitions(), budget).computeSymbolicFactorization(maxWork);
    }

    /**
     * Returns a factorization for all chains whose transitions are a subset of those of {@code chain}, or null if
     * iteration is likely to be faster.
     */
    public static @Nullable SymbolicFactorization findReusableFactorization(MarkovChain chain, WorkBudget budget) {
        long maxWork = LinearSolverConfig.DEFAULT.selection().reusablePassCount() * chain.getWorkPerPass();
        SymbolicFactorization symmetric = findWithinWorkLimit(maxWork, chain, budget);
        return symmetric == null ? null : symmetric.prunePatterns(chain);
    }

    /** Returns a copy without the entries of the symmetric pattern that the directed transitions never fill. */
    private SymbolicFactorization prunePatterns(MarkovChain chain) {
        CsrMatrix transitions = chain.transitions();
        int[][] prunedUpper = new int[eliminationOrder.length][];
        int[][] prunedLower = new int[eliminationOrder.length][];
        int[] reachedFrom = new int[eliminationOrder.length];
        Arrays.fill(reachedFrom, -1);
        for (int state : eliminationOrder) {
            for (int entry = transitions.getRowStart(state); entry < transitions.getRowEnd(state); entry++) {
                reachedFrom[transitions.getColumn(entry)] = state;
            }
            for (int eliminatedState : lowerPatterns[state]) {
                if (reachedFrom[eliminatedState] == state) {
                    for (int nextState : prunedUpper[eliminatedState]) {
                        reachedFrom[nextState] = state;
                    }
                }
            }
            prunedLower[state] = Arrays.stream(lowerPatterns[state])
                    .filter(other -> reachedFrom[other] == state)
                    .toArray();
            prunedUpper[state] = Arrays.stream(upperPatterns[state])
                    .filter(other -> reachedFrom[other] == state)
                    .toArray();
        }
        return new SymbolicFactorization(eliminationOrder, prunedUpper, prunedLower, estimatedWork);
    }

    /**
     * Returns the factorization of the subchain over {@code states}.
     *
     * @param toLocalIndex maps a state to its index in {@code states}, or to -1 if it is absent
     */
    SymbolicFactorization restrictToStates(int[] states, IntUnaryOperator toLocalIndex) {
        int[] localOrder = new int[states.length];
        int[][] localUpper = new int[states.length][];
        int[][] localLower = new int[states.length][];
        for (int index = 0; index < states.length; index++) {
            localOrder[index] = pivotIndices[states[index]];
            localUpper[index] = mapToLocalIndices(upperPatterns[states[index]], toLocalIndex);
            localLower[index] = mapToLocalIndices(lowerPatterns[states[index]], toLocalIndex);
        }
        Arrays.sort(localOrder);
        Arrays.setAll(localOrder, pivotIndex -> toLocalIndex.applyAsInt(eliminationOrder[localOrder[pivotIndex]]));
        return new SymbolicFactorization(localOrder, localUpper, localLower, estimatedWork);
    }

    private static int[] mapToLocalIndices(int[] states, IntUnaryOperator toLocalIndex) {
        int[] indices = new int[states.length];
        int count = 0;
        for (int state : states) {
            indices[count] = toLocalIndex.applyAsInt(state);
            count += indices[count] < 0 ? 0 : 1;
        }
        return count == indices.length ? indices : Arrays.copyOf(indices, count);
    }

    /** Returns an upper bound on the work of the numeric factorization. */
    public long getEstimatedWork() {
        return estimatedWork;
    }

    int[] getEliminationOrder() {
        return eliminationOrder;
    }

    int getPivotIndex(int state) {
        return pivotIndices[state];
    }

    /** Returns the states after {@code state} in the elimination order that its row of U may contain. */
    int[] getUpperPattern(int state) {
        return upperPatterns[state];
    }

    /** Returns the states before {@code state} that its row of L may contain, in elimination order. */
    int[] getLowerPattern(int state) {
        return lowerPatterns[state];
    }
}

package dev.goldfish.core.evaluation.chain;

import dev.goldfish.core.model.CsrMatrix;
import java.util.Arrays;

/**
 * Sparse LU factorization of I − P by the GTH algorithm (Grassmann, Taksar and Heyman, 1985): each pivot is the sum of
 * the probabilities of leaving a state, not 1 minus the self-loop probability. No operation subtracts, so every factor
 * has a small relative error even for nearly decomposable or rarely terminating chains, where Gaussian elimination
 * loses all significant digits.
 */
final class GthFactorization {
    /** Smaller entries are dropped: they are negligible, and subnormal arithmetic is slow. */
    private static final double DROP_TOLERANCE = 1e-290;

    /** Covers the entry in both the symbolic factorization and the numeric factor. */
    private static final double BYTES_PER_ENTRY = 24;

    private final SymbolicFactorization symbolic;
    private final int[] eliminationOrder;
    private final CsrMatrix lower;
    private final CsrMatrix upper;
    private final double[] pivots;
    private final double[] terminationProbabilities;
    private final double[] denseRow;
    private final WorkBudget budget;

    GthFactorization(SymbolicFactorization symbolic, WorkBudget budget) {
        this.symbolic = symbolic;
        this.budget = budget;
        eliminationOrder = symbolic.getEliminationOrder();
        int lowerEntryCount = Arrays.stream(eliminationOrder)
                .map(state -> symbolic.getLowerPattern(state).length)
                .sum();
        int upperEntryCount = Arrays.stream(eliminationOrder)
                .map(state -> symbolic.getUpperPattern(state).length)
                .sum();
        budget.reserveBytes(BYTES_PER_ENTRY * (lowerEntryCount + upperEntryCount));
        lower = new CsrMatrix(eliminationOrder.length, lowerEntryCount);
        upper = new CsrMatrix(eliminationOrder.length, upperEntryCount);
        pivots = new double[eliminationOrder.length];
        terminationProbabilities = new double[eliminationOrder.length];
        denseRow = new double[eliminationOrder.length];
    }

    /** Computes the factors of {@code chain}, whose transitions the symbolic factorization must cover. */
    void factorizeChain(MarkovChain chain) {
        lower.clear();
        upper.clear();
        for (int state : eliminationOrder) {
            chain.transitions().addScaledRow(denseRow, state, 1);
            terminationProbabilities[state] = chain.terminationProbabilities()[state];
            computeLowerRow(state);
            computeUpperRow(state);
        }
    }

    /** Replaces each transition to an eliminated state with the transitions out of that state. */
    private void computeLowerRow(int state) {
        long work = symbolic.getLowerPattern(state).length;
        double terminationProbability = terminationProbabilities[state];
        for (int eliminatedState : symbolic.getLowerPattern(state)) {
            double probability = denseRow[eliminatedState];
            denseRow[eliminatedState] = 0;
            if (probability > DROP_TOLERANCE) {
                double multiplier = probability / pivots[eliminatedState];
                int pivotIndex = symbolic.getPivotIndex(eliminatedState);
                lower.addEntry(eliminatedState, multiplier);
                upper.addScaledRow(denseRow, pivotIndex, multiplier);
                terminationProbability += multiplier * terminationProbabilities[eliminatedState];
                work += 8 + upper.getRowEnd(pivotIndex) - upper.getRowStart(pivotIndex);
            }
        }
        terminationProbabilities[state] = terminationProbability;
        lower.endRow();
        budget.consumeWork(work);
    }

    private void computeUpperRow(int state) {
        double sum = terminationProbabilities[state];
        for (int nextState : symbolic.getUpperPattern(state)) {
            if (denseRow[nextState] > DROP_TOLERANCE) {
                upper.addEntry(nextState, denseRow[nextState]);
                sum += denseRow[nextState];
            }
            denseRow[nextState] = 0;
        }
        denseRow[state] = 0;
        pivots[state] = sum;
        upper.endRow();
    }

    /** Solves (I − P)·x = rewards. */
    double[] solveValues(double[] rewards) {
        double[] x = beginSolve(rewards);
        for (int pivotIndex = 0; pivotIndex < eliminationOrder.length; pivotIndex++) {
            x[eliminationOrder[pivotIndex]] += lower.dotRow(pivotIndex, x);
        }
        for (int pivotIndex = eliminationOrder.length - 1; pivotIndex >= 0; pivotIndex--) {
            x[eliminationOrder[pivotIndex]] = (x[eliminationOrder[pivotIndex]] + upper.dotRow(pivotIndex, x))
                    / pivots[eliminationOrder[pivotIndex]];
        }
        return x;
    }

    /** Solves x·(I − P) = startWeights. */
    double[] solveOccupancy(double[] startWeights) {
        double[] x = beginSolve(startWeights);
        for (int pivotIndex = 0; pivotIndex < eliminationOrder.length; pivotIndex++) {
            x[eliminationOrder[pivotIndex]] /= pivots[eliminationOrder[pivotIndex]];
            upper.addScaledRow(x, pivotIndex, x[eliminationOrder[pivotIndex]]);
        }
        for (int pivotIndex = eliminationOrder.length - 1; pivotIndex >= 0; pivotIndex--) {
            lower.addScaledRow(x, pivotIndex, x[eliminationOrder[pivotIndex]]);
        }
        return x;
    }

    private double[] beginSolve(double[] rightHandSide) {
        budget.consumeWork(16L * eliminationOrder.length + lower.getEntryCount() + upper.getEntryCount());
        return rightHandSide.clone();
    }
}

package dev.goldfish.core.evaluation.chain;

import dev.goldfish.core.checkpoint.Checkpointable;

/**
 * Solves linear systems in I − P, where P is the transition matrix of a {@link MarkovChain}. One instance can solve a
 * sequence of chains over the same states. All solve methods except {@link #solveGain} require a chain that terminates
 * with probability 1.
 */
public sealed interface LinearSolver extends Checkpointable permits DirectSolver, IterativeSolver {
    /** The value of each state and a bound on its absolute error. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record BoundedVector(double[] values, double[] errorBounds) {}

    /** Sets the chain for subsequent solves. It must be called again after the chain is modified. */
    void setChain(MarkovChain chain);

    /** Returns the expected total reward from each state, without an error bound: solves (I − P)·x = rewards. */
    double[] solveValues(double[] rewards);

    /** Returns the expected number of visits to each state from state 0: solves x·(I − P) = (1, 0, …). */
    double[] solveOccupancy();

    /**
     * Solves the same system as {@link #solveValues} to full precision, with error bounds.
     *
     * @param rewardErrors a bound on the absolute error of each reward
     */
    BoundedVector solveBoundedValues(double[] rewards, double[] rewardErrors);

    /** Returns the long-run reward per unit of time of an irreducible chain that never terminates. */
    BoundedValue solveGain(double[] rewards, double[] rewardErrors, double[] durations);

    /** Returns whether every solve since {@link #setChain} reached its tolerance. */
    boolean hasConverged();
}

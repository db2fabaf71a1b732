package dev.goldfish.core.evaluation.chain;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import java.util.Arrays;

/**
 * Solves by {@link GthFactorization}. For any chain, the rounding error is equivalent to a small relative perturbation
 * of each reward, so error bounds follow from solving for the reward errors.
 */
public final class DirectSolver implements LinearSolver {
    /** Probabilities that underflow are negligible while the expected steps to termination stay below this. */
    private static final double MAX_TERMINATION_TIME = 1e250;

    /** The termination probability under which the occupancy approximates the stationary distribution. */
    private static final double STATIONARY_TERMINATION_PROBABILITY = 1e-15;

    private final GthFactorization factorization;
    private MarkovChain chain = new MarkovChain(0, 0);
    /** Whether the factors belong to {@link #chain}. Factorization is lazy because solveGain uses other chains. */
    private boolean factorized;

    public DirectSolver(SymbolicFactorization symbolicFactorization, WorkBudget budget) {
        factorization = new GthFactorization(symbolicFactorization, budget);
    }

    @Override
    public void setChain(MarkovChain chain) {
        this.chain = chain;
        factorized = false;
    }

    @Override
    public double[] solveValues(double[] rewards) {
        ensureFactorized();
        return factorization.solveValues(rewards);
    }

    @Override
    public double[] solveOccupancy() {
        ensureFactorized();
        double[] startDistribution = new double[chain.getStateCount()];
        startDistribution[0] = 1;
        return factorization.solveOccupancy(startDistribution);
    }

    @Override
    public BoundedVector solveBoundedValues(double[] rewards, double[] rewardErrors) {
        ensureFactorized();
        return isTerminationTimeBounded()
                ? new BoundedVector(factorization.solveValues(rewards), factorization.solveValues(rewardErrors))
                : new BoundedVector(createConstantVector(Double.NaN), rewardErrors);
    }

    /** Applies the renewal-reward theorem: the gain is the expected reward of a cycle divided by its duration. */
    @Override
    public BoundedValue solveGain(double[] rewards, double[] rewardErrors, double[] durations) {
        factorized = false;
        int renewalState = 0;
        factorization.factorizeChain(chain.withTerminationAt(renewalState));
        if (!isTerminationTimeBounded()) {
            // In a chain with drift, such as a long queue, the return time to a rarely visited state overflows.
            renewalState = findMostVisitedState();
            factorization.factorizeChain(chain.withTerminationAt(renewalState));
        }
        double cycleDuration =
                isTerminationTimeBounded() ? factorization.solveValues(durations)[renewalState] : Double.NaN;
        return new BoundedValue(
                factorization.solveValues(rewards)[renewalState] / cycleDuration,
                2 * factorization.solveValues(rewardErrors)[renewalState] / cycleDuration);
    }

    @Override
    public boolean hasConverged() {
        return true;
    }

    /** Serializes nothing, because no result depends on an earlier chain. */
    @Override
    public void serialize(CheckpointCodec codec) {}

    private void ensureFactorized() {
        if (!factorized) {
            factorization.factorizeChain(chain);
            factorized = true;
        }
    }

    private boolean isTerminationTimeBounded() {
        return Vectors.computeMaxNorm(factorization.solveValues(createConstantVector(1))) < MAX_TERMINATION_TIME;
    }

    private int findMostVisitedState() {
        factorization.factorizeChain(
                new MarkovChain(chain.transitions(), createConstantVector(STATIONARY_TERMINATION_PROBABILITY)));
        double[] occupancy = factorization.solveOccupancy(createConstantVector(1));
        return Math.max(0, Arrays.stream(occupancy).boxed().toList().indexOf(Vectors.computeMaxNorm(occupancy)));
    }

    private double[] createConstantVector(double value) {
        return Vectors.createFilled(chain.getStateCount(), value);
    }
}

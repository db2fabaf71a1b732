package dev.goldfish.core.evaluation.chain;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.evaluation.chain.LinearSolverConfig.IterationConfig;
import dev.goldfish.core.model.CsrMatrix;
import java.util.Arrays;

/**
 * Solves by {@link BiCgStab} on a {@link DeflatedSystem}. Value and occupancy solves are warm-started from the previous
 * solution. Error bounds are derived from residuals, so they hold whether or not the iteration converged.
 */
public final class IterativeSolver implements LinearSolver {
    private static final IterationConfig CONFIG = LinearSolverConfig.DEFAULT.iteration();

    private final int maxSweepCount;
    private final WorkBudget budget;
    private final double[] deflatedValues;
    private final double[] occupancy;
    private final CsrMatrix transposeBuffer = new CsrMatrix();
    private MarkovChain chain = new MarkovChain(0, 0);
    private DeflatedSystem system;
    private boolean converged;

    /** Creates a solver with the sweep limit for a policy search. */
    public IterativeSolver(int stateCount, WorkBudget budget) {
        this(stateCount, CONFIG.searchSweepLimit(), budget);
    }

    /** @param maxSweepCount the limit on Gauss-Seidel sweeps per linear system */
    IterativeSolver(int stateCount, int maxSweepCount, WorkBudget budget) {
        this.maxSweepCount = maxSweepCount;
        this.budget = budget;
        deflatedValues = new double[stateCount];
        occupancy = new double[stateCount];
        system = new DeflatedSystem(chain, chain.terminationProbabilities(), budget);
    }

    /** Returns whether {@code chain} mixes or terminates fast enough to converge within a search's sweep limit. */
    public static boolean canSolve(MarkovChain chain, WorkBudget budget) {
        IterativeSolver solver = new IterativeSolver(chain.getStateCount(), budget);
        solver.setChain(chain);
        solver.solveOccupancy();
        return solver.hasConverged();
    }

    @Override
    public void setChain(MarkovChain chain) {
        this.chain = chain;
        system = new DeflatedSystem(chain, chain.terminationProbabilities(), budget);
        converged = true;
    }

    @Override
    public double[] solveValues(double[] rewards) {
        double residualNorm = system.refineSolution(deflatedValues, rewards, CONFIG.valueTolerance(), maxSweepCount);
        converged &= residualNorm <= CONFIG.valueTolerance() * Vectors.computeMaxNorm(rewards);
        return system.recoverValues(deflatedValues);
    }

    @Override
    public double[] solveOccupancy() {
        converged &= system.refineOccupancy(occupancy, transposeBuffer, CONFIG.occupancyTolerance(), maxSweepCount);
        return Arrays.stream(occupancy).map(value -> Math.max(0, value)).toArray();
    }

    /**
     * The error bounds solve the same system with the residuals plus {@code rewardErrors} as the right-hand side. That
     * solve has a loose tolerance, which a margin added to each element covers.
     */
    @Override
    public BoundedVector solveBoundedValues(double[] rewards, double[] rewardErrors) {
        refineToFullPrecision(system, deflatedValues, rewards);
        double[] stepErrors = system.computeResidual(deflatedValues, rewards);
        Arrays.setAll(
                stepErrors,
                state -> Math.abs(stepErrors[state]) + 4 * Math.ulp(deflatedValues[state]) + rewardErrors[state]);
        double scale = Vectors.computeMaxNorm(stepErrors) + Double.MIN_NORMAL;
        double margin = Math.max(
                CONFIG.minErrorMargin(), Arrays.stream(stepErrors).min().orElseThrow() / scale);
        Arrays.setAll(stepErrors, state -> stepErrors[state] / scale + margin);
        double[] deflatedErrors = new double[chain.getStateCount()];
        boolean bounded = system.refineSolution(deflatedErrors, stepErrors, margin / 2, maxSweepCount) <= margin;
        converged &= bounded;
        return new BoundedVector(
                system.recoverValues(deflatedValues),
                Arrays.stream(system.recoverValues(deflatedErrors))
                        .map(error -> bounded ? error * scale : Double.NaN)
                        .toArray());
    }

    /**
     * The residuals of any bias vector bound the gain (Odoni, 1969). The bound is doubled because up to every second
     * step has duration 0.
     */
    @Override
    public BoundedValue solveGain(double[] rewards, double[] rewardErrors, double[] durations) {
        DeflatedSystem gainSystem = new DeflatedSystem(chain, durations, budget);
        double[] bias = new double[chain.getStateCount()];
        double residualNorm = refineToFullPrecision(gainSystem, bias, rewards);
        return new BoundedValue(
                gainSystem.computeOffset(bias), 2 * (residualNorm + Vectors.computeMaxNorm(rewardErrors)));
    }

    /** Refines {@code x} in place, and returns a bound on the residual's max norm that includes rounding. */
    private double refineToFullPrecision(DeflatedSystem targetSystem, double[] x, double[] rewards) {
        double residualNorm = targetSystem.refineSolution(x, rewards, CONFIG.targetTolerance(), maxSweepCount)
                + 4 * Math.ulp(Vectors.computeMaxNorm(x));
        converged &= residualNorm <= CONFIG.acceptedTolerance() * Vectors.computeMaxNorm(rewards) + Double.MIN_NORMAL;
        return residualNorm;
    }

    @Override
    public boolean hasConverged() {
        return converged;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        codec.serialize(deflatedValues);
        codec.serialize(occupancy);
    }
}

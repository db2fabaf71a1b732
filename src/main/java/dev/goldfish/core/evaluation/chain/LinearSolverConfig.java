package dev.goldfish.core.evaluation.chain;

/**
 * The tuning constants of the linear solvers. Work is in {@link WorkBudget} units, and a pass is
 * {@link MarkovChain#getWorkPerPass}.
 */
record LinearSolverConfig(SolverSelectionConfig selection, OrderingConfig ordering, IterationConfig iteration) {
    static final LinearSolverConfig DEFAULT = new LinearSolverConfig(
            new SolverSelectionConfig(
                    /* directBaseWork= */ 2_000_000,
                    /* directPassCount= */ 3,
                    /* initialSweepLimit= */ 300,
                    /* fallbackSweepLimit= */ 3_000,
                    /* reusablePassCount= */ 400),
            new OrderingConfig(/* maxFillCount= */ 20_000_000, /* denseDegreeFactor= */ 10),
            new IterationConfig(
                    /* targetTolerance= */ 1e-14,
                    /* acceptedTolerance= */ 1e-11,
                    /* minErrorMargin= */ 1e-5,
                    /* valueTolerance= */ 1e-7,
                    /* occupancyTolerance= */ 1e-9,
                    /* searchSweepLimit= */ 200,
                    /* stallTolerance= */ 1e-12,
                    /* minCorrectionTolerance= */ 1e-9));

    /**
     * The choice between the direct and the iterative solver.
     *
     * @param directBaseWork a component is factorized without trying iteration if that takes at most this much work
     *     plus {@code directPassCount} passes
     * @param directPassCount see {@code directBaseWork}
     * @param initialSweepLimit sweeps of the iteration that is tried before an expensive factorization
     * @param fallbackSweepLimit sweeps of the iteration that is used if no factorization fits the budget
     * @param reusablePassCount the maximum estimated work, in passes, of a factorization that is used for many chains.
     *     An iterative solve takes about 100 passes, but the estimate is an upper bound
     */
    record SolverSelectionConfig(
            long directBaseWork,
            int directPassCount,
            int initialSweepLimit,
            int fallbackSweepLimit,
            int reusablePassCount) {}

    /**
     * The limits of {@link MinimumDegreeOrdering}.
     *
     * @param maxFillCount the maximum number of entries in the upper factor
     * @param denseDegreeFactor a state is dense if its degree exceeds this factor times √stateCount
     */
    record OrderingConfig(long maxFillCount, double denseDegreeFactor) {}

    /**
     * The stopping criteria of {@link IterativeSolver}. A tolerance is the max norm of the residual relative to that of
     * the right-hand side.
     *
     * @param targetTolerance where a solve with an error bound stops
     * @param acceptedTolerance where a solve with an error bound counts as converged
     * @param minErrorMargin the minimum margin added to each per-step error, relative to the largest one
     * @param valueTolerance for a value solve without an error bound
     * @param occupancyTolerance for an occupancy solve
     * @param searchSweepLimit sweeps per solve in a policy search
     * @param stallTolerance below it, a correction that does not halve the residual is limited by rounding and ends
     *     the solve
     * @param minCorrectionTolerance the smallest relative residual that one BiCGSTAB run targets before it restarts
     */
    record IterationConfig(
            double targetTolerance,
            double acceptedTolerance,
            double minErrorMargin,
            double valueTolerance,
            double occupancyTolerance,
            int searchSweepLimit,
            double stallTolerance,
            double minCorrectionTolerance) {}
}

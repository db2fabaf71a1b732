package dev.goldfish.core.evaluation;

/**
 * The tuning constants of policy evaluation. Work is in {@code WorkBudget} units. The documented limits are
 * {@link PolicyEvaluator#RELATIVE_TOLERANCE} and {@link PolicyEvaluator#MAX_WORK}.
 */
record EvaluatorConfig(ExactEvaluationConfig exact, MonteCarloConfig monteCarlo) {
    static final EvaluatorConfig DEFAULT = new EvaluatorConfig(
            new ExactEvaluationConfig(
                    /* cheapWorkLimit= */ 4_000_000,
                    /* reachabilityWorkLimit= */ 100_000_000,
                    /* baseEntryLimit= */ 30_000_000,
                    /* maxCachedModelEntryCount= */ 50_000,
                    /* maxCachedStructureWork= */ 5_000_000),
            new MonteCarloConfig(
                    /* environmentCount= */ 64,
                    /* stepCount= */ 40_000,
                    /* warmUpStepCount= */ 10_000,
                    /* maxEpisodicStepCount= */ 160_000,
                    /* batchStepCount= */ 500));

    /**
     * The size limits of exact evaluation.
     *
     * @param cheapWorkLimit the work of {@link PolicyEvaluator#computeExactValueIfCheap}: a few milliseconds
     * @param reachabilityWorkLimit the work of building one chain for {@link PolicyReachability}
     * @param baseEntryLimit a product MDP or its chain may have this many entries plus twice those of the model
     * @param maxCachedModelEntryCount the transition and emission entries of the largest model whose
     *     {@link ChainStructure} is cached
     * @param maxCachedStructureWork the maximum work of building the product MDP of a cached structure
     */
    record ExactEvaluationConfig(
            long cheapWorkLimit,
            long reachabilityWorkLimit,
            long baseEntryLimit,
            long maxCachedModelEntryCount,
            long maxCachedStructureWork) {}

    /**
     * The sample sizes of {@link MonteCarloEvaluator}. Step counts are per environment, and are multiples of
     * {@code batchStepCount}.
     *
     * @param environmentCount the number of independent trajectories
     * @param stepCount the trajectory length; no episode that begins later is counted
     * @param warmUpStepCount the initial steps that are excluded from the average reward
     * @param maxEpisodicStepCount the trajectory length at which unfinished episodes are truncated
     * @param batchStepCount the steps per environment between checks for unfinished episodes
     */
    record MonteCarloConfig(
            int environmentCount, int stepCount, int warmUpStepCount, int maxEpisodicStepCount, int batchStepCount) {}
}

package dev.goldfish.core.training;

/**
 * The tuning constants of successive halving. A budget fraction is relative to the budget of all candidates. Progress
 * is the position in one learner's own schedules, from 0 to 1.
 *
 * <p>Classes read them through {@code static final} fields, so the JIT compiler treats them as constants. Changing a
 * value changes the policy for a given seed.
 */
record HalvingTuning(
        PopulationTuning population,
        TwoRungTuning twoRungs,
        ThreeRungTuning threeRungs,
        ValidationTuning validation,
        ReserveTuning reserve,
        SelectionTuning selection) {

    static final HalvingTuning DEFAULT = new HalvingTuning(
            new PopulationTuning(
                    /* stepsPerCandidate= */ 100_000,
                    /* stepsPerPolicyEntry= */ 3000,
                    /* maxTotalEntryCount= */ 200_000),
            new TwoRungTuning(
                    /* firstBudgetFraction= */ 0.4,
                    /* firstEndProgress= */ 0.2,
                    /* finalBudgetFraction= */ 0.6,
                    /* bestCandidateBudgetFraction= */ 0.75),
            new ThreeRungTuning(
                    /* promotedCount= */ 4,
                    /* firstBudgetFraction= */ 0.2,
                    /* firstEndProgress= */ 0.04,
                    /* secondBudgetFraction= */ 0.15,
                    /* secondEndProgress= */ 0.1,
                    /* finalBudgetFraction= */ 0.65,
                    /* multimodalFinalBudgetFraction= */ 0.25,
                    /* bestCandidateBudgetFraction= */ 0.7),
            new ValidationTuning(/* rungFraction= */ 0.1, /* maxRungSteps= */ 500_000),
            new ReserveTuning(/* budgetFraction= */ 0.02, /* maxSteps= */ 1_000_000, /* minProgress= */ 1e-3),
            new SelectionTuning(
                    /* eliminationStandardErrors= */ 1,
                    /* multimodalStandardErrors= */ 12,
                    /* reusedPresetCount= */ 2));

    /**
     * The default number of candidates.
     *
     * @param stepsPerCandidate budget required for each candidate, in steps
     * @param stepsPerPolicyEntry additional budget required for each candidate, in steps per policy entry
     * @param maxTotalEntryCount upper bound of the policy entries of all candidates together
     */
    record PopulationTuning(long stepsPerCandidate, long stepsPerPolicyEntry, int maxTotalEntryCount) {}

    /**
     * The schedule for 2 to {@link ThreeRungTuning#promotedCount} candidates.
     *
     * @param firstBudgetFraction budget fraction of the first rung, in which all candidates train
     * @param firstEndProgress progress at the end of the first rung
     * @param finalBudgetFraction budget fraction of the final rung, in which the best candidate trains
     * @param bestCandidateBudgetFraction approximate budget fraction of the best candidate over all rungs
     */
    record TwoRungTuning(
            double firstBudgetFraction,
            double firstEndProgress,
            double finalBudgetFraction,
            double bestCandidateBudgetFraction) {}

    /**
     * The schedule for larger populations.
     *
     * @param promotedCount number of candidates promoted to the second rung
     * @param firstBudgetFraction budget fraction of the first rung, in which all candidates train
     * @param firstEndProgress progress at the end of the first rung
     * @param secondBudgetFraction budget fraction of the second rung
     * @param secondEndProgress progress at the end of the second rung
     * @param finalBudgetFraction budget fraction of the final rung, in which the best candidate trains
     * @param multimodalFinalBudgetFraction the same in the multimodal schedule, which runs the first rung three times
     * @param bestCandidateBudgetFraction approximate budget fraction of the best candidate over all rungs
     */
    record ThreeRungTuning(
            int promotedCount,
            double firstBudgetFraction,
            double firstEndProgress,
            double secondBudgetFraction,
            double secondEndProgress,
            double finalBudgetFraction,
            double multimodalFinalBudgetFraction,
            double bestCandidateBudgetFraction) {}

    /**
     * The lengths of the validation rollouts.
     *
     * @param rungFraction fraction of a candidate's steps in a rung that is used for its validation rollout
     * @param maxRungSteps upper bound of that rollout, in steps
     */
    record ValidationTuning(double rungFraction, long maxRungSteps) {}

    /**
     * The steps on which the best candidate trains after the last rung.
     *
     * @param budgetFraction budget fraction of the reserve
     * @param maxSteps upper bound of the reserve, in steps
     * @param minProgress lower bound of the progress that remains for the reserve
     */
    record ReserveTuning(double budgetFraction, long maxSteps, double minProgress) {}

    /**
     * The selection thresholds. Standard errors are those of the difference between two validation rollouts.
     *
     * @param eliminationStandardErrors difference to the best candidate above which candidate 0 is eliminated
     * @param multimodalStandardErrors difference between the best candidate and candidate 0 in the first rung above
     *     which the multimodal schedule is used
     * @param reusedPresetCount number of top-ranked candidates whose presets the additional candidates of the
     *     multimodal schedule use
     */
    record SelectionTuning(double eliminationStandardErrors, double multimodalStandardErrors, int reusedPresetCount) {}
}

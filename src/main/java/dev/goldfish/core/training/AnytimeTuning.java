package dev.goldfish.core.training;

/**
 * The tuning constants of {@link AnytimeSearch} and {@link PolicySelector}. Work is in {@code WorkBudget} units, and
 * each limit applies to the evaluation of one policy. Changing a value changes the policy for a given seed.
 *
 * @param firstWarmUpSteps budget of the first warm-up run; each further run has twice that of its predecessor
 * @param maxWarmUpFraction upper bound of the budgets of all warm-up runs together, as a fraction of the step budget
 * @param maxWarmUpTimeFraction fraction of the time budget at which the current warm-up run is stopped, and is the last
 * @param validationFraction length of a validation rollout, as a fraction of the steps so far
 * @param maxValidationSteps upper bound of that length, in steps
 * @param incumbentStandardErrors difference between validation rollouts above which the incumbent is retained
 * @param cheapWork work limit of an evaluation that takes a few milliseconds and needs no heap reservation
 * @param warmUpWorkPerStep work limit after a warm-up run, per step of that run
 * @param maxWork work limit at the end of the search
 */
record AnytimeTuning(
        long firstWarmUpSteps,
        double maxWarmUpFraction,
        double maxWarmUpTimeFraction,
        double validationFraction,
        long maxValidationSteps,
        double incumbentStandardErrors,
        long cheapWork,
        long warmUpWorkPerStep,
        long maxWork) {
    static final AnytimeTuning DEFAULT = new AnytimeTuning(
            /* firstWarmUpSteps= */ 100_000,
            /* maxWarmUpFraction= */ 0.04,
            /* maxWarmUpTimeFraction= */ 0.08,
            /* validationFraction= */ 0.05,
            /* maxValidationSteps= */ 500_000,
            /* incumbentStandardErrors= */ 2,
            /* cheapWork= */ 4_000_000,
            /* warmUpWorkPerStep= */ 10,
            /* maxWork= */ 2_000_000_000);
}

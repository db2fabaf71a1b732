package dev.goldfish.core.training;

import dev.goldfish.core.training.HalvingTuning.ThreeRungTuning;
import dev.goldfish.core.training.HalvingTuning.TwoRungTuning;
import java.util.List;

/**
 * The rungs of {@link SuccessiveHalving}. Both lists have the same first rung, whose validation selects the list.
 *
 * @param defaultRungs used if the differences between additional candidates would be mostly noise
 * @param multimodalRungs used if candidate 0 is far below the best candidate, which indicates multiple local optima
 * @param bestCandidateBudgetFraction the approximate fraction of the budget that the best candidate receives
 */
record HalvingSchedule(List<Rung> defaultRungs, List<Rung> multimodalRungs, double bestCandidateBudgetFraction) {
    private static final TwoRungTuning TWO_RUNGS = HalvingTuning.DEFAULT.twoRungs();
    private static final ThreeRungTuning THREE_RUNGS = HalvingTuning.DEFAULT.threeRungs();

    /**
     * One round of training and selection.
     *
     * @param candidateCount the number of candidates that train in this rung
     * @param promotedCount the number of candidates retained after this rung, including those of earlier rungs
     * @param budgetFraction the fraction of the total budget that this rung uses
     * @param startProgress the candidates' initial position in their own schedules, from 0 to 1. At 0 the rung creates
     *     new candidates, and existing candidates do not train
     * @param endProgress the candidates' position at the end of this rung
     */
    record Rung(
            int candidateCount, int promotedCount, double budgetFraction, double startProgress, double endProgress) {
        boolean createsCandidates() {
            return startProgress == 0;
        }
    }

    /** Creates a schedule in which every candidate trains to completion on an equal part of the budget. */
    static HalvingSchedule createSingleRung(int candidateCount) {
        List<Rung> rungs = List.of(new Rung(candidateCount, 1, 1, 0, 1));
        return new HalvingSchedule(rungs, rungs, 1.0 / candidateCount);
    }

    /**
     * Creates a schedule in which the best candidate receives the majority of the budget.
     *
     * @param allowsMultimodal whether the first rung may be repeated with new candidates of the best presets
     */
    static HalvingSchedule createMultiRung(int candidateCount, boolean allowsMultimodal) {
        if (candidateCount == 1) {
            return createSingleRung(1);
        }
        return candidateCount <= THREE_RUNGS.promotedCount()
                ? createTwoRungs(candidateCount)
                : createThreeRungs(candidateCount, allowsMultimodal);
    }

    private static HalvingSchedule createTwoRungs(int candidateCount) {
        Rung first = new Rung(candidateCount, 1, TWO_RUNGS.firstBudgetFraction(), 0, TWO_RUNGS.firstEndProgress());
        List<Rung> rungs = List.of(first, createFinalRung(first, TWO_RUNGS.finalBudgetFraction()));
        return new HalvingSchedule(rungs, rungs, TWO_RUNGS.bestCandidateBudgetFraction());
    }

    private static HalvingSchedule createThreeRungs(int candidateCount, boolean allowsMultimodal) {
        int promotedCount = THREE_RUNGS.promotedCount();
        Rung first = new Rung(
                candidateCount, promotedCount, THREE_RUNGS.firstBudgetFraction(), 0, THREE_RUNGS.firstEndProgress());
        Rung second = new Rung(
                promotedCount,
                1,
                THREE_RUNGS.secondBudgetFraction(),
                first.endProgress(),
                THREE_RUNGS.secondEndProgress());
        List<Rung> defaultRungs = List.of(first, second, createFinalRung(second, THREE_RUNGS.finalBudgetFraction()));
        List<Rung> multimodalRungs = List.of(
                first, first, first, second, createFinalRung(second, THREE_RUNGS.multimodalFinalBudgetFraction()));
        return new HalvingSchedule(
                defaultRungs,
                allowsMultimodal ? multimodalRungs : defaultRungs,
                THREE_RUNGS.bestCandidateBudgetFraction());
    }

    private static Rung createFinalRung(Rung previous, double budgetFraction) {
        return new Rung(1, 1, budgetFraction, previous.endProgress(), 1);
    }

    Rung getFirstRung() {
        return defaultRungs.getFirst();
    }

    int getMaxCandidateCount() {
        return multimodalRungs.stream()
                .filter(Rung::createsCandidates)
                .mapToInt(Rung::candidateCount)
                .sum();
    }
}

package dev.goldfish.core.training;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.Learner;
import dev.goldfish.core.rollout.PolicySearch;
import dev.goldfish.core.rollout.TrainingLoop;
import dev.goldfish.core.training.HalvingSchedule.Rung;
import dev.goldfish.core.training.HalvingTuning.ReserveTuning;
import dev.goldfish.core.training.HalvingTuning.SelectionTuning;
import dev.goldfish.core.training.HalvingTuning.ValidationTuning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Successive halving (Karnin, Koren and Somekh, 2013; Jamieson and Talwalkar, 2016) over learners that train on one
 * common step budget. After each rung, validation rollouts rank the candidates and the best are promoted. Candidates
 * interact only at rung boundaries, so the result does not depend on the number of threads.
 */
final class SuccessiveHalving {
    private static final ValidationTuning VALIDATION_TUNING = HalvingTuning.DEFAULT.validation();
    private static final ReserveTuning RESERVE_TUNING = HalvingTuning.DEFAULT.reserve();
    private static final SelectionTuning SELECTION_TUNING = HalvingTuning.DEFAULT.selection();

    /** The maximum number of candidates that one call creates or trains, which bounds the duration of the call. */
    private static final int MAX_GROUP_SIZE = 32;

    /** Creates the learner of a candidate. Candidates with the same preset differ only in their random seeds. */
    @FunctionalInterface
    interface LearnerFactory {
        Learner createLearner(int candidateIndex, int presetIndex);
    }

    private record HalvingCandidate(int index, int presetIndex, Learner learner, TrainingLoop trainingLoop) {}

    /** A candidate without an estimate is last. */
    private static final Comparator<HalvingCandidate> BY_DESCENDING_ESTIMATE =
            Comparator.comparingDouble(candidate -> -candidate.trainingLoop.getValueEstimate());

    private final TrainingContext context;
    private final LearnerFactory learnerFactory;
    private final HalvingSchedule schedule;
    private final long stepBudget;

    /** By candidate index: the value estimate of its last validation rollout, or else its running estimate, or NaN. */
    private final double[] validationValues;

    /**
     * The remaining candidates in descending rank, followed by the unranked ones. They are created lazily, because
     * creating a simulator compiles the model.
     */
    private final List<HalvingCandidate> population = new ArrayList<>();

    /** Created on demand, so that the tables of the preceding run can be collected first. */
    private @Nullable Learner firstLearner;

    private boolean isMultimodal;
    private int rungIndex;
    private int createdCandidateCount;

    /** The steps of eliminated candidates and of validation rollouts. */
    private long overheadStepCount;

    private boolean isFinished;

    /** The round-robin position among the active candidates. The result does not depend on it, so it is not saved. */
    private int roundRobinIndex;

    SuccessiveHalving(
            TrainingContext context, LearnerFactory learnerFactory, HalvingSchedule schedule, long stepBudget) {
        this.context = context;
        this.learnerFactory = learnerFactory;
        this.schedule = schedule;
        this.stepBudget = stepBudget;
        this.validationValues = new double[schedule.getMaxCandidateCount()];
        Arrays.fill(validationValues, Double.NaN);
    }

    /** Has the contract of {@link PolicySearch#advance}. */
    boolean advance(long work, double timeFraction) {
        if (isFinished) {
            return false;
        }
        List<HalvingCandidate> group = hasUncreatedCandidates() ? createFirstRungGroup() : selectNextGroup();
        double rungTimeFraction = isReserveStage()
                ? timeFraction
                : (timeFraction - sumCompletedRungFractions())
                        / getCurrentRung().budgetFraction();
        long workPerCandidate = Math.max(1, work / Math.max(1, group.size()));
        runInParallel(group, candidate -> candidate.trainingLoop.advance(workPerCandidate, rungTimeFraction));
        if (timeFraction >= 1) {
            shortlistCandidates();
            endRung();
        } else if (!hasUncreatedCandidates()
                && getActiveCandidates().stream()
                        .noneMatch(candidate -> candidate.trainingLoop.advance(0, rungTimeFraction))) {
            endRung();
        }
        return !isFinished;
    }

    private boolean hasUncreatedCandidates() {
        return rungIndex == 0 && createdCandidateCount < schedule.getFirstRung().candidateCount();
    }

    private List<HalvingCandidate> createFirstRungGroup() {
        List<HalvingCandidate> group = new ArrayList<>();
        for (; group.size() < MAX_GROUP_SIZE && hasUncreatedCandidates(); createdCandidateCount++) {
            group.add(createCandidate(createdCandidateCount, createdCandidateCount));
        }
        population.addAll(group);
        beginStages(group, stepBudget);
        return group;
    }

    /** Returns all active candidates if they fit in one group, and otherwise the next ones that have steps left. */
    private List<HalvingCandidate> selectNextGroup() {
        List<HalvingCandidate> candidates = getActiveCandidates();
        if (candidates.size() <= MAX_GROUP_SIZE) {
            return candidates;
        }
        List<HalvingCandidate> group = new ArrayList<>();
        for (int i = 0; i < candidates.size() && group.size() < MAX_GROUP_SIZE; i++) {
            roundRobinIndex = (roundRobinIndex + 1) % candidates.size();
            if (candidates.get(roundRobinIndex).trainingLoop.advance(0, 0)) {
                group.add(candidates.get(roundRobinIndex));
            }
        }
        return group;
    }

    /**
     * After the time budget is exhausted, reduces a population of several groups to the one group with the highest
     * running estimates, so that the validation is short. Candidates without any steps are eliminated.
     */
    private void shortlistCandidates() {
        if (isReserveStage() || getCurrentRung().candidateCount() <= MAX_GROUP_SIZE) {
            return;
        }
        population.forEach(candidate -> validationValues[candidate.index] = candidate.trainingLoop.getValueEstimate());
        population.sort(BY_DESCENDING_ESTIMATE);
        long startedCount = population.stream()
                .filter(candidate -> candidate.trainingLoop.getStepCount() > 0)
                .count();
        eliminateCandidatesFrom(Math.clamp(startedCount, 1, MAX_GROUP_SIZE));
    }

    private List<Rung> getRungs() {
        return isMultimodal ? schedule.multimodalRungs() : schedule.defaultRungs();
    }

    private Rung getCurrentRung() {
        return getRungs().get(rungIndex);
    }

    /** After the last rung, the best candidate trains on the reserve and on the steps that rounding left over. */
    private boolean isReserveStage() {
        return rungIndex == getRungs().size();
    }

    private List<HalvingCandidate> getActiveCandidates() {
        int firstIndex = isReserveStage()
                ? 0
                : Math.max(0, population.size() - getCurrentRung().candidateCount());
        return population.subList(firstIndex, population.size());
    }

    private double sumCompletedRungFractions() {
        return getRungs().subList(0, rungIndex).stream()
                .mapToDouble(Rung::budgetFraction)
                .sum();
    }

    private long getReservedSteps() {
        return Math.min(RESERVE_TUNING.maxSteps(), (long) (RESERVE_TUNING.budgetFraction() * (double) stepBudget));
    }

    private double getReserveStartProgress() {
        return 1 - Math.max(RESERVE_TUNING.minProgress(), (double) getReservedSteps() / (double) stepBudget);
    }

    /** Begins any rung after the first. */
    private void beginRung() {
        if (isReserveStage()) {
            population.getFirst().trainingLoop.beginStage(stepBudget - getStepCount(), getReserveStartProgress(), 1);
            return;
        }
        Rung rung = getCurrentRung();
        for (int i = 0; rung.createsCandidates() && i < rung.candidateCount(); i++) {
            int presetIndex = population.get(i % SELECTION_TUNING.reusedPresetCount()).presetIndex;
            population.add(createCandidate(createdCandidateCount++, presetIndex));
        }
        beginStages(getActiveCandidates(), stepBudget - getStepCount());
    }

    /** {@code unusedSteps} is the budget that remained at the beginning of the current rung. */
    private void beginStages(List<HalvingCandidate> candidates, long unusedSteps) {
        Rung rung = getCurrentRung();
        double reserveStartProgress = getReserveStartProgress();
        double remainingSteps = (double) Math.max(0, unusedSteps - getReservedSteps());
        double fractionOfRemaining = Math.min(1, rung.budgetFraction() / (1 - sumCompletedRungFractions()));
        long stepsPerCandidate = (long) (fractionOfRemaining * remainingSteps) / rung.candidateCount();
        long trainingSteps = rung.candidateCount() == 1
                ? stepsPerCandidate
                : stepsPerCandidate - computeValidationSteps(stepsPerCandidate);
        for (HalvingCandidate candidate : candidates) {
            long alignedSteps = trainingSteps - trainingSteps % candidate.learner.getEnvironmentCount();
            candidate.trainingLoop.beginStage(
                    alignedSteps,
                    reserveStartProgress * rung.startProgress(),
                    reserveStartProgress * rung.endProgress());
        }
    }

    private Learner getFirstLearner() {
        if (firstLearner == null) {
            firstLearner = learnerFactory.createLearner(0, 0);
        }
        return firstLearner;
    }

    private HalvingCandidate createCandidate(int index, int presetIndex) {
        Learner learner = index == 0 ? getFirstLearner() : learnerFactory.createLearner(index, presetIndex);
        long seed = Seeds.deriveSeed(context.seed(), index);
        var environment = context.problem().createSimulator(learner.getEnvironmentCount(), Seeds.deriveSeed(seed, 0));
        var trainingLoop = new TrainingLoop(environment, learner, context.criterion(), 0, Seeds.deriveSeed(seed, 1));
        return new HalvingCandidate(index, presetIndex, learner, trainingLoop);
    }

    private static long computeValidationSteps(long rungSteps) {
        return Math.min(
                VALIDATION_TUNING.maxRungSteps(), (long) (VALIDATION_TUNING.rungFraction() * (double) rungSteps));
    }

    private void endRung() {
        if (population.size() > 1) {
            promoteBestCandidates();
        }
        isFinished = isReserveStage();
        if (!isFinished) {
            rungIndex++;
            beginRung();
        }
    }

    private void promoteBestCandidates() {
        List<HalvingCandidate> candidates = getActiveCandidates();
        long validationSteps = computeValidationSteps(candidates.stream()
                .mapToLong(candidate -> candidate.trainingLoop.getStageStepCount())
                .min()
                .orElseThrow());
        ValidationRollout[] rollouts = new ValidationRollout[validationValues.length];
        runInParallel(
                candidates,
                candidate -> rollouts[candidate.index] =
                        runValidation(candidate.learner.getResultPolicy(), validationSteps));
        candidates.forEach(candidate -> validationValues[candidate.index] = validationSteps > 0
                ? rollouts[candidate.index].getValueEstimate()
                : candidate.trainingLoop.getValueEstimate());
        overheadStepCount += validationSteps * candidates.size();
        int promotedCount = getCurrentRung().promotedCount();
        population.sort(Comparator.comparingDouble((HalvingCandidate candidate) -> -validationValues[candidate.index])
                .thenComparingInt(HalvingCandidate::index));
        isMultimodal |=
                rungIndex == 0 && isFirstCandidateOutperformed(rollouts, SELECTION_TUNING.multimodalStandardErrors());
        retainFirstCandidate(promotedCount, rollouts);
        eliminateCandidatesFrom(promotedCount);
    }

    private void eliminateCandidatesFrom(int firstRank) {
        List<HalvingCandidate> eliminated = population.subList(firstRank, population.size());
        eliminated.forEach(candidate -> overheadStepCount += candidate.trainingLoop.getStepCount());
        eliminated.clear();
    }

    /**
     * Moves candidate 0, which has the default preset, into the promoted range, because early validation is noisy and
     * favors fast convergence. It is eliminated only in the last rung, or if a rung promotes a single candidate that is
     * significantly better.
     */
    private void retainFirstCandidate(int promotedCount, ValidationRollout[] rollouts) {
        int rank = population.stream().map(HalvingCandidate::index).toList().indexOf(0);
        boolean isRetainable = rank >= promotedCount && rungIndex < getRungs().size() - 1;
        if (isRetainable
                && (promotedCount > 1
                        || !isFirstCandidateOutperformed(rollouts, SELECTION_TUNING.eliminationStandardErrors()))) {
            population.add(promotedCount - 1, population.remove(rank));
        }
    }

    private boolean isFirstCandidateOutperformed(ValidationRollout[] rollouts, double standardErrorCount) {
        return rollouts[0] != null
                && rollouts[population.getFirst().index].isSignificantlyBetterThan(rollouts[0], standardErrorCount);
    }

    private ValidationRollout runValidation(Policy policy, long stepCount) {
        return new ValidationRollout(context, policy, stepCount, Seeds.deriveSeed(context.seed(), -1));
    }

    private void runInParallel(List<HalvingCandidate> candidates, Consumer<HalvingCandidate> action) {
        List<Runnable> tasks = new ArrayList<>(candidates.size());
        candidates.forEach(candidate -> tasks.add(() -> action.accept(candidate)));
        context.crew().runAll(tasks);
    }

    /** Returns the candidate with the highest running estimate. */
    private HalvingCandidate findBestCandidate() {
        return Collections.min(population, BY_DESCENDING_ESTIMATE);
    }

    Learner findBestLearner() {
        return population.isEmpty() ? getFirstLearner() : findBestCandidate().learner;
    }

    long getStepCount() {
        long stepCount = overheadStepCount;
        for (HalvingCandidate candidate : population) {
            stepCount += candidate.trainingLoop.getStepCount();
        }
        return stepCount;
    }

    double getValueEstimate() {
        return population.isEmpty()
                ? Double.NaN
                : findBestCandidate().trainingLoop.getValueEstimate();
    }

    List<Double> getRestartValues() {
        return Arrays.stream(validationValues).filter(Double::isFinite).boxed().toList();
    }

    boolean isFinished() {
        return isFinished;
    }

    int getPopulationSize() {
        return population.size();
    }

    /** The caller serializes {@code populationSize} first. */
    void serialize(CheckpointCodec codec, int populationSize) {
        for (int i = 0; i < populationSize; i++) {
            if (codec.isRestoring()) {
                population.add(createCandidate(codec.serialize(0), codec.serialize(0)));
            } else {
                codec.serialize(population.get(i).index);
                codec.serialize(population.get(i).presetIndex);
            }
            population.get(i).trainingLoop.serialize(codec);
        }
        codec.serialize(validationValues);
        isMultimodal = codec.serialize(isMultimodal);
        rungIndex = codec.serialize(rungIndex);
        createdCandidateCount = codec.serialize(createdCandidateCount);
        overheadStepCount = codec.serialize(overheadStepCount);
        codec.serialize(0); // An unused field of checkpoint version 2.
        isFinished = codec.serialize(isFinished);
    }
}

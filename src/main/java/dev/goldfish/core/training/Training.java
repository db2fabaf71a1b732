package dev.goldfish.core.training;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.evaluation.ChainStructure;
import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.PolicyReachability;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.PolicySearch;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One training run, from its {@link Settings} to its {@link TrainingResult}. Not thread-safe. */
public final class Training implements Checkpointable {
    /** Increment this whenever the checkpoint layout, or the run that follows a restored checkpoint, changes. */
    private static final int CHECKPOINT_VERSION = 2;

    private static final int TARGET_CURVE_POINT_COUNT = 100;
    private static final long DEFAULT_WORK_PER_CURVE_POINT = 50_000;
    private static final long MAX_INITIAL_WORK_PER_CURVE_POINT = 1_000_000;

    /** Upper bound of the time for exact values on the curve, including the next, as a fraction of the running time. */
    private static final double MAX_EVALUATION_TIME_FRACTION = 0.03;

    private static final long BASE_EVALUATION_NANOS = 50_000;
    private static final long EVALUATION_NANOS_PER_TRANSITION = 100;

    private final Algorithm algorithm;
    private final TrainingContext context;
    private final Settings settings;
    private final LearningCurve curve;
    private PolicySearch search;

    // The arguments of resumeFromPolicy, if it was called.
    private @Nullable Policy resumedPolicy;
    private long resumedStepCount;

    private long runningNanos;
    private long evaluationNanos;
    private boolean isFinished;

    /** Validates {@code requested} and resolves its defaults. Does not sample any steps. */
    public Training(Problem problem, Settings requested, @Nullable Policy initialPolicy, Limits limits, Crew crew) {
        algorithm = Objects.requireNonNullElse(requested.algorithm(), Algorithm.JSJ);
        OptimalityCriterion criterion =
                problem.resolveCriterion(resolveObjective(requested.objective()), requested.discount());
        PolicyMemory memory = MemorySize.resolveMemory(requested.memory(), initialPolicy, problem.getSpaces(), limits);
        long seed = Seeds.resolveSeed(requested.seed());
        context = new TrainingContext(problem, criterion, memory, initialPolicy, seed, limits, crew);
        SearchFactory.SearchSpec spec = algorithm.resolveSearchFactory().createSearchSpec(context, requested);
        spec.hyperparameters().rejectUnusedNames(algorithm.toString());
        search = spec.search();
        settings = new Settings(
                algorithm,
                criterion.objective(),
                criterion.discount(),
                spec.stepBudget(),
                requested.seconds(),
                spec.restartCount(),
                requested.memory() != null ? requested.memory() : MemorySize.of(memory),
                spec.hyperparameters().getResolvedValues(),
                seed);
        curve = new LearningCurve(
                spec.stepBudget() == null
                        ? DEFAULT_WORK_PER_CURVE_POINT
                        : Math.clamp(
                                spec.stepBudget() / TARGET_CURVE_POINT_COUNT, 1, MAX_INITIAL_WORK_PER_CURVE_POINT));
    }

    private @Nullable Objective resolveObjective(@Nullable Objective requested) {
        if (!algorithm.requiresAverageObjective()) {
            return requested;
        }
        if (requested != null && requested != Objective.AVERAGE) {
            throw InvalidInputException.ofSetting(
                    "%s supports only objective average; use jsj or exact for %s.".formatted(algorithm, requested));
        }
        return Objective.AVERAGE;
    }

    /** Returns the settings with their defaults resolved. They reproduce this training. */
    public Settings getSettings() {
        return settings;
    }

    public OptimalityCriterion getCriterion() {
        return context.criterion();
    }

    public PolicyMemory getMemory() {
        return context.memory();
    }

    /** Whether {@link #result} takes only milliseconds, because the model is small and its baselines are cached. */
    public boolean isEvaluationInexpensive() {
        OptimalityCriterion unsupportedCriterion = algorithm.findUnsupportedCriterion(context);
        return BaselineCache.isCached(context.problem(), context.criterion())
                && (unsupportedCriterion == null || BaselineCache.isCached(context.problem(), unsupportedCriterion))
                && ChainStructure.estimateFactorizationWork(context.problem(), getMemory())
                        .isPresent();
    }

    /**
     * Runs the search for approximately {@code work} units, each equivalent to one sampled step.
     *
     * @return whether the training is unfinished
     */
    public boolean advance(long work) {
        for (long remainingWork = work; remainingWork > 0 && !isFinished; ) {
            long sliceWork = Math.min(remainingWork, curve.getWorkUntilNextPoint());
            long previousStepCount = search.getStepCount();
            long startNanos = System.nanoTime();
            isFinished = !search.advance(sliceWork, getTimeFraction());
            runningNanos += System.nanoTime() - startNanos;
            remainingWork -= sliceWork;
            boolean hasStepBudget = algorithm.usesSampling() && settings.steps() != null;
            long completedWork = hasStepBudget ? search.getStepCount() - previousStepCount : sliceWork;
            if (curve.recordWorkAndCheckDue(completedWork) && !isFinished) {
                curve.addPoint(getStepCount(), applySign(search.getValueEstimate()), applySign(computeCurveValue()));
            }
        }
        return !isFinished;
    }

    /** Returns the consumed fraction of the time budget, or 0 if there is none. */
    private double getTimeFraction() {
        return settings.seconds() == null ? 0 : Math.min(1, runningNanos / 1e9 / settings.seconds());
    }

    /** Returns the exact value of the current policy, or NaN if its evaluation would take too long. */
    private double computeCurveValue() {
        if (!algorithm.usesSampling()) {
            return search.getValueEstimate();
        }
        long transitionCount = context.problem().getSubmodels().stream()
                .mapToLong(submodel -> submodel.getTransitions().getEntryCount())
                .sum();
        long estimatedNanos = BASE_EVALUATION_NANOS + EVALUATION_NANOS_PER_TRANSITION * transitionCount;
        if (evaluationNanos + estimatedNanos > MAX_EVALUATION_TIME_FRACTION * (double) runningNanos) {
            return Double.NaN;
        }
        long startNanos = System.nanoTime();
        double value = PolicyEvaluator.computeExactValueIfCheap(
                        context.problem(), search.getPolicy(), context.criterion())
                .orElse(Double.NaN);
        evaluationNanos += System.nanoTime() - startNanos;
        return value;
    }

    private double applySign(double reward) {
        return context.problem().getObjectiveSense().applySign(reward);
    }

    private long getStepCount() {
        return resumedStepCount + search.getStepCount();
    }

    public TrainingProgress progress() {
        double workFraction = settings.steps() == null
                ? search.getCompletedFraction()
                : (double) getStepCount() / (double) settings.steps();
        return new TrainingProgress(
                getStepCount(),
                isFinished ? 1 : Math.max(workFraction, getTimeFraction()),
                runningNanos == 0 ? 0 : (double) search.getStepCount() * 1e9 / (double) runningNanos,
                LearningCurve.toFiniteOrNull(applySign(search.getValueEstimate())));
    }

    public List<LearningCurve.CurvePoint> getCurvePoints() {
        return curve.getPoints();
    }

    public Policy getPolicy() {
        return search.getPolicy();
    }

    /** See {@link PolicyReachability#findRelevantAgentStates}. */
    public Optional<BitSet> findRelevantAgentStates(Policy policy) {
        return PolicyReachability.findRelevantAgentStates(
                context.problem(),
                policy,
                context.criterion().objective(),
                context.limits().heap());
    }

    public QValues getQValues() {
        return search.getQValues();
    }

    /**
     * Finishes the search and evaluates its policy.
     *
     * @param stopped whether the user requested a stop
     */
    public TrainingResult result(boolean stopped) {
        search.finishEarly();
        StopReason stopReason = stopped && !isFinished ? StopReason.STOPPED : determineStopReason();
        TrainingResult result = TrainingResult.of(context, algorithm, search, stopReason);
        Double value = result.value().selectValue(context.criterion().objective());
        double exactValue = value != null && result.value().standardError() == null ? value : Double.NaN;
        curve.addPoint(getStepCount(), applySign(search.getValueEstimate()), exactValue);
        return result;
    }

    private StopReason determineStopReason() {
        if (settings.steps() != null && getStepCount() >= settings.steps()) {
            return StopReason.STEPS;
        }
        if (algorithm.usesSampling()) {
            return settings.seconds() != null ? StopReason.SECONDS : StopReason.STEPS;
        }
        return getTimeFraction() >= 1 ? StopReason.SECONDS : StopReason.CONVERGED;
    }

    /** Resumes from a policy and a step count. This is the fallback for a checkpoint with an unsupported version. */
    public void resumeFromPolicy(Policy policy, long stepCount) {
        resumedPolicy = policy;
        Long stepBudget = settings.steps();
        resumedStepCount = stepBudget == null ? stepCount : Math.min(stepCount, stepBudget - 1);
        Settings remainingSettings = new Settings(
                algorithm,
                null,
                null,
                stepBudget == null ? null : stepBudget - resumedStepCount,
                settings.seconds(),
                1,
                null,
                settings.parameters(),
                null);
        search = algorithm
                .resolveSearchFactory()
                .createSearchSpec(context.withInitialPolicy(policy), remainingSettings)
                .search();
    }

    /** Restoring a checkpoint of a different version throws {@link IllegalArgumentException} and changes no state. */
    @Override
    public void serialize(CheckpointCodec codec) {
        int version = codec.serialize(CHECKPOINT_VERSION);
        if (version != CHECKPOINT_VERSION) {
            throw new IllegalArgumentException(
                    "Training checkpoint version is %d; expected %d.".formatted(version, CHECKPOINT_VERSION));
        }
        if (codec.serialize(resumedPolicy != null)) {
            serializeResumedPolicy(codec);
        }
        search.serialize(codec);
        curve.serialize(codec);
        runningNanos = codec.serialize(runningNanos);
        evaluationNanos = codec.serialize(evaluationNanos);
        isFinished = codec.serialize(isFinished);
    }

    private void serializeResumedPolicy(CheckpointCodec codec) {
        double[] probabilities =
                resumedPolicy == null ? new double[getMemory().getEntryCount()] : resumedPolicy.copyProbabilities();
        codec.serialize(probabilities);
        long stepCount = codec.serialize(resumedStepCount);
        if (codec.isRestoring()) {
            resumeFromPolicy(new Policy(getMemory(), probabilities), stepCount);
        }
    }
}

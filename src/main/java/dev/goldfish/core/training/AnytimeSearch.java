package dev.goldfish.core.training;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.Learner;
import dev.goldfish.core.rollout.PolicySearch;
import dev.goldfish.core.training.PolicySelector.BoundedPolicy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a run whose schedules depend on its budget interruptible, by the doubling trick (Russell and Zilberstein, 1991).
 * Independent warm-up runs with doubling budgets precede the main run, which has the remaining budget. The best policy
 * of the ended runs is the incumbent, which is returned if it is better than the policy of the last run.
 */
final class AnytimeSearch implements PolicySearch {
    private static final AnytimeTuning TUNING = AnytimeTuning.DEFAULT;

    /** Precedes the state of the warm-up runs in a checkpoint. Any other value is the main run's population size. */
    private static final int WARM_UP_MARKER = -1;

    /** Creates a run that has not started. */
    @FunctionalInterface
    interface RunFactory {
        SuccessiveHalving createRun(TrainingContext context, long stepBudget, boolean isWarmUp);
    }

    /** The policy of a run, with its learner's Q-values and running estimate. */
    private record RunResult(Policy policy, QValues qValues, double valueEstimate) {}

    private final TrainingContext context;
    private final RunFactory runFactory;
    private final long stepBudget;

    private int warmUpCount;

    /** Equals {@link #warmUpCount} in the main run. */
    private int runIndex;

    private SuccessiveHalving run;

    /** The steps of earlier runs and of their validation rollouts. */
    private long runStartStep;

    private double runStartTimeFraction;
    private @Nullable RunResult incumbent;

    // Not saved: a restored search that has ended derives the same values again.
    private @Nullable RunResult finalResult;
    private long validationStepCount;

    /** {@code expectedStepCount} determines the number of warm-up runs, which is 0 for a small value. */
    AnytimeSearch(TrainingContext context, RunFactory runFactory, long stepBudget, long expectedStepCount) {
        this.context = context;
        this.runFactory = runFactory;
        this.stepBudget = stepBudget;
        // The first n runs together have the budget of run n, minus that of run 0.
        while (getWarmUpBudget(warmUpCount + 1) - getWarmUpBudget(0)
                <= (long) (TUNING.maxWarmUpFraction() * (double) expectedStepCount)) {
            warmUpCount++;
        }
        run = createRun();
        run.findBestLearner(); // Creating a learner validates and resolves its hyperparameters.
    }

    private static long getWarmUpBudget(int runIndex) {
        return TUNING.firstWarmUpSteps() << runIndex;
    }

    private boolean isWarmingUp() {
        return runIndex < warmUpCount;
    }

    private SuccessiveHalving createRun() {
        return isWarmingUp()
                ? runFactory.createRun(
                        context.withSeed(Seeds.deriveSeed(context.seed(), -2 - runIndex)),
                        getWarmUpBudget(runIndex),
                        true)
                : runFactory.createRun(context, stepBudget - runStartStep, false);
    }

    @Override
    public boolean advance(long work, double timeFraction) {
        if (finalResult != null) {
            return false;
        }
        if (isWarmingUp()) {
            advanceWarmUp(work, timeFraction);
            return true;
        }
        double runTimeFraction =
                timeFraction >= 1 ? 1 : (timeFraction - runStartTimeFraction) / (1 - runStartTimeFraction);
        if (!run.advance(work, runTimeFraction)) {
            finishEarly();
        }
        return finalResult == null;
    }

    private void advanceWarmUp(long work, double timeFraction) {
        boolean hasTimedOut = timeFraction >= TUNING.maxWarmUpTimeFraction();
        if (!hasTimedOut && run.advance(work, 0)) {
            return;
        }
        incumbent = selectResult(
                (long) Math.min((double) TUNING.maxWork(), TUNING.warmUpWorkPerStep() * (double) run.getStepCount()));
        runStartStep = getStepCount();
        validationStepCount = 0;
        runStartTimeFraction = timeFraction;
        runIndex = hasTimedOut ? warmUpCount : runIndex + 1;
        run = createRun();
    }

    @Override
    public void finishEarly() {
        if (finalResult == null) {
            finalResult = selectResult(TUNING.maxWork());
        }
    }

    /** Post-processes the current run's policy, and returns it unless the incumbent is better. */
    private RunResult selectResult(long maxWork) {
        if (incumbent != null && run.getStepCount() == 0) {
            return incumbent;
        }
        PolicySelector selector = new PolicySelector(context, maxWork);
        Learner learner = run.findBestLearner();
        BoundedPolicy selected = selector.selectPolicy(learner);
        return incumbent != null && isIncumbentBetter(incumbent.policy, selected, selector)
                ? incumbent
                : new RunResult(selected.policy(), learner.getQValues(), run.getValueEstimate());
    }

    /** Without exact values, compares validation rollouts. The incumbent loses if no steps remain for them. */
    private boolean isIncumbentBetter(Policy incumbentPolicy, BoundedPolicy challenger, PolicySelector selector) {
        if (challenger.isEvaluated()) {
            BoundedPolicy bounds = selector.computeBounds(incumbentPolicy);
            if (bounds.isEvaluated()) {
                return bounds.isProvablyBetterThan(challenger);
            }
        }
        long stepCount = Math.min(
                Math.min(TUNING.maxValidationSteps(), (long) (TUNING.validationFraction() * (double) getStepCount())),
                (stepBudget - getStepCount()) / 2);
        if (stepCount == 0) {
            return false;
        }
        validationStepCount = 2 * stepCount;
        long seed = Seeds.deriveSeed(context.seed(), -1);
        return new ValidationRollout(context, incumbentPolicy, stepCount, seed)
                .isSignificantlyBetterThan(
                        new ValidationRollout(context, challenger.policy(), stepCount, seed),
                        TUNING.incumbentStandardErrors());
    }

    /**
     * Returns the final result, or the incumbent, or null if the current run is ahead of it: it has the higher running
     * estimate, and no inexpensive evaluation contradicts that.
     */
    private @Nullable RunResult findReportedResult() {
        if (finalResult != null || incumbent == null) {
            return finalResult;
        }
        if (!hasHigherEstimateThan(incumbent)) {
            return incumbent;
        }
        PolicySelector selector = new PolicySelector(context, TUNING.cheapWork());
        BoundedPolicy bounds = selector.computeBounds(incumbent.policy);
        boolean isIncumbentBetter = bounds.isEvaluated()
                && bounds.isProvablyBetterThan(
                        selector.computeBounds(run.findBestLearner().getLearnedPolicy()));
        return isIncumbentBetter ? incumbent : null;
    }

    private boolean hasHigherEstimateThan(RunResult result) {
        return run.getValueEstimate() > result.valueEstimate || Double.isNaN(result.valueEstimate);
    }

    @Override
    public Policy getPolicy() {
        RunResult result = findReportedResult();
        return result != null ? result.policy : run.findBestLearner().getLearnedPolicy();
    }

    @Override
    public QValues getQValues() {
        RunResult result = findReportedResult();
        return result != null ? result.qValues : run.findBestLearner().getQValues();
    }

    @Override
    public double getValueEstimate() {
        if (finalResult != null) {
            return finalResult.valueEstimate;
        }
        return incumbent == null || hasHigherEstimateThan(incumbent) ? run.getValueEstimate() : incumbent.valueEstimate;
    }

    @Override
    public long getStepCount() {
        return runStartStep + run.getStepCount() + validationStepCount;
    }

    @Override
    public List<Double> getRestartValues() {
        return isWarmingUp() ? List.of() : run.getRestartValues();
    }

    /** A checkpoint without {@link #WARM_UP_MARKER} continues as a main run with the whole budget. */
    @Override
    public void serialize(CheckpointCodec codec) {
        int header = codec.serialize(warmUpCount > 0 ? WARM_UP_MARKER : run.getPopulationSize());
        if (header == WARM_UP_MARKER) {
            warmUpCount = codec.serialize(warmUpCount);
            runIndex = codec.serialize(runIndex);
            runStartStep = codec.serialize(runStartStep);
            runStartTimeFraction = codec.serialize(runStartTimeFraction);
            if (codec.serialize(incumbent != null)) {
                serializeIncumbent(codec);
            }
        }
        if (codec.isRestoring() && warmUpCount > 0) {
            warmUpCount = header == WARM_UP_MARKER ? warmUpCount : 0;
            run = createRun();
        }
        run.serialize(codec, header == WARM_UP_MARKER ? codec.serialize(run.getPopulationSize()) : header);
        if (codec.isRestoring() && run.isFinished()) {
            finishEarly();
        }
    }

    private void serializeIncumbent(CheckpointCodec codec) {
        PolicyMemory memory = context.memory();
        double[] probabilities =
                incumbent == null ? new double[memory.getEntryCount()] : incumbent.policy.copyProbabilities();
        QValues qValues = incumbent == null
                ? new QValues(memory, new double[memory.getEntryCount()], new long[memory.getEntryCount()])
                : incumbent.qValues;
        codec.serialize(probabilities);
        qValues.serialize(codec);
        double valueEstimate = codec.serialize(incumbent == null ? Double.NaN : incumbent.valueEstimate);
        if (codec.isRestoring()) {
            incumbent = new RunResult(new Policy(memory, probabilities), qValues, valueEstimate);
        }
    }
}

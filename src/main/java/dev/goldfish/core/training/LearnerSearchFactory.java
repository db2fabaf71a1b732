package dev.goldfish.core.training;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.PaperSettings;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.MemoryExpansion;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.Learner;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Base class for the sampling algorithms. It creates an {@link AnytimeSearch} over instances of one learner. */
abstract class LearnerSearchFactory implements SearchFactory {
    /** Converts a time budget to the step count for which the schedules are computed. */
    private static final double ASSUMED_STEPS_PER_SECOND = 5e7;

    private static final long UNLIMITED_STEPS = Long.MAX_VALUE / 4;

    /** Upper bound of the policy entries of all restarts together, in multiples of the limit for one policy. */
    private static final int TOTAL_ENTRY_LIMIT_FACTOR = 4;

    private static final double BASE_BYTES_PER_RESTART = 24_000;
    private static final double BYTES_PER_BATCH_STEP = 48;

    /**
     * The inputs for creating the learner of one candidate.
     *
     * @param expectedStepCount the approximate number of steps of all candidates together
     */
    record CandidateConfig(
            int index, int presetIndex, Policy initialPolicy, HalvingSchedule schedule, long expectedStepCount) {}

    abstract long getDefaultStepBudget(TrainingContext context);

    /** Returns an upper bound of the batch size of one learner with the given budget. */
    abstract long getMaxBatchSize(long stepBudget);

    abstract Learner createLearner(TrainingContext context, CandidateConfig candidate, Hyperparameters hyperparameters);

    /** Creates the schedule that applies if {@code restarts} is not set. */
    HalvingSchedule createDefaultSchedule(TrainingContext context, long stepBudget) {
        return HalvingSchedule.createSingleRung(1);
    }

    /** Whether a run's first steps depend on its budget, so that stopping it differs from running with fewer steps. */
    boolean dependsOnBudget(Settings settings) {
        return true;
    }

    @Nullable
    PaperSettings findPublishedSettings(TrainingContext context) {
        return null;
    }

    @Override
    public final SearchSpec createSearchSpec(TrainingContext context, Settings settings) {
        PaperSettings published = findPublishedSettings(context);
        Long stepBudget = settings.steps();
        if (stepBudget == null && settings.seconds() == null) {
            stepBudget = published != null ? published.stepCount() : getDefaultStepBudget(context);
        }
        long maxStepCount = Objects.requireNonNullElse(stepBudget, UNLIMITED_STEPS);
        long expectedStepCount = estimateStepCount(maxStepCount, settings.seconds());
        Hyperparameters hyperparameters = new Hyperparameters(
                Objects.requireNonNullElse(settings.parameters(), Map.of()),
                published != null ? published.parameters() : Map.of());
        HalvingSchedule schedule = createSchedule(context, settings.restarts(), expectedStepCount);
        validateRestartCount(context, schedule.getFirstRung().candidateCount(), maxStepCount);
        AnytimeSearch.RunFactory runFactory = (runContext, runBudget, isWarmUp) -> isWarmUp
                ? createRun(runContext, hyperparameters, null, runBudget, null)
                : createRun(runContext, hyperparameters, settings.restarts(), runBudget, settings.seconds());
        var search =
                new AnytimeSearch(context, runFactory, maxStepCount, dependsOnBudget(settings) ? expectedStepCount : 0);
        return new SearchSpec(search, stepBudget, settings.restarts(), hyperparameters);
    }

    final SuccessiveHalving createRun(
            TrainingContext context,
            Hyperparameters hyperparameters,
            @Nullable Integer restartCount,
            long stepBudget,
            @Nullable Double seconds) {
        long expectedStepCount = estimateStepCount(stepBudget, seconds);
        HalvingSchedule schedule = createSchedule(context, restartCount, expectedStepCount);
        SuccessiveHalving.LearnerFactory learnerFactory = (index, presetIndex) -> {
            Policy initialPolicy = createInitialPolicy(context, findPublishedSettings(context), index);
            var candidate = new CandidateConfig(index, presetIndex, initialPolicy, schedule, expectedStepCount);
            return createLearner(context, candidate, hyperparameters);
        };
        return new SuccessiveHalving(context, learnerFactory, schedule, stepBudget);
    }

    private HalvingSchedule createSchedule(TrainingContext context, @Nullable Integer restartCount, long stepCount) {
        return restartCount == null
                ? createDefaultSchedule(context, stepCount)
                : HalvingSchedule.createSingleRung(restartCount);
    }

    private static long estimateStepCount(long maxStepCount, @Nullable Double seconds) {
        return seconds == null ? maxStepCount : Math.min(maxStepCount, (long) (seconds * ASSUMED_STEPS_PER_SECOND));
    }

    @Override
    public final double estimateBytesPerRestart(Settings settings) {
        long stepCount =
                estimateStepCount(Objects.requireNonNullElse(settings.steps(), UNLIMITED_STEPS), settings.seconds());
        long batchSize = getMaxBatchSize(stepCount / Objects.requireNonNullElse(settings.restarts(), 1));
        return BASE_BYTES_PER_RESTART + BYTES_PER_BATCH_STEP * (double) batchSize;
    }

    private static void validateRestartCount(TrainingContext context, int restartCount, long maxStepCount) {
        long totalEntryCount = (long) restartCount * context.memory().getEntryCount();
        long maxTotalEntryCount =
                (long) TOTAL_ENTRY_LIMIT_FACTOR * context.limits().maxPolicyEntryCount();
        if (totalEntryCount > maxTotalEntryCount) {
            throw InvalidInputException.ofExceededLimit(
                    "All restarts together require",
                    (double) totalEntryCount,
                    "policy cells",
                    maxTotalEntryCount,
                    TOTAL_ENTRY_LIMIT_FACTOR + " times goldfish.limits.policy-cells");
        }
        if (restartCount > maxStepCount) {
            throw InvalidInputException.ofSetting(
                    "steps is the total budget of all restarts and must be at least %d, not %d."
                            .formatted(restartCount, maxStepCount));
        }
    }

    private static Policy createInitialPolicy(
            TrainingContext context, @Nullable PaperSettings published, int candidateIndex) {
        if (context.initialPolicy() != null) {
            return MemoryExpansion.expandPolicy(context.memory(), context.initialPolicy());
        }
        return published != null && !(context.memory() instanceof FiniteStateController)
                ? published.initialPolicy()
                : Policy.createInitial(context.memory(), context.createGenerator(candidateIndex));
    }
}

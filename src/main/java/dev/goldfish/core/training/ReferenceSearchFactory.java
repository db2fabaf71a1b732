package dev.goldfish.core.training;

import dev.goldfish.core.learning.BatchLearner;
import dev.goldfish.core.model.PaperSettings;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.Learner;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Creates the search of an algorithm from Jaakkola, Singh and Jordan (1995) or Williams and Singh (1998). */
final class ReferenceSearchFactory extends LearnerSearchFactory {
    private final BiFunction<Policy, Hyperparameters, Learner> learnerConstructor;
    private final long defaultStepBudget;
    private final boolean usesPublishedSettings;

    /** If {@code usesPublishedSettings} is set, the settings of the 1998 experiments are defaults on their problems. */
    ReferenceSearchFactory(
            BiFunction<Policy, Hyperparameters, Learner> learnerConstructor,
            long defaultStepBudget,
            boolean usesPublishedSettings) {
        this.learnerConstructor = learnerConstructor;
        this.defaultStepBudget = defaultStepBudget;
        this.usesPublishedSettings = usesPublishedSettings;
    }

    @Override
    long getDefaultStepBudget(TrainingContext context) {
        return defaultStepBudget;
    }

    @Override
    long getMaxBatchSize(long stepBudget) {
        return Math.min(stepBudget, BatchLearner.MAX_BATCH_SIZE);
    }

    @Override
    Learner createLearner(TrainingContext context, CandidateConfig candidate, Hyperparameters hyperparameters) {
        return learnerConstructor.apply(candidate.initialPolicy(), hyperparameters);
    }

    /** One learner with constant parameters does not. A parameter such as {@code finalDecay} defines a schedule. */
    @Override
    boolean dependsOnBudget(Settings settings) {
        Map<String, Object> parameters = Objects.requireNonNullElse(settings.parameters(), Map.of());
        return Objects.requireNonNullElse(settings.restarts(), 1) > 1
                || parameters.keySet().stream().anyMatch(name -> name.startsWith("final"));
    }

    @Override
    @Nullable
    PaperSettings findPublishedSettings(TrainingContext context) {
        return usesPublishedSettings && context.memory() instanceof Memoryless
                ? context.problem().getPaperSettings()
                : null;
    }

    @Override
    public boolean requiresAverageObjective() {
        return true;
    }
}

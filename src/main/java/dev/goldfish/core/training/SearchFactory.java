package dev.goldfish.core.training;

import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.PolicySearch;
import org.jspecify.annotations.Nullable;

/** Resolves the defaults of one algorithm and creates its {@link PolicySearch}. */
interface SearchFactory {
    /** A search that has not started, with its resolved settings. A null setting is adaptive or does not apply. */
    record SearchSpec(
            PolicySearch search,
            @Nullable Long stepBudget,
            @Nullable Integer restartCount,
            Hyperparameters hyperparameters) {}

    SearchSpec createSearchSpec(TrainingContext context, Settings settings);

    default double estimateBytesPerRestart(Settings settings) {
        return 0;
    }

    default boolean requiresAverageObjective() {
        return false;
    }
}

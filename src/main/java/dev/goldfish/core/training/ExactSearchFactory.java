package dev.goldfish.core.training;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.solving.ExactSearch;
import java.util.Map;
import java.util.Objects;

/** Creates the model-based search {@code exact}, which has no hyperparameters and terminates on convergence. */
final class ExactSearchFactory implements SearchFactory {
    @Override
    public SearchSpec createSearchSpec(TrainingContext context, Settings settings) {
        if (settings.steps() != null) {
            throw InvalidInputException.ofSetting(
                    "steps does not apply to algorithm exact, which does not sample; use seconds or restarts.");
        }
        var search = new ExactSearch(
                context.problem(),
                context.criterion(),
                context.memory(),
                context.initialPolicy(),
                settings.restarts(),
                context.seed(),
                context.crew());
        var hyperparameters = new Hyperparameters(Objects.requireNonNullElse(settings.parameters(), Map.of()));
        return new SearchSpec(search, null, settings.restarts(), hyperparameters);
    }
}

package dev.goldfish.service.sessions;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.training.Algorithm;
import dev.goldfish.core.training.MemorySize;
import dev.goldfish.core.training.Settings;
import dev.goldfish.service.evaluations.PolicySource;
import dev.goldfish.service.problems.InlineModel;
import dev.goldfish.service.problems.ProblemSource;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** The environment and the training settings. Exactly one of problem, modelId, model and live is required. */
public record SessionRequest(
        @Schema(description = "A display name.")
        @Size(max = SessionRequest.MAX_NAME_LENGTH, message = "must have at most {max} characters")
        @Nullable
        String name,

        @Nullable String problem,
        @Nullable Map<String, Object> problemParameters,
        @Nullable String modelId,
        @Nullable InlineModel model,
        @Valid @Nullable LiveSettings live,
        @Nullable Algorithm algorithm,

        @Schema(
                description =
                        "By default discounted if the discount is below 1, total if an episode can end, else average.")
        @Nullable
        Objective objective,

        @Schema(description = "Overrides the model's discount.")
        @Range(min = OptimalityCriterion.MIN_DISCOUNT, max = OptimalityCriterion.MAX_DISCOUNT)
        @Nullable
        Double discount,

        @Schema(
                description =
                        "The budget in steps, over all restarts. If neither steps nor seconds is set, a default applies.")
        @Min(Settings.MIN_STEP_COUNT)
        @Nullable
        Long steps,

        @Schema(description = "The budget in seconds of worker time. Such a run is not bit-for-bit reproducible.")
        @Positive
        @Nullable
        Double seconds,

        @Schema(description = "The number of independent restarts. The result is the best of them.")
        @Range(min = Settings.MIN_RESTART_COUNT, max = Settings.MAX_RESTART_COUNT)
        @Nullable
        Integer restarts,

        @Nullable MemorySize memory,
        @Nullable PolicySource initialPolicy,

        @Schema(
                description =
                        "Hyperparameters, such as learningRate. Names that the algorithm does not use are rejected.")
        @Nullable
        Map<String, Object> parameters,

        @Schema(description = "If omitted, a random seed is generated and returned.") @Nullable
        Long seed)
        implements ProblemSource {

    public static final int MAX_NAME_LENGTH = 200;

    public SessionRequest {
        if (live != null
                && Stream.of(problem, problemParameters, modelId, model).anyMatch(Objects::nonNull)) {
            throw InvalidInputException.ofSetting(
                    "live cannot be combined with problem, problemParameters, modelId or model; set either those or live.");
        }
    }

    public Settings toSettings() {
        return new Settings(algorithm, objective, discount, steps, seconds, restarts, memory, parameters, seed);
    }

    public SessionRequest withSettings(Settings settings) {
        return withSettingsAndAttachments(settings, toAttachments());
    }

    public SessionRequest withModelAndInitialPolicy(
            @Nullable InlineModel newModel, @Nullable PolicySource newInitialPolicy) {
        return withSettingsAndAttachments(
                toSettings(), new RequestAttachments(problemParameters, newModel, live, newInitialPolicy));
    }

    SessionRequest withoutAttachments() {
        return withSettingsAndAttachments(toSettings(), RequestAttachments.NONE);
    }

    RequestAttachments toAttachments() {
        return new RequestAttachments(problemParameters, model, live, initialPolicy);
    }

    private SessionRequest withSettingsAndAttachments(Settings settings, RequestAttachments attachments) {
        return new SessionRequest(
                name,
                problem,
                attachments.problemParameters,
                modelId,
                attachments.model,
                attachments.live,
                settings.algorithm(),
                settings.objective(),
                settings.discount(),
                settings.steps(),
                settings.seconds(),
                settings.restarts(),
                settings.memory(),
                attachments.initialPolicy,
                settings.parameters(),
                settings.seed());
    }

    /** The fields that can be megabytes in size, and are stored in a blob instead of the session row. */
    record RequestAttachments(
            @Nullable Map<String, Object> problemParameters,
            @Nullable InlineModel model,
            @Nullable LiveSettings live,
            @Nullable PolicySource initialPolicy) {
        static final RequestAttachments NONE = new RequestAttachments(null, null, null, null);
    }
}

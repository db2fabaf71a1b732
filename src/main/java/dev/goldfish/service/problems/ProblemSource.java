package dev.goldfish.service.problems;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The request fields that select a problem. Exactly one of problem, modelId and model must be set. */
public interface ProblemSource {
    @Schema(description = "The name of a built-in problem, from GET /problems.")
    @Nullable
    String problem();

    @Schema(description = "Overrides the default parameters of the built-in problem.")
    @Nullable
    Map<String, Object> problemParameters();

    @Schema(description = "The id of a stored model.")
    @Nullable
    String modelId();

    @Schema(
            description = "An inline model, in the JSON format of POST /models.",
            type = "object",
            implementation = Map.class)
    @Nullable
    InlineModel model();
}

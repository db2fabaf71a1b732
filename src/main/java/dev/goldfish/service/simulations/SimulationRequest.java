package dev.goldfish.service.simulations;

import dev.goldfish.service.evaluations.PolicySource;
import dev.goldfish.service.problems.InlineModel;
import dev.goldfish.service.problems.ProblemSource;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Min;
import java.util.Map;
import org.jspecify.annotations.Nullable;

record SimulationRequest(
        @Nullable String problem,
        @Nullable Map<String, Object> problemParameters,
        @Nullable String modelId,
        @Nullable InlineModel model,
        @Nullable PolicySource policy,

        @Schema(description = "The number of steps. Defaults to 100.") @Min(1) @Nullable
        Long steps,

        @Schema(description = "Defaults to a random seed, which the response includes.") @Nullable
        Long seed)
        implements ProblemSource {}

package dev.goldfish.service.sessions.web;

import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(name = "Action")
record SampledActionResponse(
        String action,

        @Schema(
                description =
                        "The probability of the sampled action; for a controller, of the action and node together.")
        double probability,

        @Schema(description = "For a controller: the next node. Send it with the next observation.") @Nullable
        Integer node) {}

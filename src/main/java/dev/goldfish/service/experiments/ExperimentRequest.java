package dev.goldfish.service.experiments;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.service.sessions.SessionRequest;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Size;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request for one session per seed and grid cell. */
record ExperimentRequest(
        @Schema(description = "A display name.")
        @Size(max = SessionRequest.MAX_NAME_LENGTH, message = "must have at most {max} characters")
        @Nullable
        String name,

        @Valid SessionRequest session,

        @Schema(
                implementation = Object.class,
                types = {"integer", "array"},
                description = "A list of seeds, or a count of consecutive seeds from session.seed or 1. Default: 5.")
        @Nullable
        SeedSpec seeds,

        @Schema(
                implementation = Object.class,
                types = "object",
                description = "Maps each setting, such as algorithm or parameters.learningRate, to a list of values.")
        @Nullable
        ParameterGrid grid) {

    ExperimentRequest {
        if (session.seed() != null && seeds != null && seeds.isList()) {
            throw InvalidInputException.ofSetting("session.seed must be omitted if seeds is an array.");
        }
    }

    SeedSpec resolveSeedSpec() {
        return Objects.requireNonNullElse(seeds, SeedSpec.DEFAULT);
    }

    ParameterGrid resolveGrid() {
        return Objects.requireNonNullElse(grid, ParameterGrid.EMPTY);
    }
}

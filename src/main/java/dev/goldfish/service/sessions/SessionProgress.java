package dev.goldfish.service.sessions;

import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The learning progress of a session. */
@Schema(name = "Progress")
public record SessionProgress(
        long steps,

        @Schema(description = "The consumed fraction of the budget, from 0 to 1.") @Nullable
        Double fraction,

        @Schema(description = "Steps per second of worker time, excluding time in the queue.") @Nullable
        Double stepsPerSecond,

        @Schema(
                description =
                        "The learner's online estimate of the objective, including exploration. It is not the value of the final policy.")
        @Nullable
        Double estimate,

        @Schema(description = "The standard error of estimate. Live sessions only.") @Nullable
        Double standardError,

        @Schema(description = "The policy's mean entropy in bits; 0 for a deterministic policy.") @Nullable
        Double entropy) {

    static final SessionProgress INITIAL = new SessionProgress(0, 0.0, null, null, null, null);
}

package dev.goldfish.service.sessions;

import dev.goldfish.core.pomdp.AcceptsInteger;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.service.platform.json.NamesOrCount;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Positive;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The description of an environment that runs in the client. */
public record LiveSettings(
        @Schema(description = LiveSettings.NAMES_DESCRIPTION) @NotEmpty @NamesOrCount @AcceptsInteger
        List<String> observations,

        @Schema(description = LiveSettings.NAMES_DESCRIPTION) @NotEmpty @NamesOrCount @AcceptsInteger
        List<String> actions,

        @Schema(description = "Whether episodes terminate. The objective is total if true, and average otherwise.")
        @AcceptsInteger
        @Nullable
        Boolean episodic,

        @Schema(description = "reward to maximize, or cost to minimize.") @Nullable
        ObjectiveSense values,

        @Schema(description = "The allowed actions, by observation.") @AcceptsInteger @Nullable
        Map<String, List<String>> allowedActions,

        @Schema(description = "The timeout in seconds for a step's reward to arrive at /outcomes.")
        @Positive
        @Max(value = 30 * 24 * 3600, message = "must be at most {value} (30 days)")
        @Nullable
        Double outcomeSeconds,

        @Schema(description = "The reward of a step whose outcome does not arrive within outcomeSeconds.") @Nullable
        Double missingReward) {
    static final String NAMES_DESCRIPTION = "The names, or a count n for the names 0 to n - 1.";
}

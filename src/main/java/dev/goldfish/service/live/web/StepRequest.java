package dev.goldfish.service.live.web;

import static java.lang.Boolean.TRUE;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.AcceptsInteger;
import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.service.live.streams.LiveConfig;
import dev.goldfish.service.live.streams.StepCommand;
import dev.goldfish.service.live.streams.StreamNames;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The current observation of a stream and the result of its previous action. */
record StepRequest(
        @Schema(
                description = LiveRequestValidation.STREAM_DESCRIPTION,
                minLength = 1,
                maxLength = StreamNames.MAX_LENGTH)
        @StreamName
        @AcceptsInteger
        String stream,

        @Schema(description = LiveRequestValidation.SEQUENCE_DESCRIPTION) @Min(0)
        long sequence,

        @Schema(description = "Required unless episodeEnd or truncated is true.") @AcceptsInteger @Nullable
        String observation,

        @Schema(
                description =
                        "The reward since the previous call; 0 by default. Omit it on the first call of an episode.")
        @Nullable
        Double reward,

        @Schema(description = "Restricts sampling to these actions, for example while a server is down.")
        @AcceptsInteger
        @Nullable
        List<String> available,

        @Schema(description = "The previous action was not executed, so it receives no credit.")
        @AcceptsInteger
        @Nullable
        Boolean overridden,

        @Schema(description = "The previous action terminated the episode. The response has no action.")
        @AcceptsInteger
        @Nullable
        Boolean episodeEnd,

        @Schema(description = "The trajectory was truncated before termination. The response has no action.")
        @AcceptsInteger
        @Nullable
        Boolean truncated) {

    StepCommand toCommand(LiveConfig config) {
        byte stepType = LiveRequestValidation.resolveStepType(config, TRUE.equals(episodeEnd), TRUE.equals(truncated));
        if (observation == null && stepType == RolloutBuffer.CONTINUING) {
            throw InvalidInputException.ofSetting("observation is required unless episodeEnd or truncated is true.");
        }
        return new StepCommand(
                stream,
                sequence,
                observation == null ? -1 : config.getSpaces().resolveInput(observation, "observation"),
                config.toReward(reward == null ? 0 : reward),
                available == null ? null : config.getSpaces().resolveActions(available, "available"),
                TRUE.equals(overridden),
                stepType);
    }
}

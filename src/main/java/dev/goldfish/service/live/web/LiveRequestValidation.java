package dev.goldfish.service.live.web;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.service.live.streams.LiveConfig;

/** Validation and OpenAPI descriptions of the fields that the live requests have in common. */
final class LiveRequestValidation {
    static final String STREAM_DESCRIPTION =
            "The name of one trajectory, such as that of one router. The first call opens the stream.";
    static final String SEQUENCE_DESCRIPTION =
            "The number of this call within the stream, starting at 0. Retrying the last call is idempotent.";

    private LiveRequestValidation() {}

    /** Termination takes precedence if both {@code episodeEnd} and {@code truncated} are set. */
    static byte resolveStepType(LiveConfig config, boolean episodeEnd, boolean truncated) {
        if (episodeEnd && !config.episodic()) {
            throw InvalidInputException.ofSetting(
                    "episodeEnd and episodeEnds require a session with live.episodic set to true; to end a trajectory"
                            + " in this session, set truncated or truncations.");
        }
        return episodeEnd ? RolloutBuffer.TERMINATED : truncated ? RolloutBuffer.TRUNCATED : RolloutBuffer.CONTINUING;
    }
}

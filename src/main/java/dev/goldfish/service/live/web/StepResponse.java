package dev.goldfish.service.live.web;

import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.service.live.streams.CallRecord;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The sampled action. {@code action} and {@code probability} are null if the request ended the trajectory. */
@Schema(name = "StepReply")
record StepResponse(
        @Nullable String action,

        @Schema(description = "The sampling probability of the action; for a controller, jointly with its next node.")
        @Nullable
        Double probability,

        long policyVersion) {

    static StepResponse of(CallRecord callRecord, PolicyMemory memory) {
        if (callRecord.entryIndex() == CallRecord.NO_ENTRY_INDEX) {
            return new StepResponse(null, null, callRecord.policyVersion());
        }
        int action = memory.getAction(callRecord.entryIndex() % memory.getJointActionCount());
        return new StepResponse(
                memory.spaces().getActions().get(action), callRecord.probability(), callRecord.policyVersion());
    }
}

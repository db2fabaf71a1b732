package dev.goldfish.service.live.web;

import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.service.sessions.PolicySnapshot;
import io.swagger.v3.oas.annotations.media.Schema;

@Schema(name = "BatchReply")
record BatchResponse(
        int accepted,

        @Schema(description = "The behavior policy from which to sample the next batch.")
        PolicyDocument policy) {

    static BatchResponse of(int stepCount, PolicySnapshot snapshot) {
        return new BatchResponse(
                stepCount, PolicyDocument.of(snapshot.policy(), snapshot.version(), snapshot.qValues()));
    }
}

package dev.goldfish.service.sessions.web;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionProgress;
import dev.goldfish.service.sessions.SessionRequest;
import dev.goldfish.service.sessions.SessionResult;
import dev.goldfish.service.sessions.SessionStatus;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The API representation of a session. */
@Schema(name = "Session")
record SessionResponse(
        String id,
        SessionStatus status,
        Instant createdAt,
        Instant changedAt,
        @Nullable String experimentId,

        @Schema(description = "The error message of a failed session.") @Nullable
        String error,

        @Schema(implementation = SessionRequest.class) Object request,

        SessionProgress progress,

        @Schema(implementation = SessionResult.class) @JsonRawValue @Nullable
        String result) {

    static SessionResponse of(Session session, Object requestJson, @Nullable String resultJson) {
        return new SessionResponse(
                session.getId(),
                session.getStatus(),
                session.getCreatedAt(),
                session.getChangedAt(),
                session.getExperimentId(),
                session.getErrorMessage(),
                requestJson,
                session.getProgress(),
                resultJson);
    }
}

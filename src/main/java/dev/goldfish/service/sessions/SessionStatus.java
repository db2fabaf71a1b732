package dev.goldfish.service.sessions;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The life cycle state of a session. A running session returns to {@link #QUEUED} when it is preempted. */
public enum SessionStatus {
    QUEUED,
    RUNNING,
    PAUSED,
    FINISHED,
    FAILED;

    /** Returns true if the session progresses without a user command. */
    public boolean isActive() {
        return this == QUEUED || this == RUNNING;
    }

    public boolean hasEnded() {
        return this == FINISHED || this == FAILED;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

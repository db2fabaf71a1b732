package dev.goldfish.core.training;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The reason for the termination of a training run. */
public enum StopReason {
    /** The step budget was exhausted. */
    STEPS,
    /** The time budget was exhausted. */
    SECONDS,
    /** The exact search completed its restarts, or further restarts did not improve the value. */
    CONVERGED,
    /** The user stopped the training. */
    STOPPED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

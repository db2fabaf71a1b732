package dev.goldfish.core.pomdp;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The quantity to maximize. */
public enum Objective {
    /** The long-run reward per step. Entering a terminal state begins a new episode immediately. */
    AVERAGE,
    /** The expected discounted return from the start distribution. */
    DISCOUNTED,
    /** The expected undiscounted return of one episode. */
    TOTAL;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

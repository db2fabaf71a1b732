package dev.goldfish.core.pomdp;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Whether the user's values are rewards or costs. The core always maximizes rewards. */
public enum ObjectiveSense {
    REWARD,
    COST;

    /** Converts between the user's sign and the reward sign. The conversion is its own inverse. */
    public double applySign(double value) {
        return this == COST ? 0.0 - value : value;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package dev.goldfish.service.simulations;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The values of the {@code format} query parameter. */
enum SimulationFormat {
    JSON,
    CSV;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

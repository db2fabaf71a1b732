package dev.goldfish.core.training;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.Objective;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a training run. A null component selects the default. */
public record Settings(
        @Nullable Algorithm algorithm,
        @Nullable Objective objective,
        @Nullable Double discount,
        @Nullable Long steps,
        @Nullable Double seconds,
        @Nullable Integer restarts,
        @Nullable MemorySize memory,
        @Nullable Map<String, Object> parameters,
        @Nullable Long seed) {
    public static final Settings DEFAULT = new Settings(null, null, null, null, null, null, null, null, null);

    public static final long MIN_STEP_COUNT = 1;
    public static final int MIN_RESTART_COUNT = 1;
    public static final int MAX_RESTART_COUNT = 10_000;

    public Settings {
        if (steps != null && steps < MIN_STEP_COUNT) {
            throw InvalidInputException.ofSetting(
                    "steps must be at least %d, not %d.".formatted(MIN_STEP_COUNT, steps));
        }
        if (seconds != null && !(seconds > 0)) {
            throw InvalidInputException.ofSetting("seconds must be greater than 0, not %s.".formatted(seconds));
        }
        if (restarts != null && (restarts < MIN_RESTART_COUNT || restarts > MAX_RESTART_COUNT)) {
            throw InvalidInputException.ofSetting("restarts must be from %d to %d, not %d."
                    .formatted(MIN_RESTART_COUNT, MAX_RESTART_COUNT, restarts));
        }
    }

    public Settings withSeed(long newSeed) {
        return new Settings(algorithm, objective, discount, steps, seconds, restarts, memory, parameters, newSeed);
    }

    /** Creates settings with defaults for all components except the given ones. */
    public static Settings of(Algorithm algorithm, @Nullable Long steps, long seed) {
        return new Settings(algorithm, null, null, steps, null, null, null, null, seed);
    }
}

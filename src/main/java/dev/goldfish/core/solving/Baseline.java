package dev.goldfish.core.solving;

import dev.goldfish.core.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * A reference value to compare a result with.
 *
 * @param value exact and in the problem's objective sense, or null if unavailable
 * @param policy the best policy found, if the baseline involves a search
 * @param proven whether the search was exhaustive; null if the search is always local
 * @param reason why {@code value} is null
 */
public record Baseline(
        @Nullable Double value,
        @Nullable Policy policy,
        @Nullable Boolean proven,
        @Nullable String reason) {

    static Baseline ofUnavailable(String reason) {
        return new Baseline(null, null, null, reason);
    }
}

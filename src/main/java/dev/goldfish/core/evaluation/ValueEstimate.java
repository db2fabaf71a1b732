package dev.goldfish.core.evaluation;

import org.jspecify.annotations.Nullable;

/**
 * The value of a policy under one objective, in reward sign.
 *
 * @param error a standard error or an error bound; null if the value is exact or provably undefined
 * @param explanation why the value is null or how it was estimated, as a predicate that follows the field name
 */
public record ValueEstimate(
        @Nullable Double value,
        @Nullable Double error,
        @Nullable String explanation) {
    static ValueEstimate ofExact(double value) {
        return new ValueEstimate(value, null, null);
    }

    static ValueEstimate ofUndefined(String reason) {
        return new ValueEstimate(null, null, "is null: " + reason);
    }

    static ValueEstimate ofUnknown(String reason) {
        return new ValueEstimate(null, Double.POSITIVE_INFINITY, "is null: " + reason);
    }

    static ValueEstimate ofApproximate(double value, double error, String source) {
        return new ValueEstimate(value, error, "is estimated from " + source);
    }

    public boolean isExactOrUndefined() {
        return error == null;
    }
}

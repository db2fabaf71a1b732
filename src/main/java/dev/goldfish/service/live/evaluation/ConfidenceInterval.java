package dev.goldfish.service.live.evaluation;

/** A 95% confidence interval. */
public record ConfidenceInterval(double low, double high) {
    ConfidenceInterval extendTo(double center, double margin) {
        return new ConfidenceInterval(Math.min(low, center - margin), Math.max(high, center + margin));
    }
}

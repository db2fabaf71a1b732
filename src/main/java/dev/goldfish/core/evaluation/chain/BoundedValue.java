package dev.goldfish.core.evaluation.chain;

/** A value and a bound on its absolute error. */
public record BoundedValue(double value, double errorBound) {
    public static final BoundedValue ZERO = new BoundedValue(0, 0);
    public static final BoundedValue UNKNOWN = new BoundedValue(Double.NaN, Double.POSITIVE_INFINITY);

    public BoundedValue plus(BoundedValue other) {
        return new BoundedValue(value + other.value, errorBound + other.errorBound);
    }

    public boolean isFinite() {
        return Double.isFinite(value) && Double.isFinite(errorBound);
    }
}

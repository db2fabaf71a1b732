package dev.goldfish.benchmark.quality;

/**
 * A table of values with eligibility traces, updated lazily in amortized constant time per step. For entry i,
 * {@code value = baseValues[i] + unscaledTraces[i] * cumulativeUpdate} and
 * {@code trace = unscaledTraces[i] * traceScale}, so an update or a decay changes one scalar instead of every entry.
 */
final class LazyTraceTable {
    private static final double TRACE_THRESHOLD = 1e-8;

    private final double[] baseValues;
    private final double[] unscaledTraces;
    private final boolean[] isActive;
    private final int[] activeEntries;
    private int activeCount;
    private double cumulativeUpdate;
    private double traceScale = 1;

    LazyTraceTable(int entryCount) {
        baseValues = new double[entryCount];
        unscaledTraces = new double[entryCount];
        isActive = new boolean[entryCount];
        activeEntries = new int[entryCount];
    }

    double getValue(int entryIndex) {
        return baseValues[entryIndex] + unscaledTraces[entryIndex] * cumulativeUpdate;
    }

    double getTrace(int entryIndex) {
        return unscaledTraces[entryIndex] * traceScale;
    }

    void addToTrace(int entryIndex, double increment) {
        if (!isActive[entryIndex]) {
            isActive[entryIndex] = true;
            activeEntries[activeCount++] = entryIndex;
        }
        double unscaledIncrement = increment / traceScale;
        unscaledTraces[entryIndex] += unscaledIncrement;
        baseValues[entryIndex] -= unscaledIncrement * cumulativeUpdate;
    }

    /** Adds {@code coefficient * trace} to the value of every entry. */
    void updateValues(double coefficient) {
        cumulativeUpdate += coefficient * traceScale;
    }

    /** Multiplies every trace by {@code factor}; 0 clears the traces. */
    void decayTraces(double factor) {
        traceScale *= factor;
        if (traceScale < TRACE_THRESHOLD) {
            flushPendingUpdates();
        }
    }

    /** Applies both scalars to the active entries, and deactivates those whose trace is negligible. */
    private void flushPendingUpdates() {
        int retainedCount = 0;
        for (int i = 0; i < activeCount; i++) {
            int entryIndex = activeEntries[i];
            baseValues[entryIndex] = getValue(entryIndex);
            isActive[entryIndex] = Math.abs(getTrace(entryIndex)) > TRACE_THRESHOLD;
            unscaledTraces[entryIndex] = isActive[entryIndex] ? getTrace(entryIndex) : 0;
            activeEntries[retainedCount] = entryIndex;
            retainedCount += isActive[entryIndex] ? 1 : 0;
        }
        activeCount = retainedCount;
        cumulativeUpdate = 0;
        traceScale = 1;
    }
}

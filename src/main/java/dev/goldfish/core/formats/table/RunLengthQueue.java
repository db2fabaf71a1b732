package dev.goldfish.core.formats.table;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.LongArrayList;

/** A run-length encoded FIFO queue of doubles, so that the zeros of a dense table use almost no memory. */
public final class RunLengthQueue {
    private final ParseBudget budget;
    private final LongArrayList runStarts = new LongArrayList();
    private final DoubleArrayList runValues = new DoubleArrayList();
    private long enqueuedCount;
    private long dequeuedCount;
    private int currentRun;

    public RunLengthQueue(ParseBudget budget) {
        this.budget = budget;
    }

    public void enqueueValue(double value) {
        if (enqueuedCount == 0 || value != runValues.get(runValues.size() - 1)) {
            budget.reserveRule();
            runStarts.add(enqueuedCount);
            runValues.add(value);
        }
        enqueuedCount++;
    }

    /** Returns the total number of values enqueued, including those already dequeued. */
    public long getEnqueuedCount() {
        return enqueuedCount;
    }

    public double dequeueValue() {
        if (currentRun + 1 < runStarts.size() && runStarts.get(currentRun + 1) == dequeuedCount) {
            currentRun++;
        }
        dequeuedCount++;
        return runValues.get(currentRun);
    }
}

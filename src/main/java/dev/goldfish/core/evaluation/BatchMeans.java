package dev.goldfish.core.evaluation;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import java.util.Arrays;

/**
 * The mean of a series and its standard error by the method of batch means, in constant memory. The error is estimated
 * from 16 to 32 batches, so it accounts for autocorrelation that decays within a batch.
 */
public final class BatchMeans implements Checkpointable {
    private static final int MAX_BATCH_COUNT = 32;

    private final long windowSize;
    private final double[] batchSums = new double[MAX_BATCH_COUNT];
    private int batchCount;
    private long batchLength = 1;
    private double partialSum;
    private long partialLength;

    /** Creates an estimator over all samples. */
    public BatchMeans() {
        this(Long.MAX_VALUE);
    }

    /**
     * Creates an estimator over the most recent samples: eventually between half of {@code windowSize} and all of it.
     */
    public BatchMeans(long windowSize) {
        this.windowSize = windowSize;
    }

    public void addSample(double value) {
        partialSum += value;
        if (++partialLength == batchLength) {
            batchSums[batchCount++] = partialSum;
            partialSum = 0;
            partialLength = 0;
            if (batchCount == MAX_BATCH_COUNT) {
                compactBatches();
            }
        }
    }

    /** Merges adjacent batches, or drops the oldest if doubling the batch length would exceed the window. */
    private void compactBatches() {
        if (2 * batchLength * MAX_BATCH_COUNT > windowSize) {
            System.arraycopy(batchSums, 1, batchSums, 0, --batchCount);
            return;
        }
        batchCount /= 2;
        batchLength *= 2;
        for (int batch = 0; batch < batchCount; batch++) {
            batchSums[batch] = batchSums[2 * batch] + batchSums[2 * batch + 1];
        }
    }

    /** Returns the number of samples in the mean. */
    public long getSampleCount() {
        return batchCount * batchLength + partialLength;
    }

    /** Returns NaN if there are no samples. */
    public double getMean() {
        return (Arrays.stream(batchSums, 0, batchCount).sum() + partialSum) / getSampleCount();
    }

    /** Returns NaN if there are fewer than 2 samples. */
    public double getStandardError() {
        double meanSum = Arrays.stream(batchSums, 0, batchCount).sum() / batchCount;
        double squaredDeviationSum = Arrays.stream(batchSums, 0, batchCount)
                .map(sum -> (sum - meanSum) * (sum - meanSum))
                .sum();
        return batchCount < 2
                ? Double.NaN
                : Math.sqrt(squaredDeviationSum / (batchCount - 1) / batchLength / getSampleCount());
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        codec.serialize(batchSums);
        batchCount = codec.serialize(batchCount);
        batchLength = codec.serialize(batchLength);
        partialSum = codec.serialize(partialSum);
        partialLength = codec.serialize(partialLength);
    }
}

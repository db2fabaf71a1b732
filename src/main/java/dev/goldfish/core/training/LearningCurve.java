package dev.goldfish.core.training;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A learning curve of bounded size. At capacity, it drops half of its points and doubles its sampling interval. */
public final class LearningCurve implements Checkpointable {
    private static final int MAX_POINT_COUNT = 400;

    /**
     * One point, in the model's objective sense (reward or cost).
     *
     * @param estimate the learner's running estimate
     * @param value the exact value of the policy, if it was inexpensive to compute
     */
    public record CurvePoint(
            long steps, @Nullable Double estimate, @Nullable Double value) {}

    private final long[] stepCounts = new long[MAX_POINT_COUNT];
    private final double[] estimates = new double[MAX_POINT_COUNT];
    private final double[] values = new double[MAX_POINT_COUNT];
    private int pointCount;
    private long workPerPoint;
    private long workSinceLastPoint;

    public LearningCurve(long workPerPoint) {
        this.workPerPoint = workPerPoint;
    }

    long getWorkUntilNextPoint() {
        return Math.max(1, workPerPoint - workSinceLastPoint);
    }

    /** Records {@code work} units, and returns whether the next point is due. */
    public boolean recordWorkAndCheckDue(long work) {
        workSinceLastPoint += work;
        return workSinceLastPoint >= workPerPoint;
    }

    /** Appends a point, or replaces the last one if it has the same {@code stepCount}. NaN denotes an unknown value. */
    public void addPoint(long stepCount, double estimate, double value) {
        if (pointCount > 0 && stepCounts[pointCount - 1] == stepCount) {
            pointCount--;
        } else if (pointCount == MAX_POINT_COUNT) {
            downsamplePoints();
        }
        stepCounts[pointCount] = stepCount;
        estimates[pointCount] = estimate;
        values[pointCount++] = value;
        workSinceLastPoint = 0;
    }

    /** Retains one point of each pair: the first if it has an exact value, otherwise the second. */
    private void downsamplePoints() {
        pointCount /= 2;
        workPerPoint *= 2;
        for (int i = 0; i < pointCount; i++) {
            int sourceIndex = Double.isNaN(values[2 * i]) ? 2 * i + 1 : 2 * i;
            stepCounts[i] = stepCounts[sourceIndex];
            estimates[i] = estimates[sourceIndex];
            values[i] = values[sourceIndex];
        }
    }

    public List<CurvePoint> getPoints() {
        return IntStream.range(0, pointCount)
                .mapToObj(i -> new CurvePoint(stepCounts[i], toFiniteOrNull(estimates[i]), toFiniteOrNull(values[i])))
                .toList();
    }

    public static @Nullable Double toFiniteOrNull(double value) {
        return Double.isFinite(value) ? value : null;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        pointCount = codec.serialize(pointCount);
        for (int i = 0; i < pointCount; i++) {
            stepCounts[i] = codec.serialize(stepCounts[i]);
            estimates[i] = codec.serialize(estimates[i]);
            values[i] = codec.serialize(values[i]);
        }
        workPerPoint = codec.serialize(workPerPoint);
        workSinceLastPoint = codec.serialize(workSinceLastPoint);
    }
}

package dev.goldfish.benchmark.support;

import com.carrotsearch.hppc.DoubleArrayList;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.function.DoubleSupplier;

/** Measures wall-clock time, CPU time and allocation. All times are in seconds. */
public final class Measurements {
    /** The system property {@code effort}, which scales the duration of every measurement. */
    public static final double DURATION_MULTIPLIER = Double.parseDouble(System.getProperty("effort", "1"));

    private static final ThreadMXBean THREAD_MX_BEAN = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Measurements() {}

    public static double getElapsedSeconds(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    public static long getThreadAllocatedBytes() {
        return THREAD_MX_BEAN.getCurrentThreadAllocatedBytes();
    }

    public static double measureWallTime(Runnable task) {
        long startNanos = System.nanoTime();
        task.run();
        return getElapsedSeconds(startNanos);
    }

    /** Measures the current thread only, which excludes garbage collector threads. */
    public static double measureCpuTime(Runnable task) {
        long startNanos = THREAD_MX_BEAN.getCurrentThreadCpuTime();
        task.run();
        return (THREAD_MX_BEAN.getCurrentThreadCpuTime() - startNanos) / 1e9;
    }

    public static double measureMedianWallTime(double durationSeconds, Runnable task) {
        return measureMedian(durationSeconds, () -> measureWallTime(task));
    }

    public static double measureMedianCpuTime(double durationSeconds, Runnable task) {
        return measureMedian(durationSeconds, () -> measureCpuTime(task));
    }

    /**
     * Takes one sample to populate caches, then samples for {@code durationSeconds * DURATION_MULTIPLIER}, at least
     * once. Discards the first half of the samples as warm-up.
     */
    private static double measureMedian(double durationSeconds, DoubleSupplier measurement) {
        DoubleArrayList samples = DoubleArrayList.from(measurement.getAsDouble());
        long startNanos = System.nanoTime();
        do {
            samples.add(measurement.getAsDouble());
        } while (getElapsedSeconds(startNanos) < durationSeconds * DURATION_MULTIPLIER);
        return computeMedian(Arrays.copyOfRange(samples.toArray(), samples.size() / 2, samples.size()));
    }

    public static double computeMedian(double[] samples) {
        return computeQuantile(samples, 0.5);
    }

    /** Returns the lower sample if the quantile lies between two samples. */
    public static double computeQuantile(double[] samples, double fraction) {
        return Arrays.stream(samples).sorted().toArray()[(int) (fraction * (samples.length - 1))];
    }
}

package dev.goldfish.service.sessions.work;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** A batch of tasks that any thread may execute and that one thread awaits. */
final class TaskBatch {
    /** Batches last milliseconds and arrive in quick succession; parking between them would cost about 10% of the time. */
    private static final long SPIN_TIMEOUT_NANOS = 300_000;

    private final int taskCount;
    private final Queue<Runnable> pendingTasks;
    private final Semaphore completedTasks = new Semaphore(0);
    private volatile @Nullable Throwable failure;

    TaskBatch(List<Runnable> tasks) {
        taskCount = tasks.size();
        pendingTasks = new ConcurrentLinkedQueue<>(tasks);
    }

    /** Busy-waits for {@code condition}, and returns false if the spin timeout elapses first. */
    static boolean spinWaitUntil(BooleanSupplier condition) {
        for (long startNanos = System.nanoTime(); !condition.getAsBoolean(); Thread.onSpinWait()) {
            if (System.nanoTime() - startNanos > SPIN_TIMEOUT_NANOS) {
                return false;
            }
        }
        return true;
    }

    /** Returns false if no task was pending. After a failure, the remaining tasks are counted as complete but not run. */
    boolean runNextTask() {
        Runnable task = pendingTasks.poll();
        if (task == null) {
            return false;
        }
        try {
            if (failure == null) {
                task.run();
            }
        } catch (RuntimeException | Error throwable) {
            failure = throwable;
        } finally {
            completedTasks.release();
        }
        return true;
    }

    /** Runs pending tasks, waits for those on other threads, and rethrows the exception of a failed task. */
    void runToCompletion() {
        boolean hasPendingTasks = true;
        while (hasPendingTasks) {
            hasPendingTasks = runNextTask();
        }
        if (!spinWaitUntil(() -> completedTasks.tryAcquire(taskCount))) {
            completedTasks.acquireUninterruptibly(taskCount);
        }
        Throwable throwable = failure;
        if (throwable != null) {
            ReflectionUtils.rethrowRuntimeException(throwable);
        }
    }
}

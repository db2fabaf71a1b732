package dev.goldfish.service.sessions.work;

import dev.goldfish.core.error.Cancellation;
import dev.goldfish.core.pomdp.Crew;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Counts this node's busy cores, and runs the parallel tasks of a training run on idle cores. */
@Component
class CpuPool implements Crew, AutoCloseable {
    private final int coreCount;
    private final AtomicInteger busyWorkerCount = new AtomicInteger();
    private final AtomicInteger helperCount = new AtomicInteger();
    private final AtomicInteger spinningHelperCount = new AtomicInteger();
    private final Queue<TaskBatch> pendingBatches = new ConcurrentLinkedQueue<>();
    private final ExecutorService helperExecutor =
            Executors.newCachedThreadPool(new CustomizableThreadFactory("cpu-pool-"));

    CpuPool(WorkerProperties properties) {
        coreCount = properties.workers();
    }

    /** Runs {@code task} on the calling thread, and counts one core as busy until it returns. */
    void runOnCore(Runnable task) {
        busyWorkerCount.incrementAndGet();
        runAndReleaseCore(task);
    }

    /** Like {@link #runOnCore}, but skips {@code task} if all cores are busy. */
    void runOnCoreIfAvailable(Runnable task) {
        if (tryIncrement(busyWorkerCount, coreCount)) {
            runAndReleaseCore(task);
        }
    }

    private void runAndReleaseCore(Runnable task) {
        try {
            task.run();
        } finally {
            busyWorkerCount.decrementAndGet();
        }
    }

    boolean isSaturated() {
        return busyWorkerCount.get() >= coreCount;
    }

    @Override
    public void runAll(List<Runnable> tasks) {
        if (tasks.size() < 2) {
            ALONE.runAll(tasks);
            return;
        }
        TaskBatch batch =
                new TaskBatch(tasks.stream().map(Cancellation::propagateTo).toList());
        int maxNewHelperCount = tasks.size() - 1 - spinningHelperCount.get();
        pendingBatches.add(batch);
        try {
            for (int i = 0; i < maxNewHelperCount && tryAcquireIdleCore(); i++) {
                helperExecutor.execute(this::runHelperLoop);
            }
            batch.runToCompletion();
        } finally {
            pendingBatches.remove(batch);
        }
    }

    private boolean tryAcquireIdleCore() {
        return tryIncrement(helperCount, coreCount - busyWorkerCount.get());
    }

    private static boolean tryIncrement(AtomicInteger counter, int maxCount) {
        return counter.getAndUpdate(count -> count < maxCount ? count + 1 : count) < maxCount;
    }

    /** Releases the core between tasks if a worker needs it or no batch arrives within the spin timeout. */
    private void runHelperLoop() {
        try {
            while (busyWorkerCount.get() + helperCount.get() <= coreCount && awaitBatch()) {
                TaskBatch batch = pendingBatches.peek();
                if (batch != null && !batch.runNextTask()) {
                    pendingBatches.remove(batch);
                }
            }
        } finally {
            helperCount.decrementAndGet();
        }
    }

    private boolean awaitBatch() {
        spinningHelperCount.incrementAndGet();
        try {
            return TaskBatch.spinWaitUntil(() -> !pendingBatches.isEmpty());
        } finally {
            spinningHelperCount.decrementAndGet();
        }
    }

    @Override
    public void close() {
        helperExecutor.shutdown();
    }
}

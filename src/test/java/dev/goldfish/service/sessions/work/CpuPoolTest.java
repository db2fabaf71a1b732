package dev.goldfish.service.sessions.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.goldfish.core.error.InvalidInputException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CpuPoolTest {
    private final CpuPool cpuPool = new CpuPool(new WorkerProperties(2, Duration.ZERO, Duration.ZERO, 1));

    @AfterEach
    void closeCpuPool() {
        cpuPool.close();
    }

    @Test
    void runsTasksOnIdleCore() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        cpuPool.runOnCore(() -> cpuPool.runAll(createBarrierTasks(() -> threads.add(Thread.currentThread()))));
        assertThat(threads).hasSize(2);
    }

    @Test
    void runsTasksOnCallingThreadWhenAllCoresAreBusy() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        List<Runnable> tasks = Collections.nCopies(10_000, () -> threads.add(Thread.currentThread()));
        cpuPool.runOnCore(() -> cpuPool.runOnCore(() -> cpuPool.runAll(tasks)));
        assertThat(threads).containsExactly(Thread.currentThread());
    }

    @Test
    void propagatesHelperThreadExceptionToCaller() {
        Thread caller = Thread.currentThread();
        assertThatThrownBy(() -> cpuPool.runOnCore(() -> cpuPool.runAll(createBarrierTasks(() -> {
                    if (!Thread.currentThread().equals(caller)) {
                        throw InvalidInputException.ofContent("Thrown on a helper thread");
                    }
                }))))
                .isInstanceOf(InvalidInputException.class);
    }

    /** Returns two tasks that wait at a barrier before running {@code action}, so they require two threads. */
    private static List<Runnable> createBarrierTasks(Runnable action) {
        CyclicBarrier barrier = new CyclicBarrier(2);
        return Collections.nCopies(2, () -> {
            Failable.run(barrier::await);
            action.run();
        });
    }
}

package dev.goldfish.service.platform;

import static dev.goldfish.service.sessions.SessionClient.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.goldfish.core.error.InvalidInputException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HeapBudgetTest {
    private static final int MIB = 1 << 20;

    private final HeapBudget nonBlockingBudget = new HeapBudget(10 * MIB, Duration.ZERO, 10);

    @Test
    void rejectsReservationAboveCapacityWithRequiredSizeAndLimit() {
        assertThatThrownBy(() -> nonBlockingBudget.reserve("The model", 11 * MIB))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("needs at least 11 MiB", "limit is 10", "-Xmx");
    }

    @Test
    void timeoutReturns429AndCloseReleasesOnlyOnce() {
        HeapBudget.HeapReservation reservation = nonBlockingBudget.reserve("One", 6 * MIB);

        assertThatThrownBy(() -> nonBlockingBudget.reserve("Two", 6 * MIB))
                .isInstanceOfSatisfying(ApiException.class, exception -> {
                    assertThat(exception.getStatusCode().value()).isEqualTo(429);
                    assertThat(exception.getHeaders().getFirst("Retry-After")).isEqualTo("5");
                });
        reservation.close();
        reservation.close();
        nonBlockingBudget.reserve("Two", 6 * MIB);
        assertThatThrownBy(() -> nonBlockingBudget.reserve("Three", 6 * MIB)).isInstanceOf(ApiException.class);
    }

    @Test
    void failedTaskReleasesReservation() {
        assertThatThrownBy(() -> nonBlockingBudget.runWithReservation("Task", reservation -> {
                    reservation.reserveBytes(5 * MIB);
                    throw new IllegalStateException();
                }))
                .isInstanceOf(IllegalStateException.class);
        assertThat(nonBlockingBudget.reserve("All", 10 * MIB)).isNotNull();
    }

    @Test
    void smallReservationSucceedsWhileCapacityIsExhausted() {
        nonBlockingBudget.reserve("All", 10 * MIB);

        assertThat(nonBlockingBudget.reserve("Small", 50_000)).isNotNull();
    }

    @Test
    void rejectsRequestBeyondMaxWaiterCount() throws Exception {
        HeapBudget budget = new HeapBudget(10 * MIB, Duration.ofHours(1), 1);
        HeapBudget.HeapReservation holder = budget.reserve("All", 10 * MIB);
        Thread waiter =
                Thread.startVirtualThread(() -> budget.reserve("Waiter", MIB).close());
        waitUntil(() -> holder.isBlockingWaiter(Duration.ZERO));

        assertThatThrownBy(() -> budget.reserve("Excess", MIB)).isInstanceOf(ApiException.class);

        holder.close();
        waiter.join();
    }

    @Test
    void waitingBackgroundTaskPreemptsHolderAndPrecedesItsNextTurn() throws Exception {
        HeapBudget budget = new HeapBudget(10 * MIB, Duration.ZERO, 1);
        List<String> turns = new CopyOnWriteArrayList<>();
        Thread waiter = Thread.ofVirtual()
                .unstarted(() -> budget.tryRunInBackground("Waiter", 40, () -> false, reservation -> {
                    reservation.reserveBytes(6 * MIB);
                    turns.add("waiter");
                }));

        budget.tryRunInBackground("Holder", 20, () -> false, reservation -> {
            reservation.reserveBytes(6 * MIB);
            waiter.start();
            await().pollInSameThread().until(() -> reservation.getMaxBlockedPriority() == 40);
            assertThat(budget.tryRunInBackground("Later", 40, () -> true, later -> later.reserveBytes(MIB)))
                    .isFalse();
            budget.reserve("Request that passes the waiter", 3 * MIB).close();
        });
        budget.tryRunInBackground("Holder", 20, () -> false, reservation -> {
            reservation.reserveBytes(6 * MIB);
            turns.add("holder");
        });

        waiter.join();
        assertThat(turns).containsExactly("waiter", "holder");
    }

    @Test
    void backgroundGrowthLeavesHeapForRequestsAndIsReleasedAfterUse() {
        assertThat(nonBlockingBudget.tryRunInBackground("Task", 1, () -> true, reservation -> {
                    assertThat(reservation.tryReserveBytes(8 * MIB)).isTrue();
                    assertThat(reservation.tryReserveBytes(MIB)).isFalse();
                    reservation.tryReserveBytes(-9 * MIB);
                    nonBlockingBudget.reserve("All", 10 * MIB).close();
                }))
                .isTrue();
    }

    @Test
    void sharedBytesCountOncePerKey() {
        Function<String, CompletableFuture<Integer>> otherRequest = key -> CompletableFuture.supplyAsync(
                () -> nonBlockingBudget.runWithSharedBytes("Other", key, 6 * MIB, () -> 0), Thread::startVirtualThread);

        nonBlockingBudget.runWithSharedBytes("First", "a", 6 * MIB, () -> {
            assertThatThrownBy(otherRequest.apply("b")::join).hasCauseInstanceOf(ApiException.class);
            return otherRequest.apply("a").join();
        });
    }

    @Test
    void taskNestedInSharedBytesDoesNotWaitForSecondReservation() {
        int result = nonBlockingBudget.runWithSharedBytes(
                "Outer",
                "a",
                6 * MIB,
                () -> nonBlockingBudget.runWithReservation("Inner", inner -> {
                    inner.reserveBytes(5 * MIB);
                    return 1;
                }));

        assertThat(result).isOne();
    }

    @Test
    void nestedTaskExtendsEnclosingReservationUntilItReturns() {
        nonBlockingBudget.runWithReservation("Outer", outer -> {
            outer.reserveBytes(4 * MIB);
            for (int i = 0; i < 3; i++) {
                nonBlockingBudget.runWithReservation("Inner", inner -> {
                    inner.setUsedBytes(5 * MIB);
                    return 0;
                });
            }
            assertThatThrownBy(() -> nonBlockingBudget.reserveBytes(7 * MIB))
                    .hasMessageContaining("Outer needs at least 11 MiB");
            return 0;
        });
    }

    @Test
    void tasksThatJointlyExceedCapacityRunSequentially() throws Exception {
        HeapBudget budget = new HeapBudget(10 * MIB, Duration.ofMinutes(1), 10);
        Phaser partialReservationBarrier = new Phaser(2);
        AtomicInteger activeTaskCount = new AtomicInteger();
        Callable<Integer> task = () -> budget.runWithReservation("Task", reservation -> {
            reservation.reserveBytes(4 * MIB);
            if (partialReservationBarrier.getPhase() == 0) {
                partialReservationBarrier.arriveAndAwaitAdvance();
            }
            reservation.reserveBytes(5 * MIB);
            int concurrency = activeTaskCount.incrementAndGet();
            activeTaskCount.decrementAndGet();
            return concurrency;
        });
        try (ExecutorService executor = Executors.newFixedThreadPool(2)) {
            for (Future<Integer> concurrency : executor.invokeAll(List.of(task, task))) {
                assertThat(concurrency.get()).isOne();
            }
        }
    }
}

package dev.goldfish.service.sessions.work;

import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.HeapBudget.HeapReservation;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Runs trainings as background tasks of the heap budget. */
@Component
class TrainingHeapAllocator {
    private final HeapBudget heapBudget;

    TrainingHeapAllocator(HeapBudget heapBudget) {
        this.heapBudget = heapBudget;
    }

    /** The heap of one training. */
    record TrainingHeap(HeapReservation reservation) implements HeapAccount {
        /** Throws {@link WorkBudgetExceededException} unless heap is free, so exact evaluation falls back to an estimate. */
        @Override
        public void reserveBytes(double bytes) {
            if (!reservation.tryReserveBytes(bytes)) {
                throw new WorkBudgetExceededException();
            }
        }

        /** Returns the highest rank among the sessions and requests that wait for this heap, or 0 if there is none. */
        int getMaxWaitingRank() {
            return reservation.getMaxBlockedPriority();
        }
    }

    /**
     * Runs {@code task} while holding the estimated heap of a spec. While that is unavailable, this session is a waiter
     * that preempts the running ones. It retains no spec while it waits, so {@code specLoader} is then called again.
     *
     * @return false, without running {@code task}, if {@code abandonWait} returned true
     */
    boolean tryRunWithReservation(
            SessionPriority priority,
            Supplier<TrainingSpec> specLoader,
            BooleanSupplier abandonWait,
            BiConsumer<TrainingSpec, TrainingHeap> task) {
        return heapBudget.tryRunInBackground("The session", priority.rank, abandonWait, reservation -> {
            TrainingSpec spec = specLoader.get();
            reservation.setUsedBytes(spec.estimateHeapBytes());
            reservation.releaseUnusedBytes();
            reservation.setUsedBytes(spec.estimateLearningHeapBytes());
            task.accept(spec, new TrainingHeap(reservation));
        });
    }
}

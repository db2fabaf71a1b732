package dev.goldfish.service.platform;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.service.platform.HeapPool.HeapClaim;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;

/**
 * Admission control for heap memory. A task reserves bytes before it allocates them, and is rejected if it requires
 * more than the capacity. If its reservation cannot grow, the task is aborted, waits without any heap or lock, and runs
 * again, so it must have no side effects before its last growth. {@link HeapPool} orders the waiters.
 *
 * <p>A waiting request retains its {@code ConcurrencyLimitFilter} permit, so the number of waiters is bounded.
 *
 * <p>The {@code subject} parameters name the consumer in error messages, such as "The model".
 */
public final class HeapBudget implements HeapAccount {
    private static final int MIB = 1 << 20;
    private static final int GROWTH_INCREMENT_BYTES = 16 << 10;
    private static final Duration RETRY_AFTER = Duration.ofSeconds(5);

    private final long capacityBytes;
    private final Duration timeout;
    private final HeapPool pool;
    private final ScopedValue<HeapReservation> currentReservation = ScopedValue.newInstance();

    public HeapBudget(long capacityBytes, Duration timeout, int maxWaiterCount) {
        this.capacityBytes = capacityBytes;
        this.timeout = timeout;
        this.pool = new HeapPool(capacityBytes, maxWaiterCount);
    }

    /** Returns a budget of {@code heapFraction} of the heap, whose waiters hold a minority of the request permits. */
    public static HeapBudget ofFraction(double heapFraction, LimitProperties limits, TomcatServerProperties tomcat) {
        return new HeapBudget(
                (long) (heapFraction * Runtime.getRuntime().maxMemory()),
                limits.heapWait(),
                Math.ceilDiv(tomcat.getThreads().getMax(), 4));
    }

    /** Throws {@link InvalidInputException} if {@code requiredBytes} exceeds the capacity. */
    public void checkCapacity(String subject, double requiredBytes) {
        if (requiredBytes > capacityBytes) {
            throw InvalidInputException.ofExceededLimit(
                    subject + " needs at least",
                    Math.ceil(requiredBytes / MIB),
                    "MiB of heap",
                    capacityBytes / MIB,
                    "a fraction of -Xmx");
        }
    }

    /** Adds {@code bytes} to the innermost task that this budget runs on the calling thread, if there is one. */
    @Override
    public void reserveBytes(double bytes) {
        if (currentReservation.isBound()) {
            currentReservation.get().reserveBytes(bytes);
        }
    }

    /**
     * Blocks until {@code requiredBytes} are available. The caller must hold no other reservation of this budget.
     * Throws {@link ApiException} with status 429 on timeout, or if too many requests are waiting.
     */
    public HeapReservation reserve(String subject, double requiredBytes) {
        return awaitReservation(subject, null, requiredBytes, true);
    }

    /**
     * Reserves {@code requiredBytes} until the response has been written. A request that may already have taken effect
     * is exempt from the bound on the waiters.
     */
    public void reserveForResponse(String subject, double requiredBytes) {
        CurrentRequest.runOnCompletion(
                awaitReservation(subject, null, requiredBytes, CurrentRequest.isReadOnly())::close);
    }

    /** Runs {@code task} under a reservation. A nested call extends the enclosing reservation until it returns. */
    public <T> T runWithReservation(String subject, Function<HeapReservation, T> task) {
        if (currentReservation.isBound()) {
            return currentReservation.get().runNestedTask(subject, task);
        }
        return runOutermostTask(subject, null, 0, task);
    }

    private <T> T runOutermostTask(
            String subject, @Nullable Object sharedKey, double minBytes, Function<HeapReservation, T> task) {
        double initialBytes = minBytes;
        while (true) {
            try (HeapReservation reservation = awaitReservation(subject, sharedKey, initialBytes, true)) {
                return ScopedValue.where(currentReservation, reservation).call(() -> task.apply(reservation));
            } catch (ReservationExceededException e) {
                initialBytes = Math.max(minBytes, e.retryBytes);
            }
        }
    }

    /** Runs {@code loader} as a task, and retains {@code sizeFunction} bytes until the response has been written. */
    public <T> T loadForResponse(String subject, Supplier<T> loader, ToDoubleFunction<T> sizeFunction) {
        return runWithReservation(subject, reservation -> {
            T value = loader.get();
            reservation.setUsedBytes(sizeFunction.applyAsDouble(value));
            reservation.releaseUnusedBytes();
            reservation.retainedForResponse = true;
            CurrentRequest.runOnCompletion(reservation::releaseAllBytes);
            return value;
        });
    }

    /** Runs {@code task} on memory that concurrent tasks with an equal {@code sharedKey} use too. */
    public <T> T runWithSharedBytes(String subject, Object sharedKey, double bytes, Supplier<T> task) {
        if (currentReservation.isBound()) {
            return runWithReservation(subject, reservation -> {
                reservation.reserveBytes(bytes);
                return task.get();
            });
        }
        return runOutermostTask(subject, sharedKey, bytes, _ -> task.get());
    }

    /**
     * Runs a long task, which must poll {@link HeapReservation#getMaxBlockedPriority} and return when its turn ends.
     *
     * @param priority a positive number, which is reported to the background tasks that block this one
     * @param abandonWait polled while the task waits for heap
     * @return false if the wait was abandoned
     */
    public boolean tryRunInBackground(
            String subject, int priority, BooleanSupplier abandonWait, Consumer<HeapReservation> task) {
        double initialBytes = 0;
        while (true) {
            try (HeapReservation reservation = new HeapReservation(subject, new HeapClaim(priority, null))) {
                if (!reservation.awaitBytes(initialBytes, false, abandonWait)) {
                    return false;
                }
                ScopedValue.where(currentReservation, reservation).run(() -> task.accept(reservation));
                return true;
            } catch (ReservationExceededException e) {
                initialBytes = e.retryBytes;
            }
        }
    }

    private HeapReservation awaitReservation(
            String subject, @Nullable Object sharedKey, double requiredBytes, boolean bounded) {
        checkCapacity(subject, requiredBytes);
        HeapReservation reservation = new HeapReservation(subject, new HeapClaim(HeapPool.REQUEST_PRIORITY, sharedKey));
        long startNanos = System.nanoTime();
        BooleanSupplier abandonWait =
                () -> System.nanoTime() - startNanos >= timeout.toNanos() || CurrentRequest.isClientDisconnected();
        if (!reservation.awaitBytes(requiredBytes, bounded, abandonWait)) {
            throw ApiException.tooManyRequests(
                    subject
                            + " needs heap that other tasks have reserved, and too many requests are waiting or the wait"
                            + " timed out (goldfish.limits.heap-wait); retry later.",
                    RETRY_AFTER);
        }
        return reservation;
    }

    /** The heap reserved for one task, which {@link #close} releases. Not thread-safe. */
    public final class HeapReservation implements HeapAccount, AutoCloseable {
        private final HeapClaim claim;
        private String subject;
        private long reservedBytes;

        /** The part of {@code reservedBytes} that {@link #tryReserveBytes} added, which a release returns to the pool. */
        private long optionalBytes;

        private double usedBytes;
        private double enclosingTaskBytes;
        private boolean retainedForResponse;

        private HeapReservation(String subject, HeapClaim claim) {
            this.subject = subject;
            this.claim = claim;
        }

        /**
         * Adds {@code bytes} to the usage, and aborts the task if the reservation cannot grow. The next run starts with
         * twice the previous usage plus {@code bytes}, so a task that grows in small increments has few runs.
         */
        @Override
        public void reserveBytes(double bytes) {
            usedBytes += bytes;
            optionalBytes = 0;
            if (usedBytes <= reservedBytes) {
                return;
            }
            checkCapacity(subject, usedBytes);
            if (!pool.tryGrowClaim(claim, roundUp(usedBytes))) {
                throw new ReservationExceededException(2 * usedBytes - bytes);
            }
            reservedBytes = roundUp(usedBytes);
        }

        /**
         * Like {@link #reserveBytes}, but returns false if the reservation cannot grow. In that case {@code bytes}
         * still counts as used until the caller releases it.
         */
        public boolean tryReserveBytes(double bytes) {
            usedBytes += bytes;
            if (bytes < 0 && optionalBytes > 0) {
                long releasedBytes = Math.clamp(reservedBytes - roundUp(usedBytes), 0, optionalBytes);
                optionalBytes -= releasedBytes;
                reservedBytes -= releasedBytes;
                pool.shrinkClaim(claim, reservedBytes);
            }
            if (bytes <= 0 || usedBytes <= reservedBytes) {
                return true;
            }
            if (usedBytes > capacityBytes || !pool.tryGrowClaimIgnoringWaiters(claim, roundUp(usedBytes))) {
                return false;
            }
            optionalBytes += roundUp(usedBytes) - reservedBytes;
            reservedBytes = roundUp(usedBytes);
            return true;
        }

        /** Sets the task's usage to {@code bytes}, for example after temporary allocations have become unreachable. */
        public void setUsedBytes(double bytes) {
            usedBytes = enclosingTaskBytes;
            reserveBytes(bytes);
        }

        /** Shrinks the reservation to the usage. The task must not be aborted afterwards, or it may never complete. */
        public void releaseUnusedBytes() {
            optionalBytes = 0;
            reservedBytes = Math.min(reservedBytes, roundUp(usedBytes));
            pool.shrinkClaim(claim, reservedBytes);
        }

        /** Returns the highest priority among the tasks that this background task blocks, or 0 if there is none. */
        public int getMaxBlockedPriority() {
            return pool.getMaxBlockedPriority(claim);
        }

        /** Returns whether another task has waited for at least {@code duration} for heap that includes this. */
        public boolean isBlockingWaiter(Duration duration) {
            return pool.isBlockingWaiter(claim, duration);
        }

        @Override
        public void close() {
            if (!retainedForResponse) {
                releaseAllBytes();
            }
        }

        private void releaseAllBytes() {
            usedBytes = 0;
            releaseUnusedBytes();
        }

        private boolean awaitBytes(double bytes, boolean bounded, BooleanSupplier abandonWait) {
            boolean granted = pool.awaitClaim(claim, roundUp(bytes), bounded, abandonWait);
            reservedBytes = granted ? roundUp(bytes) : 0;
            return granted;
        }

        private <T> T runNestedTask(String nestedSubject, Function<HeapReservation, T> task) {
            String previousSubject = subject;
            double previousEnclosingTaskBytes = enclosingTaskBytes;
            subject = nestedSubject;
            enclosingTaskBytes = usedBytes;
            try {
                return task.apply(this);
            } finally {
                subject = previousSubject;
                usedBytes = enclosingTaskBytes;
                enclosingTaskBytes = previousEnclosingTaskBytes;
            }
        }

        private long roundUp(double bytes) {
            return (long) Math.min(
                    (double) capacityBytes, Math.ceil(bytes / GROWTH_INCREMENT_BYTES) * GROWTH_INCREMENT_BYTES);
        }
    }

    private final class ReservationExceededException extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final double retryBytes;

        ReservationExceededException(double retryBytes) {
            super(null, null, false, false);
            this.retryBytes = Math.min((double) capacityBytes, retryBytes);
        }
    }
}

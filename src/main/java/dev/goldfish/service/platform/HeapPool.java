package dev.goldfish.service.platform;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The admission policy of a {@link HeapBudget}.
 *
 * <ul>
 *   <li>Small claims have a separate pool, so they never wait for large ones.
 *   <li>Large claims are granted in arrival order, except that a request may pass a waiter that needs the heap of
 *       background tasks.
 *   <li>Background tasks leave a fraction of the capacity to requests, and poll {@link #getMaxBlockedPriority}.
 * </ul>
 */
final class HeapPool {
    static final int REQUEST_PRIORITY = Integer.MAX_VALUE;

    private static final double SMALL_POOL_FRACTION = 1.0 / 16;
    private static final double MAX_SMALL_CLAIM_FRACTION = 1.0 / 128;
    private static final double MAX_BACKGROUND_FRACTION = 7.0 / 8;

    /** The bytes granted to one task. Claims with equal {@code sharedKey} refer to the same memory, and count once. */
    static final class HeapClaim {
        private final int priority;
        private final Object sharedKey;
        private long bytes;

        HeapClaim(int priority, @Nullable Object sharedKey) {
            this.priority = priority;
            this.sharedKey = sharedKey == null ? new Object() : sharedKey;
        }

        private boolean isBackground() {
            return priority != REQUEST_PRIORITY;
        }
    }

    private record HeapWaiter(HeapClaim claim, long bytes, long startNanos) {}

    private final long capacityBytes;
    private final int maxWaiterCount;
    private final Set<HeapClaim> largeClaims = new HashSet<>();
    private final List<HeapWaiter> waiters = new ArrayList<>();
    private long smallClaimBytes;

    /** {@code maxWaiterCount} bounds the waiting requests with small claims, and separately those with large claims. */
    HeapPool(long capacityBytes, int maxWaiterCount) {
        this.capacityBytes = capacityBytes;
        this.maxWaiterCount = maxWaiterCount;
    }

    /** Grows {@code claim} to {@code bytes} if they are free and no earlier waiter has precedence. */
    synchronized boolean tryGrowClaim(HeapClaim claim, long bytes) {
        // A background task that exceeds the background fraction can still run, but only alone.
        boolean withinBackgroundLimit = fitsBackgroundLimit(claim, bytes) || sumOtherBackgroundBytes(claim) == 0;
        return tryGrowSmallClaim(claim, bytes)
                || (withinBackgroundLimit
                        && (largeClaims.contains(claim) || isSmall(bytes) || !hasPrecedingWaiter(claim))
                        && tryGrowLargeClaim(claim, bytes));
    }

    /** For a task that never waits for {@code bytes}, and so has no position among the waiters. */
    synchronized boolean tryGrowClaimIgnoringWaiters(HeapClaim claim, long bytes) {
        return tryGrowSmallClaim(claim, bytes)
                || (fitsBackgroundLimit(claim, bytes) && tryGrowLargeClaim(claim, bytes));
    }

    synchronized void shrinkClaim(HeapClaim claim, long bytes) {
        if (!largeClaims.remove(claim)) {
            smallClaimBytes -= claim.bytes;
        }
        claim.bytes = 0;
        if (!tryGrowSmallClaim(claim, bytes)) {
            claim.bytes = bytes;
            largeClaims.add(claim);
        }
        notifyAll();
    }

    /**
     * Waits until the empty {@code claim} has {@code bytes}. Returns false if {@code abandonWait} returns true, or if
     * {@code bounded} and the maximum number of requests is already waiting.
     */
    boolean awaitClaim(HeapClaim claim, long bytes, boolean bounded, BooleanSupplier abandonWait) {
        HeapWaiter waiter = new HeapWaiter(claim, bytes, System.nanoTime());
        synchronized (this) {
            if (tryGrowClaim(claim, bytes)) {
                return true;
            }
            if (bounded && countWaitingRequests(isSmall(bytes)) >= maxWaiterCount) {
                return false;
            }
            waiters.add(waiter);
        }
        try {
            while (!abandonWait.getAsBoolean()) { // It may perform I/O, so the monitor is not held.
                if (pollClaim(claim, bytes)) {
                    return true;
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            removeWaiter(waiter);
        }
        return false;
    }

    /** Returns the highest priority among the waiters that need background heap, or 0 if {@code claim} blocks none. */
    synchronized int getMaxBlockedPriority(HeapClaim claim) {
        return waiters.stream()
                .filter(waiter -> largeClaims.contains(claim) && isBlockedByBackground(waiter))
                .mapToInt(waiter -> waiter.claim.priority)
                .max()
                .orElse(0);
    }

    /** Returns whether {@code claim} is in the pool for which a waiter has waited for at least {@code duration}. */
    synchronized boolean isBlockingWaiter(HeapClaim claim, Duration duration) {
        return largeClaims.contains(claim)
                && !waiters.isEmpty()
                && System.nanoTime() - waiters.getFirst().startNanos >= duration.toNanos();
    }

    private synchronized boolean pollClaim(HeapClaim claim, long bytes) throws InterruptedException {
        long deadlineNanos = System.nanoTime() + CurrentRequest.PROBE_INTERVAL.toNanos();
        while (!tryGrowClaim(claim, bytes)) {
            long remainingNanos = deadlineNanos - System.nanoTime();
            if (remainingNanos <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, remainingNanos);
        }
        return true;
    }

    private synchronized void removeWaiter(HeapWaiter waiter) {
        waiters.remove(waiter);
        notifyAll();
    }

    private long countWaitingRequests(boolean small) {
        return waiters.stream()
                .filter(waiter -> !waiter.claim.isBackground() && isSmall(waiter.bytes) == small)
                .count();
    }

    private boolean isSmall(long bytes) {
        return bytes <= MAX_SMALL_CLAIM_FRACTION * capacityBytes;
    }

    private boolean tryGrowSmallClaim(HeapClaim claim, long bytes) {
        long totalBytes = smallClaimBytes - claim.bytes + bytes;
        if (largeClaims.contains(claim) || !isSmall(bytes) || totalBytes > SMALL_POOL_FRACTION * capacityBytes) {
            return false;
        }
        smallClaimBytes = totalBytes;
        claim.bytes = bytes;
        return true;
    }

    private boolean tryGrowLargeClaim(HeapClaim claim, long bytes) {
        Map<Object, Long> bytesByKey = new HashMap<>(Map.of(claim.sharedKey, bytes));
        largeClaims.forEach(other -> bytesByKey.merge(other.sharedKey, other.bytes, Math::max));
        if (bytesByKey.values().stream().mapToLong(Long::longValue).sum() > capacityBytes) {
            return false;
        }
        if (largeClaims.add(claim)) {
            smallClaimBytes -= claim.bytes;
        }
        claim.bytes = bytes;
        return true;
    }

    private boolean hasPrecedingWaiter(HeapClaim claim) {
        return waiters.stream()
                .takeWhile(waiter -> !waiter.claim.equals(claim))
                .anyMatch(waiter -> claim.isBackground() || !isBlockedByBackground(waiter));
    }

    private boolean isBlockedByBackground(HeapWaiter waiter) {
        long backgroundBytes = sumOtherBackgroundBytes(waiter.claim);
        return backgroundBytes > 0
                && (backgroundBytes + waiter.bytes > capacityBytes || !fitsBackgroundLimit(waiter.claim, waiter.bytes));
    }

    private boolean fitsBackgroundLimit(HeapClaim claim, long bytes) {
        return !claim.isBackground()
                || sumOtherBackgroundBytes(claim) + bytes <= MAX_BACKGROUND_FRACTION * capacityBytes;
    }

    private long sumOtherBackgroundBytes(HeapClaim claim) {
        return largeClaims.stream()
                .filter(other -> other.isBackground() && !other.equals(claim))
                .mapToLong(other -> other.bytes)
                .sum();
    }
}

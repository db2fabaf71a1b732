package dev.goldfish.core.evaluation.chain;

import dev.goldfish.core.error.Cancellation;
import dev.goldfish.core.pomdp.HeapAccount;

/**
 * Counts work in units of about one multiplication, so that a limit has the same effect on every machine. It also
 * forwards heap reservations to a {@link HeapAccount} and tracks their sum.
 */
public final class WorkBudget implements HeapAccount {
    private static final long CANCELLATION_CHECK_INTERVAL = 1 << 16;

    private final long maxWork;
    private final HeapAccount heapAccount;
    private long consumedWork;
    private long nextCancellationCheck;
    private double reservedBytes;

    public WorkBudget(long maxWork) {
        this(maxWork, HeapAccount.UNLIMITED);
    }

    public WorkBudget(long maxWork, HeapAccount heapAccount) {
        this.maxWork = maxWork;
        this.heapAccount = heapAccount;
    }

    public static WorkBudget createUnlimited() {
        return new WorkBudget(Long.MAX_VALUE);
    }

    public void consumeWork(long work) {
        consumedWork += work;
        if (consumedWork >= nextCancellationCheck) {
            nextCancellationCheck = consumedWork + CANCELLATION_CHECK_INTERVAL;
            Cancellation.throwIfCancelled();
        }
        if (consumedWork > maxWork) {
            throw new WorkBudgetExceededException();
        }
    }

    @Override
    public void reserveBytes(double bytes) {
        reservedBytes += bytes;
        heapAccount.reserveBytes(bytes);
    }

    /** Releases all bytes reserved through this budget. */
    public void releaseBytes() {
        reserveBytes(-reservedBytes);
    }

    public long getConsumedWork() {
        return consumedWork;
    }

    public long getRemainingWork() {
        return maxWork - consumedWork;
    }

    /** Thrown when a computation exceeds its work or memory limit. It has no stack trace. */
    public static final class WorkBudgetExceededException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public WorkBudgetExceededException() {
            super("The computation exceeded its work or memory limit.", null, false, false);
        }
    }
}

package dev.goldfish.core.error;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Cooperative cancellation of a long computation. Unlike an interrupt, it cannot abort I/O on the same thread. */
public final class Cancellation {
    private static final ScopedValue<BooleanSupplier> CONDITION = ScopedValue.newInstance();

    private Cancellation() {}

    /** Runs {@code task}, which throws {@link CancellationException} soon after {@code isCancelled} returns true. */
    public static void runCancellable(BooleanSupplier isCancelled, Runnable task) {
        ScopedValue.where(CONDITION, isCancelled).run(task);
    }

    /** Returns {@code task} with the calling thread's cancellation condition, for execution on another thread. */
    public static Runnable propagateTo(Runnable task) {
        if (!CONDITION.isBound()) {
            return task;
        }
        BooleanSupplier isCancelled = CONDITION.get();
        return () -> runCancellable(isCancelled, task);
    }

    public static void throwIfCancelled() {
        if (CONDITION.isBound() && CONDITION.get().getAsBoolean()) {
            throw new CancellationException("The computation was cancelled.");
        }
    }
}

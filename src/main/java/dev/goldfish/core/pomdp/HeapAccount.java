package dev.goldfish.core.pomdp;

/** Heap accounting for one task: the task reports each large allocation before it allocates. */
@FunctionalInterface
public interface HeapAccount {
    HeapAccount UNLIMITED = _ -> {};

    /** The header of a string, its array, and its entry in a list or a map. */
    int STRING_OVERHEAD_BYTES = 160;

    /**
     * Adds {@code bytes} to the task's usage; a negative value releases them. An implementation may throw to abort the
     * task, and must not otherwise affect its result.
     */
    void reserveBytes(double bytes);

    /** Reserves the memory of {@code text} as an element of a collection. */
    default void reserveString(String text) {
        reserveBytes(STRING_OVERHEAD_BYTES + 2.0 * text.length());
    }
}

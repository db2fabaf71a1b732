package dev.goldfish.core.evaluation;

import dev.goldfish.core.model.Problem;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * A cache of values derived from a problem. Problems are weakly referenced and their entries softly referenced, so
 * neither a key nor a value may refer to its problem.
 */
public final class ProblemCache<K, V> {
    /** A problem's entries are all evicted when their count exceeds this. */
    private static final int MAX_ENTRIES_PER_PROBLEM = 16;

    private final Map<Problem, SoftReference<Map<K, V>>> entriesByProblem = new WeakHashMap<>();

    /** Concurrent callers with the same key block on one computation. If {@code supplier} throws, nothing is cached. */
    public V computeIfAbsent(Problem problem, K key, Supplier<V> supplier) {
        return getEntries(problem).computeIfAbsent(key, _ -> supplier.get());
    }

    public boolean containsKey(Problem problem, K key) {
        return getEntries(problem).containsKey(key);
    }

    private synchronized Map<K, V> getEntries(Problem problem) {
        SoftReference<Map<K, V>> reference = entriesByProblem.get(problem);
        Map<K, V> entries = reference == null ? null : reference.get();
        if (entries == null || entries.size() > MAX_ENTRIES_PER_PROBLEM) {
            entries = new ConcurrentHashMap<>();
            entriesByProblem.put(problem, new SoftReference<>(entries));
        }
        return entries;
    }
}

package dev.goldfish.core.training;

import dev.goldfish.core.evaluation.ProblemCache;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.solving.Baselines;
import dev.goldfish.core.solving.ExactSearch;

/** Caches baselines by problem and optimality criterion. */
public final class BaselineCache {
    private static final ProblemCache<OptimalityCriterion, Baselines> CACHE = new ProblemCache<>();

    private BaselineCache() {}

    /** On a cache miss, reserves the memory of the computation in {@code heap}. If that throws, nothing is cached. */
    public static Baselines getOrCompute(Problem problem, OptimalityCriterion criterion, HeapAccount heap) {
        OptimalityCriterion key = toCacheKey(criterion);
        return CACHE.computeIfAbsent(problem, key, () -> {
            heap.reserveBytes(ExactSearch.estimateSizeInBytes(problem, new Memoryless(problem.getSpaces())));
            return Baselines.of(problem, key);
        });
    }

    static boolean isCached(Problem problem, OptimalityCriterion criterion) {
        return CACHE.containsKey(problem, toCacheKey(criterion));
    }

    /** The average objective does not depend on the discount. */
    private static OptimalityCriterion toCacheKey(OptimalityCriterion criterion) {
        return criterion.objective() == Objective.AVERAGE ? OptimalityCriterion.AVERAGE : criterion;
    }
}

package dev.goldfish.core.training;

import dev.goldfish.core.evaluation.ChainStructure;
import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.solving.Baseline;
import dev.goldfish.core.solving.Baselines;
import dev.goldfish.core.solving.ExactSearch;
import dev.goldfish.core.solving.ImprovementGap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Computes the value, the improvement gap and the baselines of a result. If the heap account throws
 * {@link WorkBudgetExceededException}, the value is estimated by sampling and the other metrics are omitted, so
 * insufficient heap never discards a trained policy.
 */
record ResultEvaluator(TrainingContext context) {
    /** Factorization work below which scheduling a second task on a loaded machine costs more time than it saves. */
    private static final long MIN_PARALLEL_WORK = 2_000_000;

    private static final Baseline INSUFFICIENT_HEAP = new Baseline(
            null, null, null, "Insufficient heap to compute this baseline; use POST /baselines, or increase -Xmx.");

    record PolicyMetrics(PolicyValue value, @Nullable Double improvementGap) {}

    PolicyMetrics evaluatePolicy(Policy policy) {
        Map<Objective, Double> precomputedValues = new ConcurrentHashMap<>();
        ImprovementGap gap = computeImprovementGap(policy, precomputedValues);
        gap.value().ifPresent(value -> precomputedValues.put(context.criterion().objective(), value));
        long seed = Seeds.deriveSeed(~context.seed(), -1);
        PolicyValue policyValue = context.runWithHeapAccount(heap -> PolicyEvaluator.evaluatePolicy(
                context.problem(), policy, context.criterion().discount(), seed, heap, precomputedValues));
        return new PolicyMetrics(
                policyValue, gap.rate().isPresent() ? gap.rate().getAsDouble() : null);
    }

    Baselines computeBaselines(OptimalityCriterion criterion) {
        try {
            return context.runWithHeapAccount(heap -> BaselineCache.getOrCompute(context.problem(), criterion, heap));
        } catch (WorkBudgetExceededException _) {
            return new Baselines(INSUFFICIENT_HEAP, INSUFFICIENT_HEAP, INSUFFICIENT_HEAP, INSUFFICIENT_HEAP);
        }
    }

    /**
     * For a large chain, a parallel task also computes the average reward and adds it to {@code precomputedValues}. The
     * heap reservation of the improvement gap covers both tasks.
     */
    private ImprovementGap computeImprovementGap(Policy policy, Map<Objective, Double> precomputedValues) {
        AtomicReference<ImprovementGap> gap = new AtomicReference<>(ImprovementGap.UNKNOWN);
        Runnable gapTask = () -> gap.set(ImprovementGap.of(context.problem(), policy, context.criterion()));
        Runnable averageTask = () -> PolicyEvaluator.computeExactValue(
                        PolicyEvaluator.MAX_WORK, context.problem(), policy, OptimalityCriterion.AVERAGE)
                .ifPresent(value -> precomputedValues.put(Objective.AVERAGE, value));
        try {
            return context.runWithHeapAccount(heap -> {
                heap.reserveBytes(ExactSearch.estimateSizeInBytes(context.problem(), policy.getMemory()));
                boolean isParallel = ChainStructure.estimateFactorizationWork(context.problem(), policy.getMemory())
                                .orElse(0)
                        >= MIN_PARALLEL_WORK;
                context.crew().runAll(isParallel ? List.of(averageTask, gapTask) : List.of(gapTask));
                return gap.get();
            });
        } catch (WorkBudgetExceededException _) {
            return ImprovementGap.UNKNOWN;
        }
    }
}

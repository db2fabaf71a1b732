package dev.goldfish.core.training;

import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.random.Seeds;
import java.util.function.Function;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;

/** The inputs of a training run that do not depend on its algorithm. */
record TrainingContext(
        Problem problem,
        OptimalityCriterion criterion,
        PolicyMemory memory,
        @Nullable Policy initialPolicy,
        long seed,
        Limits limits,
        Crew crew) {
    /** Creates a generator for {@code streamIndex} that is independent of the seeds of the rollouts. */
    UniformRandomProvider createGenerator(int streamIndex) {
        return Seeds.createGenerator(Seeds.deriveSeed(~seed, streamIndex));
    }

    TrainingContext withSeed(long newSeed) {
        return new TrainingContext(problem, criterion, memory, initialPolicy, newSeed, limits, crew);
    }

    /** Runs {@code task}, then releases all bytes that it reserved. */
    <T extends @Nullable Object> T runWithHeapAccount(Function<HeapAccount, T> task) {
        WorkBudget budget = new WorkBudget(Long.MAX_VALUE, limits.heap());
        try {
            return task.apply(budget);
        } finally {
            budget.releaseBytes();
        }
    }

    TrainingContext withInitialPolicy(Policy policy) {
        return new TrainingContext(problem, criterion, memory, policy, seed, limits, crew);
    }
}

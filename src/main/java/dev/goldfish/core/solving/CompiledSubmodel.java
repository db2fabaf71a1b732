package dev.goldfish.core.solving;

import dev.goldfish.core.evaluation.ChainStructure;
import dev.goldfish.core.evaluation.PolicyChain;
import dev.goldfish.core.evaluation.ProblemCache;
import dev.goldfish.core.evaluation.ProductMdp;
import dev.goldfish.core.evaluation.chain.DirectSolver;
import dev.goldfish.core.evaluation.chain.IterativeSolver;
import dev.goldfish.core.evaluation.chain.LinearSolver;
import dev.goldfish.core.evaluation.chain.MarkovChain;
import dev.goldfish.core.evaluation.chain.SymbolicFactorization;
import dev.goldfish.core.evaluation.chain.Vectors;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The product MDP of one submodel for all policies with a given memory, and the choice of linear solver for it. */
final class CompiledSubmodel {
    /** A smaller budget per transition entry would be exceeded later, so compilation fails immediately. */
    private static final int MIN_WORK_PER_ENTRY = 300;

    private static final int MEDIAN_SAMPLE_SIZE = 10_000;

    private record SubmodelCacheKey(PolicyMemory memory, OptimalityCriterion criterion) {}

    private static final ProblemCache<SubmodelCacheKey, CompiledSubmodel> CACHE = new ProblemCache<>();

    private final ProductMdp productMdp;
    private final double[] rewards;
    private final double medianReward;
    private final long entryCount;
    private final @Nullable SymbolicFactorization factorization;

    /** Returns a cached instance, without consuming {@code budget}, if the {@link ChainStructure} is cached. */
    static CompiledSubmodel of(Model model, OptimalityCriterion criterion, Policy uniformPolicy, WorkBudget budget) {
        if (budget.getRemainingWork()
                < (long) MIN_WORK_PER_ENTRY * model.getTransitions().getEntryCount()) {
            throw new WorkBudgetExceededException();
        }
        return ChainStructure.getCachedStructure(model, uniformPolicy.getMemory())
                .map(structure -> CACHE.computeIfAbsent(
                        model,
                        new SubmodelCacheKey(uniformPolicy.getMemory(), criterion),
                        () -> new CompiledSubmodel(
                                structure.productMdp(),
                                structure.symbolicFactorization(),
                                criterion,
                                uniformPolicy,
                                WorkBudget.createUnlimited())))
                .orElseGet(() -> new CompiledSubmodel(
                        new ProductMdp(model, uniformPolicy, budget), null, criterion, uniformPolicy, budget));
    }

    private CompiledSubmodel(
            ProductMdp productMdp,
            @Nullable SymbolicFactorization cachedFactorization,
            OptimalityCriterion criterion,
            Policy uniformPolicy,
            WorkBudget budget) {
        this.productMdp = productMdp;
        rewards = productMdp.copyRewards();
        double[] sample = new double[Math.min(rewards.length, MEDIAN_SAMPLE_SIZE)];
        Arrays.setAll(sample, index -> rewards[(int) ((long) index * rewards.length / sample.length)]);
        Arrays.sort(sample);
        medianReward = sample[sample.length / 2];
        MarkovChain chain = new PolicyChain(productMdp, budget)
                .buildChain(
                        uniformPolicy.copyProbabilities(),
                        SearchProblem.computeTerminationProbability(criterion, false),
                        criterion.objective() == Objective.AVERAGE);
        entryCount = productMdp.getEntryCount() + chain.getWorkPerPass();
        SymbolicFactorization cheapFactorization = cachedFactorization != null
                ? cachedFactorization
                : SymbolicFactorization.findReusableFactorization(chain, budget);
        factorization = cheapFactorization != null || IterativeSolver.canSolve(chain, budget)
                ? cheapFactorization
                : SymbolicFactorization.findWithinWorkLimit(
                        ExactSearchConfig.DEFAULT.precision().maxFactorizationWork(), chain, budget);
    }

    ProductMdp getProductMdp() {
        return productMdp;
    }

    boolean usesDirectSolver() {
        return factorization != null;
    }

    LinearSolver createSolver(WorkBudget budget) {
        return factorization == null
                ? new IterativeSolver(productMdp.getStateCount(), budget)
                : new DirectSolver(factorization, budget);
    }

    /** Returns the approximate work of evaluating one policy. */
    long getWorkPerEvaluation() {
        return factorization == null ? 50 * entryCount : 5 * entryCount + factorization.getEstimatedWork();
    }

    /** Returns the approximate entry count of the product MDP and the uniform policy's chain. */
    long getEntryCount() {
        return entryCount;
    }

    double getMaxAbsoluteReward() {
        return Vectors.computeMaxNorm(rewards);
    }

    /** Returns the reward of each product action under {@code objective}. The caller must not modify the array. */
    double[] getRewards(SurrogateObjective objective) {
        if (objective.penaltyRelaxation() == 0) {
            return rewards;
        }
        double[] relaxedRewards = rewards.clone();
        for (int i = 1; i < relaxedRewards.length; i++) {
            relaxedRewards[i] += relaxedRewards[i] < medianReward
                    ? objective.penaltyRelaxation() * (medianReward - relaxedRewards[i])
                    : 0;
        }
        return relaxedRewards;
    }
}

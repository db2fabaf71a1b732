package dev.goldfish.core.evaluation;

import dev.goldfish.core.evaluation.EvaluatorConfig.ExactEvaluationConfig;
import dev.goldfish.core.evaluation.chain.MarkovChain;
import dev.goldfish.core.evaluation.chain.SymbolicFactorization;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The part of exact evaluation that is independent of the policy's probabilities. For a small model, one cached
 * instance covers all memoryless policies.
 *
 * @param symbolicFactorization valid for every chain over {@code productMdp}
 */
public record ChainStructure(
        ProductMdp productMdp, @Nullable SymbolicFactorization symbolicFactorization) {
    private static final ExactEvaluationConfig CONFIG = EvaluatorConfig.DEFAULT.exact();

    private static final ProblemCache<PolicyMemory, Optional<ChainStructure>> CACHE = new ProblemCache<>();

    static ChainStructure of(Model model, Policy policy, WorkBudget budget) {
        return getCachedStructure(model, policy.getMemory())
                .orElseGet(() -> new ChainStructure(new ProductMdp(model, policy, budget), null));
    }

    /** Building the structure consumes no caller's budget, so results do not depend on the cache state. */
    public static Optional<ChainStructure> getCachedStructure(Model model, PolicyMemory memory) {
        return memory instanceof Memoryless && ProductMdp.countModelEntries(model) <= CONFIG.maxCachedModelEntryCount()
                ? CACHE.computeIfAbsent(model, memory, () -> createForAllPolicies(model, Policy.createUniform(memory)))
                : Optional.empty();
    }

    /**
     * Returns the factorization work for any policy with {@code memory}, or empty unless every submodel has a cached
     * symbolic factorization. If present, evaluation is small and has a predictable cost.
     */
    public static OptionalLong estimateFactorizationWork(Problem problem, PolicyMemory memory) {
        long work = 0;
        for (Model submodel : problem.getSubmodels()) {
            SymbolicFactorization factorization = getCachedStructure(submodel, memory)
                    .map(ChainStructure::symbolicFactorization)
                    .orElse(null);
            if (factorization == null) {
                return OptionalLong.empty();
            }
            work += factorization.getEstimatedWork();
        }
        return problem.getSubmodels().isEmpty() ? OptionalLong.empty() : OptionalLong.of(work);
    }

    private static Optional<ChainStructure> createForAllPolicies(Model model, Policy uniformPolicy) {
        try {
            ProductMdp productMdp =
                    new ProductMdp(model, uniformPolicy, new WorkBudget(CONFIG.maxCachedStructureWork()));
            MarkovChain uniformChain = new PolicyChain(productMdp, WorkBudget.createUnlimited())
                    .buildChain(uniformPolicy.copyProbabilities(), 0, true);
            return Optional.of(new ChainStructure(
                    productMdp,
                    SymbolicFactorization.findReusableFactorization(uniformChain, WorkBudget.createUnlimited())));
        } catch (WorkBudgetExceededException _) {
            return Optional.empty();
        }
    }
}

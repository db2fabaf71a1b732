package dev.goldfish.core.evaluation;

import dev.goldfish.core.evaluation.chain.BoundedValue;
import dev.goldfish.core.evaluation.chain.ChainEvaluator;
import dev.goldfish.core.evaluation.chain.MarkovChain;
import dev.goldfish.core.evaluation.chain.RewardVectors;
import dev.goldfish.core.evaluation.chain.Vectors;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates a policy by linear solves on the submodels of a problem, within a work limit per criterion. */
final class ExactEvaluator {
    private final double[] probabilities;
    private final List<ChainStructure> structures;
    private final long maxWork;
    private final HeapAccount heapAccount;

    ExactEvaluator(Problem problem, Policy policy, long maxWork, HeapAccount heapAccount) {
        this.probabilities = policy.copyProbabilities();
        this.maxWork = maxWork;
        this.heapAccount = heapAccount;
        this.structures = buildStructures(problem, policy, new WorkBudget(maxWork, heapAccount));
    }

    private static List<ChainStructure> buildStructures(Problem problem, Policy policy, WorkBudget budget) {
        try {
            return problem.getSubmodels().stream()
                    .map(submodel -> ChainStructure.of(submodel, policy, budget))
                    .toList();
        } catch (WorkBudgetExceededException _) {
            return List.of();
        }
    }

    /** Returns null if the solves fail, and an approximate estimate if their error bound exceeds the tolerance. */
    @Nullable
    ValueEstimate computeValue(OptimalityCriterion criterion) {
        WorkBudget budget = new WorkBudget(maxWork, heapAccount);
        BoundedValue sum = structures.isEmpty() ? BoundedValue.UNKNOWN : BoundedValue.ZERO;
        double maxAbsoluteReward = 0;
        for (ChainStructure structure : structures) {
            BoundedValue submodelValue = solveSubmodel(structure, criterion, budget);
            if (submodelValue == null) {
                return ValueEstimate.ofUndefined(
                        "under this policy an episode can continue indefinitely with nonzero rewards");
            }
            sum = sum.plus(submodelValue);
            maxAbsoluteReward = Math.max(
                    maxAbsoluteReward,
                    Vectors.computeMaxNorm(structure.productMdp().copyRewards()));
        }
        if (!sum.isFinite()) {
            return null;
        }
        return sum.errorBound()
                        <= PolicyEvaluator.RELATIVE_TOLERANCE * Math.max(Math.abs(sum.value()), maxAbsoluteReward)
                                + Double.MIN_NORMAL
                ? ValueEstimate.ofExact(sum.value())
                : ValueEstimate.ofApproximate(
                        sum.value(),
                        sum.errorBound(),
                        "a linear solve whose error bound exceeds the tolerance for exact values");
    }

    private @Nullable BoundedValue solveSubmodel(
            ChainStructure structure, OptimalityCriterion criterion, WorkBudget budget) {
        try {
            boolean isAverage = criterion.objective() == Objective.AVERAGE;
            PolicyChain policyChain = new PolicyChain(structure.productMdp(), budget);
            MarkovChain chain =
                    policyChain.buildChain(probabilities, isAverage ? 0 : 1 - criterion.discount(), isAverage);
            double[] rewards = structure.productMdp().copyRewards();
            RewardVectors rewardVectors = new RewardVectors(
                    policyChain.computeExpectations(rewards),
                    policyChain.computeExpectations(Vectors.toAbsoluteValues(rewards)),
                    policyChain.createDurations());
            ChainEvaluator evaluator =
                    new ChainEvaluator(chain, rewardVectors, structure.symbolicFactorization(), budget);
            return isAverage ? evaluator.computeAverageReward() : evaluator.computeTotalReward();
        } catch (WorkBudgetExceededException _) {
            return BoundedValue.UNKNOWN;
        } finally {
            budget.releaseBytes();
        }
    }
}

package dev.goldfish.core.solving;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.chain.ChainEvaluator;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.solving.ExactSearchConfig.PrecisionConfig;
import dev.goldfish.core.solving.ExactSearchConfig.ShortSearchConfig;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalDouble;

/** A problem compiled for one policy memory and one criterion. It is immutable and shared by all workers. */
final class SearchProblem {
    private static final PrecisionConfig PRECISION = ExactSearchConfig.DEFAULT.precision();
    private static final ShortSearchConfig SHORT_SEARCH = ExactSearchConfig.DEFAULT.shortSearch();

    private final Problem problem;
    private final OptimalityCriterion criterion;
    private final Policy uniformPolicy;
    private final List<CompiledSubmodel> submodels;
    private final int[] reachableAgentStates;
    private final boolean usesDirectSolver;
    private final double maxAbsoluteReward;

    SearchProblem(Problem problem, OptimalityCriterion criterion, PolicyMemory memory, WorkBudget budget) {
        this.problem = problem;
        this.criterion = criterion;
        budget.consumeWork(10L * memory.getEntryCount());
        uniformPolicy = Policy.createUniform(memory);
        submodels = problem.getSubmodels().stream()
                .map(model -> CompiledSubmodel.of(model, criterion, uniformPolicy, budget))
                .toList();
        BitSet reachable = new BitSet();
        for (CompiledSubmodel submodel : submodels) {
            CsrMatrix entryGroups = submodel.getProductMdp().getEntryGroups();
            for (int entry = 0; entry < entryGroups.getEntryCount(); entry++) {
                reachable.set(entryGroups.getColumn(entry) / memory.getJointActionCount());
            }
        }
        reachableAgentStates = reachable.stream().toArray();
        usesDirectSolver = submodels.stream().allMatch(CompiledSubmodel::usesDirectSolver);
        maxAbsoluteReward = submodels.stream()
                .mapToDouble(CompiledSubmodel::getMaxAbsoluteReward)
                .sum();
    }

    /**
     * Returns 1 minus the discount. The average and total objectives are limits of a growing horizon, and are
     * approximated by the longest horizon that the solver can resolve.
     */
    static double computeTerminationProbability(OptimalityCriterion criterion, boolean usesDirectSolver) {
        if (criterion.objective() == Objective.DISCOUNTED) {
            return 1 - criterion.discount();
        }
        return usesDirectSolver
                ? PRECISION.directTerminationProbability()
                : PRECISION.iterativeTerminationProbability();
    }

    /** Returns the objective by which policies are compared. */
    SurrogateObjective getTrueObjective() {
        return new SurrogateObjective(computeTerminationProbability(criterion, usesDirectSolver), 0);
    }

    /** Returns whether the true objective equals the criterion, with a rounding error within the exact tolerance. */
    boolean isExact() {
        return usesDirectSolver
                && criterion.objective() == Objective.DISCOUNTED
                && submodels.stream()
                        .allMatch(submodel -> ChainEvaluator.estimateRoundingError(
                                        submodel.getProductMdp().getStateCount())
                                <= PolicyEvaluator.RELATIVE_TOLERANCE
                                        * getTrueObjective().terminationProbability()
                                        / submodels.size());
    }

    /** Returns the numerical error to expect in {@code value}. */
    double computeTolerance(double value) {
        double relativeTolerance = usesDirectSolver ? PRECISION.directTolerance() : PRECISION.iterativeTolerance();
        return relativeTolerance * Math.abs(value) + PRECISION.rewardTolerance() * maxAbsoluteReward;
    }

    /** Returns whether {@code value} exceeds {@code referenceValue} by more than the numerical error. */
    boolean isImprovement(double value, double referenceValue) {
        return value - PRECISION.improvementFactor() * computeTolerance(value) > referenceValue;
    }

    /**
     * Returns the value of {@code policy}, or NaN if it is not finite or is a divergent total return, which would only
     * reflect the horizon.
     */
    double getReportedValue(EvaluatedPolicy policy) {
        double terminationProbability = getTrueObjective().terminationProbability();
        boolean divergent = criterion.objective() == Objective.TOTAL
                && Arrays.stream(policy.occupancy()).sum() * terminationProbability
                        > PRECISION.divergentEpisodeFraction()
                && Math.abs(policy.value()) * terminationProbability
                        > PRECISION.divergentRewardRate() * maxAbsoluteReward;
        return divergent || !Double.isFinite(policy.value()) ? Double.NaN : policy.value();
    }

    /** Returns {@code incumbent} on a tie. */
    EvaluatedPolicy selectBetterPolicy(EvaluatedPolicy incumbent, EvaluatedPolicy candidate) {
        return !incumbent.isPresent() || isImprovement(candidate.value(), incumbent.value()) ? candidate : incumbent;
    }

    PolicyMemory getMemory() {
        return uniformPolicy.getMemory();
    }

    Policy getUniformPolicy() {
        return uniformPolicy;
    }

    List<CompiledSubmodel> getSubmodels() {
        return submodels;
    }

    /** Returns the agent states that at least one policy reaches. The caller must not modify the array. */
    int[] getReachableAgentStates() {
        return reachableAgentStates;
    }

    boolean isAverageReward() {
        return criterion.objective() == Objective.AVERAGE;
    }

    /**
     * Uses {@link PolicyEvaluator}, which selects a solver per policy, unlike {@link GradientEvaluator}.
     */
    OptionalDouble computeExactValue(double[] policy, long maxWork) {
        return PolicyEvaluator.computeExactValue(maxWork, problem, new Policy(getMemory(), policy), criterion);
    }

    double getMaxAbsoluteReward() {
        return maxAbsoluteReward;
    }

    /** Returns the approximate number of table entries needed to evaluate one policy. */
    long getEntryCount() {
        return submodels.stream().mapToLong(CompiledSubmodel::getEntryCount).sum()
                + 2L * getMemory().getEntryCount();
    }

    /** Returns the work limit of an auxiliary search with negligible latency, or 0 if evaluations are too expensive. */
    long getShortSearchWorkLimit() {
        return SHORT_SEARCH.minEvaluationCount() * getWorkPerEvaluation() > SHORT_SEARCH.maxWork()
                ? 0
                : Math.clamp(
                        SHORT_SEARCH.evaluationCount() * getWorkPerEvaluation(),
                        SHORT_SEARCH.minWork(),
                        SHORT_SEARCH.maxWork());
    }

    /** Returns the approximate work of evaluating one policy. */
    long getWorkPerEvaluation() {
        return submodels.stream()
                        .mapToLong(CompiledSubmodel::getWorkPerEvaluation)
                        .sum()
                + 50L * getMemory().getEntryCount();
    }
}

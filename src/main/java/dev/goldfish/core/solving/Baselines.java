package dev.goldfish.core.solving;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.ValueEstimate;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import org.jspecify.annotations.Nullable;

/**
 * The reference values of a problem under a criterion. Each is deterministic and computed within a work limit.
 *
 * @param uniform the uniformly random policy
 * @param bestDeterministic the best deterministic memoryless policy found
 * @param bestMemoryless the best memoryless policy found by a short exact search
 * @param fullyObserved the optimum of the underlying MDP, which bounds the value of every policy
 */
public record Baselines(Baseline uniform, Baseline bestDeterministic, Baseline bestMemoryless, Baseline fullyObserved) {
    private static final long MAX_WORK = 400_000_000;
    private static final int MAX_RESTART_COUNT = 64;
    private static final long SEED = 1;
    private static final Baseline TOO_LARGE =
            Baseline.ofUnavailable("The model is too large to compute this baseline within the work limit.");

    public static Baselines of(Problem problem, OptimalityCriterion criterion) {
        if (problem.getSubmodels().isEmpty()) {
            Baseline unavailable = Baseline.ofUnavailable("The problem has too many states to enumerate.");
            return new Baselines(unavailable, unavailable, unavailable, unavailable);
        }
        return new BaselineCalculator(problem, criterion).computeBaselines();
    }

    private record BaselineCalculator(Problem problem, OptimalityCriterion criterion) {
        Baselines computeBaselines() {
            Memoryless memory = new Memoryless(problem.getSpaces());
            Baseline uniform = evaluateBaseline(problem, Policy.createUniform(memory), false, null);
            Baseline fullyObserved = computeFullyObserved();
            try {
                SearchProblem searchProblem = new SearchProblem(problem, criterion, memory, new WorkBudget(MAX_WORK));
                if (searchProblem.getShortSearchWorkLimit() == 0) {
                    throw new WorkBudgetExceededException();
                }
                double[] stochasticProbabilities = runShortSearch(searchProblem);
                DeterministicSearch deterministicSearch = new DeterministicSearch(searchProblem);
                Policy deterministicPolicy = new Policy(
                        memory,
                        deterministicSearch
                                .findBestPolicy(stochasticProbabilities, SEED)
                                .probabilities());
                Baseline deterministic =
                        evaluateBaseline(problem, deterministicPolicy, true, deterministicSearch.isExhaustive());
                Baseline stochastic =
                        evaluateBaseline(problem, new Policy(memory, stochasticProbabilities), true, null);
                return new Baselines(
                        uniform, deterministic, selectBestMemoryless(stochastic, deterministic), fullyObserved);
            } catch (WorkBudgetExceededException _) {
                return new Baselines(uniform, TOO_LARGE, TOO_LARGE, fullyObserved);
            }
        }

        /** The first restart may run until twice the work limit, and later restarts until half of it. */
        private static double[] runShortSearch(SearchProblem searchProblem) {
            long workLimit = searchProblem.getShortSearchWorkLimit();
            MultiStartSearch search = new MultiStartSearch(searchProblem, MAX_RESTART_COUNT, SEED);
            search.initializeSearch(null);
            while (search.getCompletedFraction() < 1
                    && search.getConsumedWork() < (search.getRestartCount() == 0 ? 2 * workLimit : workLimit / 2)) {
                search.runRound(Crew.ALONE);
            }
            return search.getBestPolicy().probabilities();
        }

        /** Returns the better of the two as the memoryless baseline, since a deterministic policy also qualifies. */
        private Baseline selectBestMemoryless(Baseline stochastic, Baseline deterministic) {
            Double stochasticValue = stochastic.value();
            Double deterministicValue = deterministic.value();
            boolean preferDeterministic = deterministicValue != null
                    && (stochasticValue == null
                            || problem.getObjectiveSense().applySign(deterministicValue - stochasticValue) >= 0);
            return preferDeterministic
                    ? new Baseline(deterministicValue, deterministic.policy(), null, null)
                    : stochastic;
        }

        private Baseline computeFullyObserved() {
            if (problem.getSubmodels().size() > 1) {
                return Baseline.ofUnavailable("The product of the problem's submodels has too many states.");
            }
            try {
                MdpPolicyIteration policyIteration =
                        new MdpPolicyIteration(problem.getSubmodels().getFirst(), new WorkBudget(MAX_WORK));
                return evaluateBaseline(
                        policyIteration.getModel(), policyIteration.computeOptimalPolicy(criterion), false, null);
            } catch (WorkBudgetExceededException _) {
                return TOO_LARGE;
            }
        }

        private Baseline evaluateBaseline(
                Problem evaluatedProblem, Policy policy, boolean includePolicy, @Nullable Boolean proven) {
            ValueEstimate estimate = PolicyEvaluator.solveValue(MAX_WORK, evaluatedProblem, policy, criterion);
            if (estimate == null) {
                return TOO_LARGE;
            }
            if (!estimate.isExactOrUndefined()) {
                return Baseline.ofUnavailable(
                        "At this horizon, the error bound of the linear solve exceeds the tolerance for exact values.");
            }
            Double value = estimate.value();
            return value == null
                    ? Baseline.ofUnavailable("An episode can continue indefinitely with nonzero rewards.")
                    : new Baseline(
                            problem.getObjectiveSense().applySign(value), includePolicy ? policy : null, proven, null);
        }
    }
}

package dev.goldfish.core.evaluation;

import static java.util.Objects.requireNonNull;

import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Evaluates a policy on a problem: exactly if possible, otherwise by Monte Carlo simulation. */
public final class PolicyEvaluator {
    /** The maximum error of an exact value, relative to the larger of its magnitude and the largest absolute reward. */
    public static final double RELATIVE_TOLERANCE = 1e-9;

    /** The work limit of {@link #evaluatePolicy} per criterion, in {@code WorkBudget} units. */
    public static final long MAX_WORK = 20_000_000_000L;

    private final Problem problem;
    private final Map<Objective, ValueEstimate> estimates = new EnumMap<>(Objective.class);

    private PolicyEvaluator(Problem problem) {
        this.problem = problem;
    }

    /** Computes the average reward and the return at {@code discount}. Only Monte Carlo estimates use {@code seed}. */
    public static PolicyValue evaluatePolicy(Problem problem, Policy policy, double discount, long seed) {
        return evaluatePolicy(problem, policy, discount, seed, HeapAccount.UNLIMITED);
    }

    /** Evaluates the policy and reports allocations to {@code heapAccount}, which may throw to abort the evaluation. */
    public static PolicyValue evaluatePolicy(
            Problem problem, Policy policy, double discount, long seed, HeapAccount heapAccount) {
        return evaluatePolicy(problem, policy, discount, seed, heapAccount, Map.of());
    }

    /** Evaluates the policy, reusing {@code knownValues}, which must be exact and in reward sign. */
    public static PolicyValue evaluatePolicy(
            Problem problem,
            Policy policy,
            double discount,
            long seed,
            HeapAccount heapAccount,
            Map<Objective, Double> knownValues) {
        PolicyEvaluator evaluator = new PolicyEvaluator(problem);
        knownValues.forEach((objective, value) -> evaluator.estimates.put(objective, ValueEstimate.ofExact(value)));
        return evaluator.computeMissingValues(policy, discount, seed, MAX_WORK, heapAccount);
    }

    static PolicyValue evaluatePolicy(
            Problem problem, Policy policy, double discount, long seed, long maxWork, HeapAccount heapAccount) {
        return new PolicyEvaluator(problem).computeMissingValues(policy, discount, seed, maxWork, heapAccount);
    }

    private PolicyValue computeMissingValues(
            Policy policy, double discount, long seed, long maxWork, HeapAccount heapAccount) {
        OptimalityCriterion defaultCriterion = problem.resolveCriterion(null, discount);
        ExactEvaluator exactEvaluator = new ExactEvaluator(problem, policy, maxWork, heapAccount);
        for (OptimalityCriterion criterion : List.of(OptimalityCriterion.AVERAGE, defaultCriterion)) {
            estimates.computeIfAbsent(criterion.objective(), _ -> {
                ValueEstimate solved = exactEvaluator.computeValue(criterion);
                return solved != null && solved.isExactOrUndefined()
                        ? solved
                        : selectEstimate(
                                solved, new MonteCarloEvaluator(problem, policy, criterion, seed).estimateValue());
            });
        }
        return createPolicyValue();
    }

    /** Returns the exact value in reward sign, or empty if it takes more than a few milliseconds of work. */
    public static OptionalDouble computeExactValueIfCheap(
            Problem problem, Policy policy, OptimalityCriterion criterion) {
        return computeExactValue(EvaluatorConfig.DEFAULT.exact().cheapWorkLimit(), problem, policy, criterion);
    }

    /** Returns the exact value in reward sign, or empty if it is undefined or takes more than about {@code maxWork}. */
    public static OptionalDouble computeExactValue(
            long maxWork, Problem problem, Policy policy, OptimalityCriterion criterion) {
        ValueEstimate estimate = solveValue(maxWork, problem, policy, criterion);
        Double value = estimate != null && estimate.isExactOrUndefined() ? estimate.value() : null;
        return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
    }

    /** Returns the result of the linear solves, or null if they fail within about {@code maxWork}. */
    public static @Nullable ValueEstimate solveValue(
            long maxWork, Problem problem, Policy policy, OptimalityCriterion criterion) {
        return solveValue(maxWork, problem, policy, criterion, HeapAccount.UNLIMITED);
    }

    /** Reports allocations to {@code heapAccount}, and also returns null if it rejects one. */
    public static @Nullable ValueEstimate solveValue(
            long maxWork, Problem problem, Policy policy, OptimalityCriterion criterion, HeapAccount heapAccount) {
        return new ExactEvaluator(problem, policy, maxWork, heapAccount).computeValue(criterion);
    }

    /**
     * Prefers {@code solved} unless {@code sampled} lies within its error bound and has a smaller error. The bound is
     * rigorous, whereas short trajectories can underestimate their standard error.
     */
    private static ValueEstimate selectEstimate(@Nullable ValueEstimate solved, ValueEstimate sampled) {
        if (solved == null) {
            return sampled;
        }
        double errorBound = requireNonNull(solved.error());
        Double value = sampled.value();
        boolean isWithinBound = value != null && Math.abs(value - requireNonNull(solved.value())) <= errorBound;
        return isWithinBound && requireNonNull(sampled.error()) < errorBound ? sampled : solved;
    }

    private PolicyValue createPolicyValue() {
        StringJoiner note = new StringJoiner(" ");
        Double standardError = null;
        for (Map.Entry<Objective, ValueEstimate> entry : estimates.entrySet()) {
            ValueEstimate estimate = entry.getValue();
            Double error = estimate.value() == null ? null : estimate.error();
            if (estimate.explanation() != null) {
                String errorSuffix = error == null ? "" : String.format(Locale.ROOT, " (error %.2g)", error);
                note.add(getFieldName(entry.getKey()) + " " + estimate.explanation() + errorSuffix + ".");
            }
            standardError = error == null ? standardError : error;
        }
        return new PolicyValue(
                requireNonNull(getSignedValue(Objective.AVERAGE)),
                getSignedValue(Objective.DISCOUNTED),
                getSignedValue(Objective.TOTAL),
                estimates.values().stream().allMatch(ValueEstimate::isExactOrUndefined)
                        ? PolicyValue.EvaluationMethod.EXACT
                        : PolicyValue.EvaluationMethod.ESTIMATED,
                standardError,
                note.length() == 0 ? null : note.toString());
    }

    private @Nullable Double getSignedValue(Objective objective) {
        ValueEstimate estimate = estimates.get(objective);
        Double value = estimate == null ? null : estimate.value();
        return value == null ? null : problem.getObjectiveSense().applySign(value);
    }

    private static String getFieldName(Objective objective) {
        return objective + (objective == Objective.AVERAGE ? "Reward" : "Return");
    }
}

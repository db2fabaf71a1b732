package dev.goldfish.core.training;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.ValueEstimate;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.Learner;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compares policies by linear solves on the model. Sampling cannot verify a cutoff, because a rollout is too short to
 * measure the effect of a rare action.
 *
 * @param maxWork the work limit for the evaluation of one policy
 */
record PolicySelector(TrainingContext context, long maxWork) {
    private static final long CHEAP_WORK = AnytimeTuning.DEFAULT.cheapWork();

    /** The relative difference below which two values are equal up to rounding errors. */
    private static final double TIE_TOLERANCE = 1e-12;

    /** A policy and the bounds of its value, as rewards. Both are negative infinity if the total is undefined. */
    record BoundedPolicy(Policy policy, double lowerBound, double upperBound) {
        boolean isEvaluated() {
            return upperBound < Double.POSITIVE_INFINITY;
        }

        boolean isProvablyAtLeast(BoundedPolicy other) {
            return Double.isFinite(lowerBound) && lowerBound + TIE_TOLERANCE * Math.abs(lowerBound) >= other.upperBound;
        }

        boolean isProvablyBetterThan(BoundedPolicy other) {
            return Double.isFinite(lowerBound) && lowerBound - TIE_TOLERANCE * Math.abs(lowerBound) > other.upperBound;
        }
    }

    /** Returns the best alternative that is provably at least as good as the learned policy, or else that policy. */
    BoundedPolicy selectPolicy(Learner learner) {
        BoundedPolicy learned = computeBounds(learner.getLearnedPolicy());
        if (!learned.isEvaluated()) {
            return learned;
        }
        BoundedPolicy best = null;
        for (Supplier<Policy> supplier : learner.getAlternativePolicies()) {
            BoundedPolicy alternative = computeBounds(supplier.get());
            if (best == null ? alternative.isProvablyAtLeast(learned) : alternative.isProvablyBetterThan(best)) {
                best = alternative;
            }
        }
        return Objects.requireNonNullElse(best, learned);
    }

    BoundedPolicy computeBounds(Policy policy) {
        ValueEstimate estimate = solveValue(policy);
        if (estimate == null) {
            return new BoundedPolicy(policy, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
        }
        double value = Objects.requireNonNullElse(estimate.value(), Double.NEGATIVE_INFINITY);
        double errorBound = Objects.requireNonNullElse(estimate.error(), 0.0);
        return new BoundedPolicy(policy, value - errorBound, value + errorBound);
    }

    /** The first attempt reserves no heap, so that other tasks cannot affect the selection for a small model. */
    private @Nullable ValueEstimate solveValue(Policy policy) {
        ValueEstimate estimate = PolicyEvaluator.solveValue(CHEAP_WORK, context.problem(), policy, context.criterion());
        if (maxWork <= CHEAP_WORK || (estimate != null && estimate.isExactOrUndefined())) {
            return estimate;
        }
        return context.<@Nullable ValueEstimate>runWithHeapAccount(
                heap -> PolicyEvaluator.solveValue(maxWork, context.problem(), policy, context.criterion(), heap));
    }
}

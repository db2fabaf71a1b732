package dev.goldfish.service.live.streams;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.pomdp.Spaces;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The immutable configuration of a live session.
 *
 * @param isInitialPolicySupplied whether the request has an {@code initialPolicy}
 * @param outcomeTimeout null unless the session receives delayed rewards as outcomes
 */
public record LiveConfig(
        Policy initialPolicy,
        boolean isInitialPolicySupplied,
        ObjectiveSense objectiveSense,
        boolean episodic,
        @Nullable OutcomeTimeout outcomeTimeout,
        Map<String, Object> parameters,
        long seed) {
    /** Rewards are clipped to this magnitude, so that sums of their squares remain finite. */
    private static final double MAX_ABSOLUTE_REWARD = 1e100;

    /** A step with no outcome after {@code millis} receives {@code missingReward}. */
    public record OutcomeTimeout(long millis, double missingReward) {}

    /** Converts a client's reward or cost to a clipped reward. */
    public static double toReward(ObjectiveSense objectiveSense, double value) {
        return objectiveSense.applySign(
                Math.abs(value) <= MAX_ABSOLUTE_REWARD ? value : Math.copySign(MAX_ABSOLUTE_REWARD, value));
    }

    public double toReward(double value) {
        return toReward(objectiveSense, value);
    }

    public PolicyMemory getMemory() {
        return initialPolicy.getMemory();
    }

    public Spaces getSpaces() {
        return getMemory().spaces();
    }

    public OptimalityCriterion getCriterion() {
        return episodic ? OptimalityCriterion.TOTAL : OptimalityCriterion.AVERAGE;
    }
}

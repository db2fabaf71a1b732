package dev.goldfish.service.live.evaluation;

import dev.goldfish.core.policy.Policy;

/** Evaluates policies on the recent steps, under one objective. */
sealed interface OffPolicyEvaluator permits AverageRewardEvaluator, EpisodeReturnEvaluator {
    String UNCOVERED_ACTION_REASON = "the policy takes an action that the last steps never executed";

    OffPolicyEstimate estimateValue(Policy policy);

    /** Returns true only if the steps show that {@code candidate} is at least as good as {@code baseline}. */
    boolean supportsReplacement(Policy baseline, Policy candidate);
}

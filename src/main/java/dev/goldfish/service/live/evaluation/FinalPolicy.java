package dev.goldfish.service.live.evaluation;

import dev.goldfish.core.learning.jsj.OnlineJsj;
import dev.goldfish.core.learning.jsj.OnlineJsj.ResultCandidates;
import dev.goldfish.core.policy.Policy;
import java.util.List;

/**
 * The policy that a stopped session returns, and its value.
 *
 * @param retainsExploration whether it is the behavior policy, because no policy without exploration was supported
 */
public record FinalPolicy(Policy policy, boolean retainsExploration, OffPolicyEstimate estimate) {
    /**
     * Selects the first candidate that the recent steps show to be at least as good as the behavior policy.
     *
     * @param missingReward the reward of a step whose outcome times out; NaN if the session has no delayed outcomes
     */
    public static FinalPolicy select(
            OnlineJsj learner, RecentSteps recentSteps, boolean episodic, double missingReward) {
        List<LoggedTrajectory> trajectories = recentSteps.toTrajectories();
        ActionCoverage coverage = new ActionCoverage(learner.getBehaviorPolicy().getMemory(), trajectories);
        OffPolicyEvaluator evaluator = episodic
                ? new EpisodeReturnEvaluator(trajectories, coverage)
                : new AverageRewardEvaluator(trajectories, coverage, missingReward);
        ResultCandidates candidates = learner.computeResultCandidates(coverage::getMaxProbability);
        for (Policy candidate : List.of(candidates.prunedPolicy(), candidates.targetPolicy())) {
            if (evaluator.supportsReplacement(candidates.behaviorPolicy(), candidate)) {
                return new FinalPolicy(candidate, false, evaluator.estimateValue(candidate));
            }
        }
        return new FinalPolicy(candidates.behaviorPolicy(), true, evaluator.estimateValue(candidates.behaviorPolicy()));
    }
}

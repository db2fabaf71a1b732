package dev.goldfish.core.training;

import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.rollout.PolicySearch;
import dev.goldfish.core.solving.Baselines;
import org.jspecify.annotations.Nullable;

/** The final policy of a training run and its evaluation, in the model's objective sense (reward or cost). */
public record TrainingResult(
        String summary,
        StopReason stopReason,
        PolicyValue value,
        Policy policy,
        Baselines baselines,
        @Nullable Double improvementGap,
        @Nullable RestartStatistics restarts) {

    static TrainingResult of(TrainingContext context, Algorithm algorithm, PolicySearch search, StopReason stopReason) {
        Policy policy = search.getPolicy();
        ResultEvaluator evaluator = new ResultEvaluator(context);
        ResultEvaluator.PolicyMetrics metrics = evaluator.evaluatePolicy(policy);
        Baselines baselines = evaluator.computeBaselines(context.criterion());
        SummaryFormatter formatter = new SummaryFormatter(context, algorithm, metrics.value(), baselines);
        OptimalityCriterion unsupportedCriterion = algorithm.findUnsupportedCriterion(context);
        String summary = unsupportedCriterion == null
                ? formatter.formatSummary()
                : formatter.formatSummaryWithModelObjective(
                        unsupportedCriterion.objective(), evaluator.computeBaselines(unsupportedCriterion));
        return new TrainingResult(
                summary,
                stopReason,
                metrics.value(),
                policy,
                baselines,
                metrics.improvementGap(),
                RestartStatistics.of(
                        search.getRestartValues(), context.problem().getObjectiveSense()));
    }
}

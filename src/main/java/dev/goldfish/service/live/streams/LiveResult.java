package dev.goldfish.service.live.streams;

import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.evaluation.PolicyValue.EvaluationMethod;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.service.live.evaluation.FinalPolicy;
import dev.goldfish.service.live.evaluation.OffPolicyEstimate;
import dev.goldfish.service.live.evaluation.OffPolicyEstimate.SupportedEstimate;
import dev.goldfish.service.live.evaluation.OffPolicyEstimate.UnsupportedEstimate;
import dev.goldfish.service.sessions.PolicySnapshot;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The final policy of a live session, its value, and a summary that also states what the clients received. */
public record LiveResult(PolicySnapshot snapshot, PolicyValue value, String summary) {
    static LiveResult of(
            LiveConfig config, PolicySnapshot snapshot, FinalPolicy finalPolicy, LiveStatistics statistics) {
        String summary = formatEstimate(config, finalPolicy.estimate())
                + (finalPolicy.retainsExploration()
                        ? " The policy retains its exploration, because the steps do not show that it is as good without."
                        : "")
                + formatObservedMean(config, statistics)
                + " To continue learning, create a session with initialPolicy.sessionId set to the id of this session.";
        return new LiveResult(snapshot, toPolicyValue(config, finalPolicy.estimate()), summary);
    }

    private static PolicyValue toPolicyValue(LiveConfig config, OffPolicyEstimate estimate) {
        ObjectiveSense sense = config.objectiveSense();
        return switch (estimate) {
            case SupportedEstimate supported ->
                new PolicyValue(
                        sense.applySign(supported.averageReward()),
                        null,
                        config.episodic() ? sense.applySign(supported.value()) : null,
                        EvaluationMethod.ESTIMATED,
                        supported.standardError(),
                        toInterval(sense, supported),
                        config.episodic() ? supported.truncatedEpisodeCount() : null,
                        String.format(
                                Locale.ROOT,
                                "Importance-weighted mean of the last %,d %ss, with an effective sample size of %,.0f.",
                                supported.sampleCount(),
                                getUnit(config),
                                supported.effectiveSampleSize()));
            case UnsupportedEstimate(String reason, int truncatedEpisodeCount) ->
                new PolicyValue(
                        null,
                        null,
                        null,
                        EvaluationMethod.ESTIMATED,
                        null,
                        null,
                        config.episodic() ? truncatedEpisodeCount : null,
                        "%s is null: %s.".formatted(config.episodic() ? "totalReturn" : "averageReward", reason));
        };
    }

    private static List<Double> toInterval(ObjectiveSense sense, SupportedEstimate estimate) {
        return Stream.of(estimate.interval().low(), estimate.interval().high())
                .map(sense::applySign)
                .sorted()
                .toList();
    }

    private static String formatEstimate(LiveConfig config, OffPolicyEstimate estimate) {
        ObjectiveSense sense = config.objectiveSense();
        return switch (estimate) {
            case SupportedEstimate supported -> {
                List<Double> interval = toInterval(sense, supported);
                yield String.format(
                        Locale.ROOT,
                        "The returned policy's estimated mean %s per %s is %.4g (95%% interval: %.4g to %.4g)%s.",
                        sense,
                        getUnit(config),
                        sense.applySign(supported.value()),
                        interval.getFirst(),
                        interval.getLast(),
                        supported.truncatedEpisodeCount() == 0
                                ? ""
                                : String.format(
                                        Locale.ROOT,
                                        "; %,d of the %,d episodes were truncated",
                                        supported.truncatedEpisodeCount(),
                                        supported.sampleCount()));
            }
            case UnsupportedEstimate unsupported ->
                "The returned policy's value cannot be estimated: %s. Steps sampled from the current policy support an estimate."
                        .formatted(unsupported.reason());
        };
    }

    private static String formatObservedMean(LiveConfig config, LiveStatistics statistics) {
        Double mean = statistics.toProgress(null).estimate();
        return mean == null
                ? ""
                : String.format(
                        Locale.ROOT,
                        " Under the policies that they executed, the clients reported a mean of %.4g over the last %,d %ss.",
                        mean,
                        statistics.getSampleCount(),
                        getUnit(config));
    }

    private static String getUnit(LiveConfig config) {
        return config.episodic() ? "episode" : "step";
    }
}

package dev.goldfish.service.sessions;

import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.core.training.RestartStatistics;
import dev.goldfish.core.training.StopReason;
import dev.goldfish.core.training.TrainingResult;
import dev.goldfish.service.evaluations.BaselinesResponse;
import dev.goldfish.service.platform.BuildVersion;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The policy of a finished session and its evaluation. */
@Schema(name = "Result")
public record SessionResult(
        String summary,
        StopReason stopReason,
        PolicyValue value,

        @Schema(description = "Included only if it is small; /policy returns a policy of any size.") @Nullable
        PolicyDocument policy,

        @Nullable BaselinesResponse baselines,

        @Schema(
                description =
                        "The directional derivative of the value toward the greedy policy. At 0, no small change improves the value.")
        @Nullable
        Double improvementGap,

        @Schema(description = "Statistics of the restarts' values, if there was more than one restart.") @Nullable
        RestartStatistics restarts,

        boolean observeStart,

        @Schema(description = "The Goldfish version. The request is bit-for-bit reproducible within this version.")
        String version) {

    public static SessionResult of(TrainingResult result, PolicySnapshot snapshot) {
        return new SessionResult(
                result.summary(),
                result.stopReason(),
                result.value(),
                BaselinesResponse.isInlineable(snapshot.policy()) ? snapshot.toDocument() : null,
                BaselinesResponse.of(result.baselines()),
                result.improvementGap(),
                result.restarts(),
                result.policy().getMemory().spaces().isStartObserved(),
                BuildVersion.VERSION);
    }

    /** A live session has no model, so its result has no baselines and no improvement gap. */
    public static SessionResult ofLive(String summary, PolicyValue value, PolicySnapshot snapshot) {
        PolicyDocument policy = BaselinesResponse.isInlineable(snapshot.policy()) ? snapshot.toDocument() : null;
        boolean observeStart = snapshot.policy().getMemory().spaces().isStartObserved();
        return new SessionResult(
                summary, StopReason.STOPPED, value, policy, null, null, null, observeStart, BuildVersion.VERSION);
    }

    public ResultSummary toResultSummary() {
        return new ResultSummary(summary, stopReason, value);
    }
}

package dev.goldfish.service.experiments;

import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.training.StopReason;
import dev.goldfish.service.experiments.Experiment.ExperimentCell;
import dev.goldfish.service.experiments.Experiment.ExperimentDesign;
import dev.goldfish.service.experiments.Experiment.ExperimentRun;
import dev.goldfish.service.sessions.ResultSummary;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionStatus;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The API representation of an experiment. List items omit {@code request} and {@code cells}. */
@Schema(name = "Experiment")
record ExperimentResponse(
        String id,
        @Nullable String name,
        SessionStatus status,
        Instant createdAt,

        @Schema(description = "The objective that every run's value refers to.")
        Objective objective,

        @Schema(description = "The number of sessions with each status.")
        Map<SessionStatus, Long> sessions,

        @Schema(description = "The request, excluding the session's inline model and initial policy.") @Nullable
        ExperimentRequest request,

        @Nullable List<ExperimentCellResponse> cells) {

    @Schema(name = "ExperimentCell")
    record ExperimentCellResponse(
            @Schema(
                    description = "The cell's value of each grid setting.",
                    implementation = Object.class,
                    types = "object")
            JsonNode settings,

            @Schema(description = "The settings omitted because the cell's algorithm or problem does not use them.")
            List<String> leftOut,

            ObjectiveSense values,
            @Nullable CellStatistics statistics,
            List<ExperimentRunResponse> runs) {

        static ExperimentCellResponse of(ExperimentCell cell, Map<String, Session> sessionsById, Objective objective) {
            List<ExperimentRunResponse> runs = cell.runs().stream()
                    .map(run -> ExperimentRunResponse.of(run, sessionsById.get(run.sessionId()), objective))
                    .toList();
            Map<String, Double> valuesBySessionId = new LinkedHashMap<>();
            for (ExperimentRunResponse run : runs) {
                // A stopped run did not use its full budget, so its value would bias the statistics.
                if (run.value != null && run.stopReason != StopReason.STOPPED) {
                    valuesBySessionId.put(run.sessionId, run.value);
                }
            }
            return new ExperimentCellResponse(
                    cell.settings(),
                    cell.leftOut(),
                    cell.values(),
                    CellStatistics.of(valuesBySessionId, cell.values()),
                    runs);
        }
    }

    @Schema(name = "ExperimentRun")
    record ExperimentRunResponse(
            long seed,
            String sessionId,

            @Schema(description = "The status of the session, or deleted if it no longer exists.")
            String status,

            long steps,
            @Nullable Double value,
            PolicyValue.@Nullable EvaluationMethod method,

            @Schema(description = "The standard error of value, if that is estimated.") @Nullable
            Double standardError,

            @Nullable StopReason stopReason,

            @Schema(description = "The reason why the run failed or finished without a value.") @Nullable
            String error) {

        static ExperimentRunResponse of(ExperimentRun run, @Nullable Session session, Objective objective) {
            if (session == null) {
                return new ExperimentRunResponse(
                        run.seed(), run.sessionId(), "deleted", 0, null, null, null, null, null);
            }
            String status = session.getStatus().toString();
            long stepCount = session.getProgress().steps();
            ResultSummary result = session.getResultSummary();
            if (result == null) {
                return new ExperimentRunResponse(
                        run.seed(),
                        session.getId(),
                        status,
                        stepCount,
                        null,
                        null,
                        null,
                        null,
                        session.getErrorMessage());
            }
            PolicyValue policyValue = result.value();
            Double value = policyValue.selectValue(objective);
            // If the model also defines a return, standardError refers to that return and not to the average reward.
            boolean standardErrorApplies = objective != Objective.AVERAGE
                    || (policyValue.discountedReturn() == null && policyValue.totalReturn() == null);
            return new ExperimentRunResponse(
                    run.seed(),
                    session.getId(),
                    status,
                    stepCount,
                    value,
                    policyValue.method(),
                    standardErrorApplies ? policyValue.standardError() : null,
                    result.stopReason(),
                    value == null ? policyValue.note() : null);
        }
    }

    static ExperimentResponse ofSummary(Experiment experiment, Map<SessionStatus, Long> nonZeroCounts) {
        return of(experiment, nonZeroCounts, null, null);
    }

    static ExperimentResponse ofDetails(Experiment experiment, ExperimentDesign design, List<Session> sessions) {
        Map<String, Session> sessionsById =
                sessions.stream().collect(Collectors.toMap(Session::getId, Function.identity()));
        List<ExperimentCellResponse> cells = design.cells().stream()
                .map(cell -> ExperimentCellResponse.of(cell, sessionsById, experiment.objective()))
                .toList();
        return of(
                experiment,
                sessions.stream().collect(Collectors.groupingBy(Session::getStatus, Collectors.counting())),
                design.request(),
                cells);
    }

    private static ExperimentResponse of(
            Experiment experiment,
            Map<SessionStatus, Long> nonZeroCounts,
            @Nullable ExperimentRequest request,
            @Nullable List<ExperimentCellResponse> cells) {
        Map<SessionStatus, Long> countsByStatus = new EnumMap<>(SessionStatus.class);
        for (SessionStatus status : SessionStatus.values()) {
            countsByStatus.put(status, nonZeroCounts.getOrDefault(status, 0L));
        }
        return new ExperimentResponse(
                experiment.id(),
                experiment.name(),
                aggregateStatuses(nonZeroCounts.keySet()),
                experiment.createdAt(),
                experiment.objective(),
                countsByStatus,
                request,
                cells);
    }

    private static SessionStatus aggregateStatuses(Set<SessionStatus> statuses) {
        if (statuses.contains(SessionStatus.QUEUED)) {
            return statuses.size() == 1 ? SessionStatus.QUEUED : SessionStatus.RUNNING;
        }
        return Stream.of(SessionStatus.RUNNING, SessionStatus.PAUSED, SessionStatus.FAILED)
                .filter(statuses::contains)
                .findFirst()
                .orElse(SessionStatus.FINISHED);
    }
}

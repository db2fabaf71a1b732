package dev.goldfish.service.platform.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.TestService;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Generated clients derive class and method names from these names, so renaming Java code must not change them. */
class ReleasedApiNamesTest {
    private static final String SCHEMA_NAMES = """
            Action ActionRequest Baseline Baselines BaselinesRequest BatchReply BatchRequest BuiltInProblem Choice
            ControllerRules Curve Deleted Evaluation EvaluationRequest Experiment ExperimentCell ExperimentRequest
            ExperimentRun LiveSettings MemorySize Model NodeRule OutcomesReply PageBuiltInProblem PageExperiment
            PageModel PageSession Point PolicyDocument ProblemDetails Progress QCell QRow QValues Result Session
            SessionRequest SimulatedStep Simulation SimulationRequest Spread Statistics StepOutcome StepReply
            StepRequest Value WindowRule WindowRules""";

    private static final String OPERATION_IDS = """
            POST /baselines findBaselines
            POST /evaluations evaluate
            GET /experiments listExperiments
            POST /experiments createExperiment
            DELETE /experiments/{id} deleteExperiment
            GET /experiments/{id} getExperiment
            POST /experiments/{id}/stop stopExperiment
            GET /models listModels
            POST /models createModel
            DELETE /models/{id} deleteModel
            GET /models/{id} getModel
            GET /models/{id}/export exportModel
            GET /problems listProblems
            GET /problems/{name} getProblem
            GET /problems/{name}/export exportProblem
            DELETE /sessions deleteOldSessions
            GET /sessions listSessions
            POST /sessions createSession
            DELETE /sessions/{id} deleteSession
            GET /sessions/{id} getSession
            POST /sessions/{id}/actions drawAction
            POST /sessions/{id}/batches sendBatch
            GET /sessions/{id}/events streamEvents
            POST /sessions/{id}/outcomes reportOutcomes
            POST /sessions/{id}/pause pauseSession
            GET /sessions/{id}/policy getPolicy
            GET /sessions/{id}/progress getProgress
            GET /sessions/{id}/q-values getQValues
            POST /sessions/{id}/resume resumeSession
            POST /sessions/{id}/steps takeStep
            POST /sessions/{id}/stop stopSession
            DELETE /sessions/{id}/streams/{stream} closeStream
            POST /simulations simulate
            """;

    private final List<ApiRoute> routes =
            ApiRoute.fetchAll(TestService.getSharedInstance().getClient());

    @Test
    void documentContainsReleasedSchemaNames() {
        assertThat(routes.getFirst().document().at("/components/schemas").propertyNames())
                .contains(SCHEMA_NAMES.split("\\s+"));
    }

    @Test
    void routesHaveReleasedOperationIds() {
        assertThat(routes)
                .map(route -> route + " " + route.operation().get("operationId").asString())
                .containsAll(OPERATION_IDS.lines().toList());
    }
}

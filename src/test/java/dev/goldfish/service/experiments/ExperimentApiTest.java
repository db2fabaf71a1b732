package dev.goldfish.service.experiments;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.sessions.SessionClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ExperimentApiTest {
    private static final String GRID_WORLD_REQUEST = "{\"problem\": \"grid-world\", \"steps\": 5000}";
    private static final String COST_MODEL = """
            {"states": 1, "actions": ["cheap", "expensive"], "observations": 1,
             "transitions": [{"to": "0", "probability": 1}], "emissions": [{"observation": "0", "probability": 1}],
             "costs": [{"action": "cheap", "cost": 1}, {"action": "expensive", "cost": 2}]}""";

    private final ApiClient api = TestService.getSharedInstance().getClient();
    private final SessionClient sessionClient = new SessionClient(api);

    private TestResponse runExperiment(String sessionJson, String additionalFields) {
        TestResponse response = api.post("/experiments?wait=150", createRequest(sessionJson, additionalFields))
                .expectStatus(201);
        assertThat(response.getJsonAt("/status").asString()).as("%s", response).isEqualTo("finished");
        return response;
    }

    private static String createRequest(String sessionJson, String additionalFields) {
        return "{\"session\": %s, %s}".formatted(sessionJson, additionalFields);
    }

    private static List<String> extractValues(JsonNode array, String pointer) {
        return array.valueStream()
                .map(item -> item.at(pointer).toString().replace("\"", ""))
                .toList();
    }

    private TestResponse getRunSession(TestResponse experiment, int cellIndex, int runIndex) {
        return api.get("/sessions/"
                + experiment
                        .getJsonAt("/cells/%d/runs/%d/sessionId".formatted(cellIndex, runIndex))
                        .asString());
    }

    @Test
    void everyCellRunsEverySeedAndMatchesStandaloneSession() {
        TestResponse experiment = runExperiment(GRID_WORLD_REQUEST, """
                "seeds": [7, 3, 5], "grid": {"algorithm": ["williams-singh", "jsj-1995"], "parameters.learningRate": [0.001, 0.01]}""");
        assertThat(extractValues(experiment.getJsonAt("/cells"), "/settings/parameters.learningRate"))
                .containsExactly("0.001", "0.01", "0.001", "0.01");
        assertThat(experiment.getJsonAt("/sessions/finished").asInt()).isEqualTo(12);
        JsonNode cell = experiment.getJsonAt("/cells/3");
        assertThat(extractValues(cell.get("runs"), "/seed")).containsExactly("7", "3", "5");

        TestResponse standaloneSession = sessionClient.runSession("""
                {"problem": "grid-world", "steps": 5000, "algorithm": "jsj-1995", "parameters": {"learningRate": 0.01}, "seed": 3}""");
        assertThat(cell.at("/runs/1/value")).isEqualTo(standaloneSession.getJsonAt("/result/value/averageReward"));
        assertThat(cell.get("runs")
                        .valueStream()
                        .map(run -> run.get("value").asDouble())
                        .sorted())
                .doesNotHaveDuplicates()
                .endsWith(
                        cell.at("/statistics/median").asDouble(),
                        cell.at("/statistics/best").asDouble());
    }

    @Test
    void consecutiveSeedsStartAtSessionSeedOrOne() {
        assertThat(extractValues(
                        runExperiment(GRID_WORLD_REQUEST, "\"name\": \"a\"").getJsonAt("/cells/0/runs"), "/seed"))
                .containsExactly("1", "2", "3", "4", "5");
        TestResponse seededExperiment =
                runExperiment("{\"problem\": \"two-state\", \"steps\": 100, \"seed\": 40}", "\"seeds\": 2");
        assertThat(extractValues(seededExperiment.getJsonAt("/cells/0/runs"), "/seed"))
                .containsExactly("40", "41");
    }

    @Test
    void bestValueIsMinimumForCostModel() {
        TestResponse experiment = runExperiment(
                "{\"model\": %s, \"algorithm\": \"williams-singh\", \"steps\": 200}".formatted(COST_MODEL),
                "\"seeds\": 3");
        assertThat(experiment.getJsonAt("/cells/0/values").asString()).isEqualTo("cost");
        assertThat(experiment.getJsonAt("/cells/0/statistics/best").asDouble())
                .isGreaterThan(1)
                .isLessThan(experiment.getJsonAt("/cells/0/statistics/median").asDouble());
    }

    @Test
    void usesAverageObjectiveIfAnyCellRequiresIt() {
        String tigerRequest = "{\"problem\": \"tiger\", \"steps\": 2000}";
        assertThat(runExperiment(tigerRequest, "\"seeds\": 1")
                        .getJsonAt("/objective")
                        .asString())
                .isEqualTo("discounted");
        TestResponse mixedExperiment =
                runExperiment(tigerRequest, "\"seeds\": 1, \"grid\": {\"algorithm\": [\"jsj\", \"jsj-1995\"]}");
        assertThat(mixedExperiment.getJsonAt("/objective").asString()).isEqualTo("average");
        assertThat(getRunSession(mixedExperiment, 0, 0)
                        .getJsonAt("/request/objective")
                        .asString())
                .isEqualTo("average");
    }

    @Test
    void omitsAndListsSettingsUnusedByCell() {
        TestResponse experiment = runExperiment("""
                {"problem": "grid-world", "steps": 2000, "parameters": {"evaluationSteps": 500}}""", """
                "seeds": 1, "grid": {"algorithm": ["jsj-1995", "jsj-1995-batch"], "memory.window": [null, 2]}""");
        assertThat(extractValues(experiment.getJsonAt("/cells"), "/leftOut"))
                .containsExactly("[parameters.evaluationSteps]", "[parameters.evaluationSteps]", "[]", "[]");
        assertThat(getRunSession(experiment, 2, 0).getJsonAt("/request").has("memory"))
                .isFalse();
        JsonNode lastCellRequest = getRunSession(experiment, 3, 0).getJsonAt("/request");
        assertThat(List.of(
                        lastCellRequest.at("/memory/window").asInt(),
                        lastCellRequest.at("/parameters/evaluationSteps").asInt()))
                .containsExactly(2, 500);
    }

    @Test
    void exactAlgorithmOmitsStepBudget() {
        TestResponse experiment =
                runExperiment(GRID_WORLD_REQUEST, "\"seeds\": 1, \"grid\": {\"algorithm\": [\"jsj\", \"exact\"]}");
        assertThat(extractValues(experiment.getJsonAt("/cells"), "/leftOut")).containsExactly("[]", "[steps]");
        api.post("/experiments", createRequest(GRID_WORLD_REQUEST, "\"grid\": {\"algorithm\": [\"exact\"]}"))
                .expectProblemDetail(400, "No cell uses steps");
    }

    @Test
    void cellsStartFromCopyOfSourceSessionPolicy() {
        TestResponse sourceSession = sessionClient.runSession(GRID_WORLD_REQUEST);
        TestResponse experiment = runExperiment(
                "{\"problem\": \"grid-world\", \"initialPolicy\": {\"sessionId\": \"%s\"}}"
                        .formatted(sourceSession.getId()),
                "\"seeds\": 1, \"grid\": {\"steps\": [100, 200]}");
        assertThat(getRunSession(experiment, 1, 0).getJsonAt("/request/initialPolicy/probabilities"))
                .isEqualTo(sourceSession.getJsonAt("/result/policy/probabilities"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "seeds": 0                                          | 400 | seeds must be a count of at least 1
            "seeds": [1, 1]                                     | 400 | twice
            "seeds": [1, null]                                  | 400 | seeds[1]
            "seeds": 1.5                                        | 400 | seeds must be a 64-bit integer
            "seeds": 1001                                       | 413 | goldfish.limits.experiment-sessions
            "seeds": 501, "grid": {"steps": [1, 2]}             | 413 | 1,002 sessions
            "grid": {"steps": []}                               | 400 | grid.steps must be an array
            "grid": {"seed": [1]}                               | 400 | set seeds instead
            "grid": {"objective": ["average"]}                  | 400 | the same objective
            "grid": {"algoritm": ["jsj"]}                       | 400 | algoritm is not a known field
            "grid": {"algoritm.x": [null]}                      | 400 | algoritm is not a known field
            "grid": {"steps": [100, "many"]}                    | 400 | In the cell {"steps":"many"}: steps must be a 64-bit integer
            "grid": {"steps": [100, 0]}                         | 400 | In the cell {"steps":0}: steps must be at least 1
            "grid": {"memory.nodes": [1, 100000]}               | 413 | goldfish.limits.policy-cells
            "grid": {"parameters.learningRat": [0.1]}           | 400 | No cell uses parameters.learningRat
            "grid": {"problemParameters.servers": [2]}          | 400 | No cell uses problemParameters.servers
            "grid": {"problem": [null], "live": [{"observations": ["a"], "actions": ["b", "c"]}]} | 400 | requires a problem or a model
            """)
    void rejectedRequestStoresNothing(String additionalFields, int expectedStatus, String expectedMessage) {
        List<JsonNode> expectedCounts = getExperimentAndSessionCounts();
        api.post("/experiments", createRequest(GRID_WORLD_REQUEST, additionalFields))
                .expectProblemDetail(expectedStatus, expectedMessage);
        assertThat(getExperimentAndSessionCounts()).isEqualTo(expectedCounts);
    }

    private List<JsonNode> getExperimentAndSessionCounts() {
        return List.of(
                api.get("/experiments").getJsonAt("/total"),
                api.get("/sessions").getJsonAt("/total"));
    }

    @Test
    void idempotencyKeyCreatesSingleListedExperiment() {
        ApiClient idempotentApi = api.withHeader("Idempotency-Key", "one experiment");
        String request = createRequest(GRID_WORLD_REQUEST, "\"name\": \"once\", \"seeds\": 2");
        String id =
                idempotentApi.post("/experiments", request).expectStatus(201).getId();
        assertThat(idempotentApi.post("/experiments?wait=150", request).getId()).isEqualTo(id);
        idempotentApi
                .post("/experiments", createRequest(GRID_WORLD_REQUEST, "\"seeds\": 3"))
                .expectProblemDetail(422);

        JsonNode latestItem = api.get("/experiments?limit=1").getJsonAt("/items/0");
        assertThat(List.of("/id", "/name", "/status", "/sessions/finished", "/cells"))
                .map(pointer -> latestItem.at(pointer).asString(""))
                .containsExactly(id, "once", "finished", "2", "");
    }

    @Test
    void csvHasOneRowPerRunOrCellAndEscapesFormulas() {
        TestResponse experiment = runExperiment(
                GRID_WORLD_REQUEST, "\"seeds\": 2, \"grid\": {\"name\": [\"=1+1\", \"b\"], \"discount\": [1]}");
        TestResponse csvResponse =
                api.get(experiment.getHeader("Location") + "?format=csv").expectStatus(200);
        assertThat(csvResponse.getHeader("Content-Type")).startsWith("text/csv");
        List<String> lines = csvResponse.getBody().lines().toList();
        assertThat(lines).hasSize(5);
        assertThat(lines.get(0))
                .contains("\"cell\",\"name\",\"discount\",\"leftOut\",\"objective\",\"values\",\"seed\"");
        assertThat(lines.get(2))
                .startsWith("0,\"'=1+1\",1,\"\",\"average\",\"reward\",2,")
                .contains("," + experiment.getJsonAt("/cells/0/runs/1/value") + ",");
        assertThat(api.get(experiment.getHeader("Location") + "?format=cells-csv")
                        .getBody()
                        .lines())
                .hasSize(3)
                .last()
                .asString()
                .contains("\"reward\",2," + experiment.getJsonAt("/cells/1/statistics/median") + ",");
    }

    @Test
    void stoppedRunsAreEvaluatedButExcludedFromStatistics() {
        String path = api.post(
                        "/experiments",
                        createRequest(
                                SessionClient.LONG_RUNNING_REQUEST,
                                "\"seeds\": 3, \"grid\": {\"steps\": [1000, 1e14]}"))
                .getHeader("Location");
        SessionClient.waitUntil(
                () -> api.get(path).getJsonAt("/sessions/finished").asInt() == 3);
        assertThat(api.get(path + "?wait=0.01").getJsonAt("/status").asString()).isEqualTo("running");

        api.post(path + "/stop").expectStatus(200);
        TestResponse stoppedExperiment = sessionClient.awaitFinished(path);
        assertThat(stoppedExperiment.getJsonAt("/cells/0/statistics/count").asInt())
                .isEqualTo(3);
        assertThat(extractValues(stoppedExperiment.getJsonAt("/cells/1/runs"), "/stopReason"))
                .containsOnly("stopped");
        assertThat(stoppedExperiment.getJsonAt("/cells/1/runs/2/value").isNumber())
                .isTrue();
        assertThat(stoppedExperiment.getJsonAt("/cells/1").has("statistics")).isFalse();
        api.post(path + "/stop").expectProblemDetail(409, "has ended");
    }

    @Test
    void runOfDeletedSessionHasStatusDeleted() {
        TestResponse experiment = runExperiment(GRID_WORLD_REQUEST, "\"seeds\": 2");
        api.delete("/sessions/" + getRunSession(experiment, 0, 0).getId()).expectStatus(204);
        JsonNode cell = api.get(experiment.getHeader("Location")).getJsonAt("/cells/0");
        assertThat(extractValues(cell.get("runs"), "/status")).containsExactly("deleted", "finished");
        assertThat(cell.at("/statistics/count").asInt()).isEqualTo(1);
    }

    @Test
    void deletionCascadesToRunningSessions() {
        TestResponse experiment = api.post(
                        "/experiments", createRequest(SessionClient.LONG_RUNNING_REQUEST, "\"seeds\": 3"))
                .expectStatus(201);
        String path = experiment.getHeader("Location");
        sessionClient.awaitStatus(path, "running");
        api.delete(path).expectStatus(204);
        assertThat(api.get("/sessions?experimentId=" + experiment.getId())
                        .getJsonAt("/total")
                        .asInt())
                .isZero();
        List.of(api.get(path), api.delete(path), api.post(path + "/stop"))
                .forEach(response -> response.expectProblemDetail(404));
    }
}

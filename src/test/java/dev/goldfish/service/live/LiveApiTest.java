package dev.goldfish.service.live;

import static dev.goldfish.service.live.LiveSessionClient.SPACES_JSON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.sessions.SessionClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class LiveApiTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();

    @Test
    void acceptsRetryOfLastCallAndRejectsSequenceConflicts() {
        LiveSessionClient client = LiveSessionClient.createSession(api);
        client.sendStep("a", 0).expectStatus(200);
        TestResponse originalResponse = client.sendStep("a", 1).expectStatus(200);
        assertThat(originalResponse.getJsonAt("/probability").asDouble()).isEqualTo(0.5);
        assertThat(client.sendStep("a", 1).getBody()).isEqualTo(originalResponse.getBody());
        TestResponse differentBodyResponse =
                client.post("steps", "{'stream': 'a', 'sequence': 1, 'observation': 'red', 'reward': 1}");
        for (TestResponse conflictResponse : List.of(
                client.sendStep("a", 0), client.sendStep("a", 3), differentBodyResponse, client.sendBatch("a", 1, 1))) {
            assertThat(conflictResponse
                            .expectProblemDetail(409, "expected sequence 2")
                            .getJsonAt("/expectedSequence")
                            .asInt())
                    .isEqualTo(2);
        }
        assertThat(client.getStepCount()).isEqualTo(2);
    }

    @Test
    void learnsFromBatchesAndReportsValueOnStop() {
        LiveSessionClient client = LiveSessionClient.createSession(api);
        TestResponse batchResponse = client.sendBatch("log", 0, 5000).expectStatus(200);
        assertThat(batchResponse.getJsonAt("/accepted").asInt()).isEqualTo(10_000);
        assertThat(batchResponse.getJsonAt("/policy/probabilities/green/go").asDouble())
                .isBetween(0.95, 0.99);
        assertThat(client.get("/policy").getJsonAt("/probabilities"))
                .isEqualTo(batchResponse.getJsonAt("/policy/probabilities"));
        assertThat(client.get("").getJsonAt("/progress/standardError").isNumber())
                .isTrue();
        assertThat(client.get("/progress").getJsonAt("/points/0/estimate").asDouble())
                .isEqualTo(0.5);
        assertThat(api.get("/actuator/prometheus").getBody())
                .contains("goldfish_live_calls_seconds_bucket{call=\"batches\"");

        TestResponse stopResponse = api.post(client.path() + "/stop").expectStatus(200);
        assertThat(stopResponse.getJsonAt("/result/value/averageReward").asDouble())
                .isOne();
        assertThat(stopResponse.getJsonAt("/result/value/interval/0").asDouble())
                .isBetween(0.99, 1.0);
        assertThat(stopResponse.getJsonAt("/result/value/interval/1").asDouble())
                .isOne();
        assertThat(stopResponse.getJsonAt("/progress/estimate").asDouble()).isEqualTo(0.5);
        assertThat(stopResponse.getJsonAt("/result/summary").asString())
                .contains("returned policy's estimated mean reward per step is 1.000", "reported a mean of 0.5000");
        assertThat(stopResponse.getJsonAt("/result/value/method").asString()).isEqualTo("estimated");
        assertThat(client.get("/policy").getJsonAt("/probabilities/green/go").asDouble())
                .isOne();
        assertThat(client.get("/progress").getJsonAt("/points/0/steps").asInt()).isEqualTo(10_000);
        assertThat(client.post("actions", "{'observation': 'green'}")
                        .getJsonAt("/action")
                        .asString())
                .isEqualTo("go");
        client.sendStep("a", 0).expectProblemDetail(409, "finished");

        api.delete(client.path()).expectStatus(204);
        client.sendStep("a", 0).expectProblemDetail(404);
    }

    @Test
    void minimizesCostsAndPreservesTheirSign() {
        LiveSessionClient client =
                LiveSessionClient.createSession(api, "{'live': {" + SPACES_JSON + ", 'values': 'cost'}}");
        assertThat(client.sendBatch("log", 0, 5000)
                        .getJsonAt("/policy/probabilities/green/stop")
                        .asDouble())
                .isGreaterThan(0.95);
        assertThat(client.get("").getJsonAt("/progress/estimate").asDouble()).isEqualTo(0.5);
    }

    @Test
    void pauseSuspendsPolicyUpdates() {
        LiveSessionClient client = LiveSessionClient.createSession(api);
        api.post(client.path() + "/pause").expectStatus(200);
        assertThat(client.sendBatch("log", 0, 500).getJsonAt("/policy/version").asInt())
                .isZero();
        client.sendStep("a", 0).getJsonAt("/action");
        api.post(client.path() + "/resume").expectStatus(200);
        assertThat(client.sendBatch("log", 1, 500).getJsonAt("/policy/version").asInt())
                .isPositive();
    }

    @Test
    void terminalStepResponseHasNoAction() {
        LiveSessionClient client =
                LiveSessionClient.createSession(api, "{'live': {" + SPACES_JSON + ", 'episodic': true}}");
        client.sendStep("a", 0).expectStatus(200);
        client.sendStep("a", 1).expectStatus(200);
        TestResponse terminalResponse =
                client.post("steps", "{'stream': 'a', 'sequence': 2, 'reward': 2, 'episodeEnd': true}");
        assertThat(terminalResponse.expectStatus(200).getJson().has("action")).isFalse();
        TestResponse stopResponse = api.post(client.path() + "/stop");
        assertThat(stopResponse.getJsonAt("/request/objective").asString()).isEqualTo("total");
        assertThat(stopResponse.getJsonAt("/progress/estimate").asDouble()).isEqualTo(3);
        JsonNode value = client.get("").getJsonAt("/result/value");
        assertThat(value.get("totalReturn").isNull())
                .as("one episode supports no estimate")
                .isTrue();
        assertThat(value.get("averageReward").isNull()).isTrue();
        assertThat(value.get("note").asString()).startsWith("totalReturn is null: too few");
    }

    @Test
    void acceptsSingleAndListedOutcomesAndTimesOutMissingOutcomes() {
        LiveSessionClient client = LiveSessionClient.createSession(
                api, "{'live': {" + SPACES_JSON + ", 'outcomeSeconds': 600, 'missingReward': 0}}");
        client.sendStep("a", 0).expectStatus(200);
        client.sendStep("a", 1).expectStatus(200);
        String firstOutcome = "{'stream': 'a', 'sequence': 0, 'reward': 1}";
        client.post("outcomes", "[" + firstOutcome + ", {'stream': 'a', 'sequence': 2, 'reward': 1}]")
                .expectProblemDetail(422, "sequence 2");
        assertThat(client.post("outcomes", firstOutcome).getJsonAt("/accepted").asInt())
                .isOne();
        assertThat(client.post("outcomes", "[" + firstOutcome + ", " + firstOutcome.replace("0", "1") + "]")
                        .getJsonAt("/accepted")
                        .asInt())
                .isOne();

        LiveSessionClient shortTimeoutClient = LiveSessionClient.createSession(
                api, "{'live': {" + SPACES_JSON + ", 'outcomeSeconds': 0.01, 'missingReward': -7}}");
        shortTimeoutClient.sendStep("a", 0).expectStatus(200);
        SessionClient.waitUntil(() ->
                shortTimeoutClient.get("").getJson().at("/progress/estimate").asDouble(0) == -7);
    }

    @Test
    void samplesOnlyFromAvailableActions() {
        TestResponse response = LiveSessionClient.createSession(api)
                .post("steps", "{'stream': 'a', 'sequence': 0, 'observation': 'red', 'available': ['go']}");
        assertThat(response.getJsonAt("/action").asString()).isEqualTo("go");
        assertThat(response.getJsonAt("/probability").asDouble()).isOne();
    }

    @Test
    void extremeRewardsProduceFiniteStatistics() {
        LiveSessionClient client = LiveSessionClient.createSession(api);
        client.sendStep("a", 0);
        for (int sequence = 1; sequence < 70; sequence++) {
            client.post(
                            "steps",
                            "{'stream': 'a', 'sequence': %d, 'observation': 'red', 'reward': 1.7e308}"
                                    .formatted(sequence))
                    .expectStatus(200);
        }
        assertThat(api.post(client.path() + "/stop").getBody())
                .contains("standardError")
                .doesNotContain("NaN", "Infinity");
    }

    @Test
    void startsFromPolicyOfSimulatedSession() {
        SessionClient sessionClient = new SessionClient(api);
        TestResponse trainedSession = sessionClient.runSession(
                LiveSessionClient.toJson("{'problem': 'tiger', 'memory': {'nodes': 2}, 'steps': 1000}"));
        LiveSessionClient client = LiveSessionClient.createSession(api, """
                {'live': {'observations': ['hear-left', 'hear-right'], 'actions': ['listen', 'open-left', 'open-right']},
                 'initialPolicy': {'sessionId': '%s'}}""".formatted(trainedSession.getId()));
        String probabilityPointer = "/controller/rules/0/choices/0/probability";
        assertThat(client.get("/policy").getJsonAt(probabilityPointer).asDouble())
                .isCloseTo(
                        trainedSession
                                .getJsonAt("/result/policy" + probabilityPointer)
                                .asDouble(),
                        within(0.04));
        client.post("steps", "{'stream': 'a', 'sequence': 0, 'observation': '(start)'}")
                .expectStatus(200);
        String batchPrefix =
                "{'stream': 'b', 'sequence': 0, 'observations': ['(start)'], 'actions': ['listen'], 'probabilities': [1], 'rewards': [-1]";
        client.post("batches", batchPrefix + "}").expectProblemDetail(400, "nextNodes");
        client.post("batches", batchPrefix + ", 'nextNodes': [2]}").expectProblemDetail(422, "nextNodes[0]");
        client.post("batches", batchPrefix + ", 'nextNodes': [1]}").expectStatus(200);
        api.post("/sessions", client.get("").getJsonAt("/request").toString()).expectStatus(201);
    }

    @Test
    void startRowsOfInitialPolicyAreStartInputs() {
        LiveSessionClient client = LiveSessionClient.createSession(api, """
                {'live': {'observations': ['o'], 'actions': ['a', 'b']}, 'memory': {'window': 2},
                 'initialPolicy': {'probabilities': {'o': 'a', '(start)_l': 'a', '(start)_r': 'b'}}}""");

        client.post("steps", "{'stream': 'a', 'sequence': 0, 'observation': '(start)_r'}")
                .expectStatus(200);
        assertThat(client.get("/policy").getBody()).contains("[\"(start)_r\"]").doesNotContain("[\"o\",\"(start)_r\"]");
    }

    @Test
    void eventStreamEmitsProgressAndEnd() {
        LiveSessionClient client = LiveSessionClient.createSession(api);
        try (Stream<String> events = api.sendRequest(
                        "GET", client.path() + "/events", BodyPublishers.noBody(), BodyHandlers.ofLines())
                .body()) {
            Iterator<String> lines = events.iterator();
            client.sendBatch("log", 0, 21).expectStatus(200);
            assertThat(Stream.generate(lines::next).anyMatch(line -> line.contains("\"steps\":42")))
                    .isTrue();
            api.post(client.path() + "/stop").expectStatus(200);
            assertThat(Stream.generate(lines::next).anyMatch("event: end"::equals))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            steps    | 'observation': 'gren'                                 | 422 | Did you mean "green"
            steps    | 'reward': 0                                           | 400 | observation is required
            steps    | 'observation': 'red', 'reward': 1e999                 | 400 | reward
            steps    | 'observation': 'red', 'reward': 1                     | 400 | no previous action
            steps    | 'observation': 'red', 'episodeEnd': true              | 400 | live.episodic
            steps    | 'observation': 'red', 'available': ['go']             | 422 | available
            steps    | 'observation': 'red', 'available': ['fly']            | 422 | no action "fly"
            outcomes | 'reward': 1                                           | 400 | outcomeSeconds
            batches  | 'observations': ['red'], 'actions': [], 'probabilities': [1], 'rewards': [0]           | 400 | actions has 0
            batches  | 'observations': ['blue'], 'actions': ['stop'], 'probabilities': [1], 'rewards': [0]    | 422 | observations[0]
            batches  | 'observations': ['red'], 'actions': ['go'], 'probabilities': [1], 'rewards': [0]       | 422 | allowedActions
            batches  | 'observations': ['red'], 'actions': ['stop'], 'probabilities': [0], 'rewards': [0]     | 400 | probabilities[0]
            batches  | 'observations': ['red'], 'actions': ['stop'], 'probabilities': [1], 'rewards': [1e999] | 400 | rewards[0]
            batches  | 'observations': ['red'], 'actions': ['stop'], 'probabilities': [1], 'rewards': [null]  | 400 | rewards
            batches  | 'observations': ['red'], 'actions': ['stop'], 'probabilities': [1], 'rewards': ['1']   | 400 | rewards[0] must be a finite
            batches  | 'observations': ['red', 1.5], 'actions': [], 'probabilities': [], 'rewards': []        | 400 | observations[1] must be a string or an integer, not 1.5
            batches  | 'observations': ['1.5', 1.5], 'actions': [], 'probabilities': [], 'rewards': []        | 400 | observations[1] must be a string or an integer, not 1.5
            batches  | 'observations': [['red']], 'actions': [], 'probabilities': [], 'rewards': []           | 400 | observations[0] must be a string or an integer, not an array
            batches  | 'observations': [], 'actions': ['go', null], 'probabilities': [], 'rewards': []        | 400 | actions[1] needs a value
            batches  | 'observations': 'red', 'actions': [], 'probabilities': [], 'rewards': []               | 400 | observations must be an array, not a string
            batches  | 'actions': [], 'probabilities': [], 'rewards': []                                      | 400 | observations needs a value
            batches  | 'observations': [], 'actions': [], 'probabilities': [], 'rewards': 1                   | 400 | rewards must be an array
            batches  | 'observations': [], 'truncations': ['true']                                            | 400 | truncations[0] must be true or false
            """)
    void rejectedRequestLeavesSessionUnchanged(
            String endpoint, String fields, int expectedStatus, String expectedMessage) {
        LiveSessionClient client = LiveSessionClient.createSession(
                api, "{'live': {" + SPACES_JSON + ", 'allowedActions': {'red': ['stop']}}}");
        String expectedSession = client.get("").getBody();
        client.post(endpoint, "{'stream': 'a', 'sequence': 0, " + fields + "}")
                .expectProblemDetail(expectedStatus, expectedMessage);
        assertThat(client.get("").getBody()).isEqualTo(expectedSession);
        client.sendStep("a", 0).expectStatus(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            , 'outcomeSeconds': 5}                          | missingReward
            , 'outcomeSeconds': 0, 'missingReward': 0}      | outcomeSeconds must be
            }, 'algorithm': 'exact'                         | jsj
            }, 'steps': 100                                 | until it is stopped
            }, 'discount': 0.9                              | objective
            }, 'parameters': {'decay': 0.9}                 | parameters.decay
            """)
    void rejectsInvalidOrInapplicableSettings(String requestSuffix, String expectedMessage) {
        api.post("/sessions", LiveSessionClient.toJson("{'live': {" + SPACES_JSON + requestSuffix + "}"))
                .expectProblemDetail(400, expectedMessage);
    }

    @Test
    void simulatedSessionRejectsSteps() {
        String path = new SessionClient(api).createSession(SessionClient.createGridWorldRequest(100, 1));
        new LiveSessionClient(api, path).sendStep("a", 0).expectProblemDetail(409, "simulated");
    }

    @Test
    void streamNameMustBeValidPathSegment() {
        LiveSessionClient client = LiveSessionClient.createSession(api);
        for (String name : List.of("", "a/b", "..", "a;b", "\\n", "\\ud800", "x".repeat(201))) {
            client.sendStep(name, 0).expectProblemDetail(400, "stream must be");
        }
        client.sendStep("eu west.é?", 0).expectStatus(200);
        api.delete(client.path() + "/streams/eu%20west.%C3%A9%3F").expectStatus(204);
        api.delete(client.path() + "/streams/other").expectProblemDetail(404, "other");
    }
}

package dev.goldfish.service.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** An integer stands for its decimal name, a count for a list of names, and 0 or 1 for a boolean. */
class IntegerInputTest {
    private static final String SESSION_REQUEST = """
            {'live': {'observations': 16, 'actions': [2, 0, -1], 'allowedActions': {'3': [0]}, 'episodic': 1,
                      'outcomeSeconds': 600, 'missingReward': 0}, 'memory': {'window': 2}, 'seed': 1}""";

    private final ApiClient api = TestService.getSharedInstance().getClient();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            steps   | 'observation': 15, 'available': [-1, 2], 'overridden': 1, 'episodeEnd': 0, 'truncated': 0.0 \
                    | 'observation': '15', 'available': ['2', '-1'], 'overridden': true
            steps   | 'episodeEnd': 1 | 'episodeEnd': true
            steps   | 'truncated': 1  | 'truncated': true
            batches | 'observations': [0, '0', 15], 'actions': [2, 0, 2], 'probabilities': [1, 1, 1], 'rewards': [1, 0, 0], \
                      'episodeEnds': [0, 1, false], 'truncations': [1.0, 0, 0] \
                    | 'observations': ['0', '0', '15'], 'actions': ['2', '0', '2'], 'probabilities': [1, 1, 1], 'rewards': [1, 0, 0], \
                      'episodeEnds': [false, true, false], 'truncations': [true, false, false]
            """)
    void otherSpellingIsRetryOfSameCall(String endpoint, String integerFields, String standardFields) {
        LiveSessionClient client = LiveSessionClient.createSession(api, SESSION_REQUEST);
        TestResponse firstResponse = client.post(endpoint, "{'stream': 7, 'sequence': 0, " + integerFields + "}")
                .expectStatus(200);
        long expectedStepCount = client.getStepCount();

        TestResponse retryResponse = client.post(endpoint, "{'stream': '7', 'sequence': 0, " + standardFields + "}");

        assertThat(retryResponse.getBody()).isEqualTo(firstResponse.getBody());
        assertThat(client.getStepCount()).isEqualTo(expectedStepCount);
    }

    @Test
    void integersAreNamesAndNotIndices() {
        LiveSessionClient client = LiveSessionClient.createSession(api, SESSION_REQUEST);

        assertThat(List.of(
                        client.post("steps", "{'stream': 7, 'sequence': 0, 'observation': 3}"),
                        client.post("actions", "{'observation': 1, 'history': [15], 'available': [0]}")))
                .map(response -> response.getJsonAt("/action").stringValue())
                .containsExactly("0", "0");
        TestResponse outcomeResponse = client.post("outcomes", "{'stream': 7, 'sequence': 0, 'reward': 1}");
        assertThat(outcomeResponse.getJsonAt("/accepted").asInt()).isOne();
        client.post("actions", "{'observation': 1, 'available': [1]}").expectProblemDetail(422, "no action \"1\"");
    }

    @Test
    void storedRequestRepeatsSession() {
        LiveSessionClient client = LiveSessionClient.createSession(api, SESSION_REQUEST);
        JsonNode request = client.get("").getJsonAt("/request");

        LiveSessionClient repetition = LiveSessionClient.createSession(api, request.toString());

        assertThat(request.at("/live/observations").intValue()).isEqualTo(16);
        assertThat(repetition.get("").getJsonAt("/request")).isEqualTo(request);
        assertThat(repetition.get("/policy").getBody())
                .isEqualTo(client.get("/policy").getBody());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'probabilities': {'0': 5}
            'controller': {'nodes': 1, 'rules': [{'node': 0, 'observation': 0, 'choices': [{'action': 5, 'next': 0}]}]}
            'window': {'length': 1, 'rules': [{'observations': [0], 'probabilities': 5}]}
            """)
    void policyDocumentAcceptsIntegerNames(String policyFields) {
        LiveSessionClient client = LiveSessionClient.createSession(api, """
                {'live': {'observations': 1, 'actions': 9}, 'initialPolicy': {%s}}""".formatted(policyFields));

        TestResponse response = client.post("actions", "{'observation': 0, 'available': [4, 5]}");

        double probability = response.getJsonAt("/probability").asDouble();
        assertThat(response.getJsonAt("/action").asString().equals("5") ? probability : 1 - probability)
                .isGreaterThan(0.9);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'observations': 0, 'actions': 2                | 400 | live.observations must be an array of names or a positive integer, not 0
            'observations': 2, 'actions': 1.5              | 400 | live.actions must be an array of names or a positive integer, not 1.5
            'observations': '2', 'actions': 2              | 400 | live.observations must be an array of names
            'observations': [1.5], 'actions': 2            | 400 | live.observations[0] must be a string or an integer, not 1.5
            'observations': [null], 'actions': 2           | 400 | live.observations[0] needs a value
            'observations': 2, 'actions': 2, 'episodic': 2 | 400 | live.episodic must be true or false (or 1 or 0), not 2
            'observations': [1, '1'], 'actions': 2         | 422 | listed twice
            'observations': 1e18, 'actions': 2             | 413 | live.observations has at least
            'observations': 2, 'actions': 2000000000       | 413 | live.actions has at least
            'observations': 1000000, 'actions': 1000000    | 413 | goldfish.limits.policy-cells
            """)
    void rejectsInvalidSpaces(String fields, int expectedStatus, String expectedMessage) {
        api.post("/sessions", LiveSessionClient.toJson("{'live': {" + fields + "}}"))
                .expectProblemDetail(expectedStatus, expectedMessage);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            steps    | {'observation': 1.5}     | observation must be a string or an integer, not 1.5
            steps    | {'truncated': -1}        | truncated must be true or false (or 1 or 0), not -1
            steps    | {'overridden': '1'}      | overridden must be true or false (or 1 or 0), not "1"
            batches  | {'episodeEnds': [0, 2]}  | episodeEnds[1] must be true or false (or 1 or 0), not 2
            batches  | {'episodeEnds': [null]}  | episodeEnds[0] must be true or false (or 1 or 0), not null
            batches  | {'truncations': 1}       | truncations must be an array, not 1
            outcomes | {'stream': true}         | stream must be a string or an integer, not true
            actions  | {'history': [0, 0.5]}    | history[1] must be a string or an integer, not 0.5
            """)
    void rejectsOtherValues(String endpoint, String body, String expectedMessage) {
        LiveSessionClient.createSession(api).post(endpoint, body).expectProblemDetail(400, expectedMessage);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            LiveSettings/properties/observations,                              array integer
            LiveSettings/properties/actions/oneOf/0/items,                     string integer
            LiveSettings/properties/allowedActions/additionalProperties/items, string integer
            StepRequest/properties/stream,                                     string integer
            StepRequest/properties/truncated,                                  boolean integer
            BatchRequest/properties/observations/items,                        string integer
            BatchRequest/properties/episodeEnds/items,                         boolean integer
            Choice/properties/action,                                          string integer
            """)
    void openApiDeclaresIntegerAlternative(String pointer, String expectedTypes) {
        JsonNode schema = api.get("/v3/api-docs").getJsonAt("/components/schemas/" + pointer);

        assertThat(schema.has("type")).as("%s", schema).isFalse();
        assertThat(schema.path("oneOf"))
                .map(alternative -> alternative.get("type").asString())
                .containsExactly(expectedTypes.split(" "));
    }
}

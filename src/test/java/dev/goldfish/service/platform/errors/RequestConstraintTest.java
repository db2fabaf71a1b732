package dev.goldfish.service.platform.errors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.live.LiveSessionClient;
import dev.goldfish.service.sessions.SessionRequest;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Tests each constraint annotation of the requests on both sides of its bound. JSON is written with single quotes. */
@Isolated("changes the default locale")
class RequestConstraintTest {
    private static final String LIVE_REQUEST =
            "{'live': {" + LiveSessionClient.SPACES_JSON + ", 'outcomeSeconds': %s, 'missingReward': 0}}";

    private final TestService service = TestService.getSharedInstance();
    private final ApiClient api = service.getClient();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            steps    | 1        | 0         | must be at least 1, not 0
            seconds  | 4.9E-324 | 0         | must be greater than 0, not 0.0
            restarts | 1        | 0         | must be from 1 to 10000, not 0
            restarts | 10000    | 10001     | must be from 1 to 10000, not 10001
            discount | 0        | -4.9E-324 | must be from 0 to 1, not -4.9E-324
            discount | 1        | 1.0000001 | must be from 0 to 1, not 1.0000001
            """)
    void enforcesSessionBoundInSessionsExperimentsAndCells(String field, String valid, String invalid, String reason) {
        String template = "{'problem': 'two-state', '" + field + "': %s}";
        assertThat(service.getBean(RequestValidator.class).findViolation(parseRequest(template.formatted(valid))))
                .isEmpty();

        assertViolation(post("/sessions", template.formatted(invalid)), field, reason);
        assertViolation(
                post("/experiments", "{'session': " + template.formatted(invalid) + "}"), "session." + field, reason);
        post("/experiments", "{'session': {'problem': 'two-state'}, 'grid': {'%s': [%s]}}".formatted(field, invalid))
                .expectProblemDetail(400, "In the cell {\"" + field, "}: " + field + " " + reason + ".");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /simulations | steps    | 1 | 0         | must be at least 1, not 0
            /evaluations | discount | 0 | -0.001    | must be from 0 to 1, not -0.001
            /evaluations | discount | 1 | 1.0000001 | must be from 0 to 1, not 1.0000001
            /baselines   | discount | 0 | -0.001    | must be from 0 to 1, not -0.001
            /baselines   | discount | 1 | 1.0000001 | must be from 0 to 1, not 1.0000001
            """)
    void enforcesBoundOfSynchronousRequest(String path, String field, String valid, String invalid, String reason) {
        String template = "{'problem': 'two-state', '" + field + "': %s}";
        post(path, template.formatted(valid)).expectStatus(200);
        assertViolation(post(path, template.formatted(invalid)), field, reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /sessions    | {'name': '%s', 'problem': 'two-state', 'steps': 1}
            /experiments | {'name': '%s', 'session': {'problem': 'two-state', 'steps': 1}, 'seeds': 1}
            """)
    void reportsLengthOfOverlongName(String path, String template) {
        assertCreated(post(path, template.formatted("n".repeat(200))));
        assertViolation(
                post(path, template.formatted("n".repeat(201))), "name", "must have at most 200 characters, not 201");
    }

    @Test
    void rejectsOverlongNameInCell() {
        post("/experiments", "{'session': {'problem': 'tiger'}, 'grid': {'name': ['" + "n".repeat(201) + "']}}")
                .expectProblemDetail(400, "In the cell", "name must have at most 200 characters, not 201.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.001   | 0         | must be greater than 0, not 0.0
            2592000 | 2592000.5 | must be at most 2592000 (30 days), not 2592000.5
            """)
    void enforcesOutcomeTimeoutBound(String valid, String invalid, String reason) {
        assertCreated(post("/sessions", LIVE_REQUEST.formatted(valid)));
        assertViolation(post("/sessions", LIVE_REQUEST.formatted(invalid)), "live.outcomeSeconds", reason);
    }

    @Test
    void liveSessionRequiresObservationAndAction() {
        String template = "{'live': {'observations': [%s], 'actions': [%s]}}";
        String reason = "must have at least 1 element, not 0";
        assertCreated(post("/sessions", template.formatted("'o'", "'a'")));
        assertViolation(post("/sessions", template.formatted("", "'a'")), "live.observations", reason);
        assertViolation(post("/sessions", template.formatted("'o'", "")), "live.actions", reason);
        post("/sessions", template.formatted("'(start)'", "'a'")).expectProblemDetail(400, "other than (start)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            steps    | ``   | {%s, 'observation': 'red'}
            batches  | ``   | {%s, 'observations': ['red'], 'actions': ['go'], 'probabilities': [1], 'rewards': [0]}
            outcomes | ``   | {%s, 'reward': 1}
            outcomes | [1]. | [{'stream': 's', 'sequence': 0, 'reward': 1}, {%1$s, 'reward': 1}, {%1$s, 'reward': 1}]
            """)
    void enforcesStreamAndSequenceBounds(String endpoint, String pathPrefix, String template) {
        LiveSessionClient client = LiveSessionClient.createSession(api, LIVE_REQUEST.formatted(60));
        String body = template.formatted("'stream': '%1$s', 'sequence': %2$d");
        for (String stream : new String[] {"s", "s".repeat(200)}) {
            if (endpoint.equals("outcomes")) {
                client.sendStep(stream, 0).expectStatus(200);
            }
            client.post(endpoint, body.formatted(stream, 0)).expectStatus(200);
        }
        assertViolation(
                client.post(endpoint, body.formatted("s", -1)), pathPrefix + "sequence", "must be at least 0, not -1");
        for (String stream : new String[] {"", "s".repeat(201), "s".repeat(100_000)}) {
            TestResponse response = client.post(endpoint, body.formatted(stream, 0))
                    .expectProblemDetail(400, "1 to 200 characters", "none of / \\ ; %,");
            assertThat(response.getJsonAt("/field").asString()).isEqualTo(pathPrefix + "stream");
            assertThat(response.getBody()).hasSizeLessThan(500);
        }
        api.delete(client.path()).expectStatus(204);
    }

    @Test
    void quotesRejectedTextWithoutInterpolation() {
        post("/sessions/none/steps", "{'stream': '${1+1}/{message}{0}', 'sequence': 0}")
                .expectProblemDetail(400, ", not \"${1+1}/{message}{0}\".");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/models", "/sessions", "/experiments"})
    void enforcesPaginationBounds(String path) {
        api.get(path + "?limit=1&offset=0").expectStatus(200);
        api.get(path + "?limit=1000").expectStatus(200);
        assertViolation(api.get(path + "?limit=0"), "limit", "must be from 1 to 1000, not 0");
        assertViolation(api.get(path + "?limit=1001"), "limit", "must be from 1 to 1000, not 1001");
        assertViolation(api.get(path + "?offset=-1"), "offset", "must be at least 0, not -1");
        assertViolation(api.get(path + "?limit=x&offset=-1"), "limit", "must be a 32-bit integer, not \"x\"");
    }

    @Test
    void reportsAlphabeticallyFirstInvalidField() {
        for (int i = 0; i < 20; i++) {
            assertViolation(
                    post("/sessions", "{'steps': 0, 'seconds': 0, 'discount': 2, 'restarts': 0}"),
                    "discount",
                    "must be from 0 to 1, not 2.0");
        }
    }

    @Test
    void messagesAreEnglishInAnyLocale() {
        Locale originalLocale = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            // Outside an HTTP request, the validator uses the default locale.
            assertThat(service.getBean(RequestValidator.class).findViolation(parseRequest("{'seconds': -0.5}")))
                    .contains(new FieldViolation("seconds", "must be greater than 0, not -0.5"));
            assertViolation(
                    api.withHeader("Accept-Language", "de").get("/models?offset=-1"),
                    "offset",
                    "must be at least 0, not -1");
        } finally {
            Locale.setDefault(originalLocale);
        }
    }

    @Test
    void deserializationOfStoredRequestSkipsConstraints() {
        assertThat(parseRequest("{'name': '" + "n".repeat(201) + "'}").name()).hasSize(201);
    }

    private SessionRequest parseRequest(String json) {
        return service.getBean(JsonMapper.class).readValue(json.replace('\'', '"'), SessionRequest.class);
    }

    private TestResponse post(String path, String json) {
        return api.post(path, json.replace('\'', '"'));
    }

    /** Also deletes the created resource. */
    private void assertCreated(TestResponse response) {
        api.delete(response.expectStatus(201).getHeader("Location")).expectStatus(204);
    }

    private static void assertViolation(TestResponse response, String expectedField, String expectedReason) {
        assertThat(response.expectProblemDetail(400).getJsonAt("/detail").asString())
                .isEqualTo(expectedField + " " + expectedReason + ".");
        assertThat(response.getJsonAt("/field").asString()).isEqualTo(expectedField);
    }
}

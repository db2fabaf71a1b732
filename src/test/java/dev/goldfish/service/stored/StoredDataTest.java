package dev.goldfish.service.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.live.LiveSessionClient;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.json.JSONException;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.skyscreamer.jsonassert.JSONAssert;
import org.skyscreamer.jsonassert.JSONCompareMode;
import tools.jackson.databind.JsonNode;

/** The data of every release opens without loss. {@link ReleaseFixtureWriter} adds a release's fixture. */
@DisabledIfSystemProperty(
        named = "test.database",
        matches = "postgresql",
        disabledReason = "The fixtures are SQLite files.")
class StoredDataTest {
    @ParameterizedTest
    @MethodSource("dev.goldfish.service.stored.ReleaseFixture#listFixtures")
    void releasedDataOpensWithoutLoss(ReleaseFixture fixture, @TempDir Path directory)
            throws IOException, JSONException {
        Files.copy(fixture.getDatabaseFile(), directory.resolve(ReleaseFixture.DATABASE_FILE_NAME));
        ReleaseFixture.Recording expected = fixture.readRecording();
        try (TestService service = TestService.start("--goldfish.data=" + directory)) {
            ApiClient api = service.getClient();
            for (Map.Entry<String, JsonNode> entry : expected.responsesByPath().entrySet()) {
                assertResponseMatches(entry.getValue(), api.get(entry.getKey()));
            }
            assertRetriesAreIdempotent(api, expected);
            assertPausedSessionResumes(api, expected.pausedPath());
            assertLiveSessionContinues(new LiveSessionClient(api, expected.livePath()), expected);
        }
    }

    /** A later release may add fields, but must not change existing ones. */
    private static void assertResponseMatches(JsonNode expected, TestResponse actual) throws JSONException {
        JSONAssert.assertEquals(
                actual.httpResponse().uri().getPath(),
                expected.toString(),
                actual.expectStatus(200).getBody(),
                JSONCompareMode.STRICT_ORDER);
    }

    private static void assertRetriesAreIdempotent(ApiClient api, ReleaseFixture.Recording expected)
            throws JSONException {
        for (ReleaseFixture.RecordedCall call :
                Objects.requireNonNullElse(expected.lastCalls(), List.<ReleaseFixture.RecordedCall>of())) {
            assertResponseMatches(
                    call.response(), api.post(call.path(), call.request().toString()));
            String policyPath = call.path().replace("/steps", "/policy");
            assertResponseMatches(expected.responsesByPath().get(policyPath), api.get(policyPath));
        }
    }

    private static void assertPausedSessionResumes(ApiClient api, String pausedPath) {
        api.post(pausedPath + "/resume").expectStatus(200);
        TestResponse session = new SessionClient(api).awaitFinished(pausedPath);

        assertThat(session.getJsonAt("/progress/steps")).isEqualTo(session.getJsonAt("/request/steps"));
        assertThat(session.getJsonAt("/result/value/averageReward").asDouble())
                .isGreaterThan(session.getJsonAt("/result/baselines/bestDeterministic/value")
                        .asDouble());
    }

    private static void assertLiveSessionContinues(LiveSessionClient live, ReleaseFixture.Recording expected)
            throws JSONException {
        long steps = live.getStepCount();
        assertResponseMatches(
                expected.lastStepResponse(),
                live.post("steps", expected.lastStep().toString()));
        assertThat(live.getStepCount()).isEqualTo(steps);

        live.sendStep(
                        expected.lastStep().get("stream").asString(),
                        expected.lastStep().get("sequence").asLong() + 1)
                .expectStatus(200);
        assertThat(live.getStepCount()).isEqualTo(steps + 1);
        live.post("stop", "").expectStatus(200);
        assertThat(live.get("/policy").getJsonAt("/probabilities/green/go").asDouble())
                .isGreaterThan(0.5);
    }
}

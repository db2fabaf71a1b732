package dev.goldfish.service.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestService;
import dev.goldfish.service.live.LiveSessionClient;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Writes a release's stored-data fixture: {@code ./mvnw test -Dtest=ReleaseFixtureWriter -Dstored.release=1.2.0}. */
@EnabledIfSystemProperty(named = "stored.release", matches = "[0-9a-f.]+")
class ReleaseFixtureWriter {
    private static final String INITIAL_POLICY_REQUEST = """
            {"problem": "tiger", "memory": {"window": 2}, "steps": 20000, "seed": 1, "initialPolicy":
             {"probabilities": {"(start)": "listen", "hear-left": "listen"}, "otherwise": "uniform"}}""";
    private static final String PAUSED_REQUEST = """
            {"problem": "grid-world", "steps": 10000000, "restarts": 1, "seed": 1}""";
    private static final String EXPERIMENT_REQUEST = """
            {"session": {"problem": "two-state", "steps": 1000}, "seeds": 2,
             "grid": {"algorithm": ["jsj", "williams-singh"]}}""";
    private static final String LAST_STEP = """
            {"stream": "north", "sequence": 2, "observation": "red", "reward": 1}""";
    private static final String LIVE_CONTROLLER_REQUEST = """
            {'live': {%s, 'episodic': true, 'values': 'cost', 'outcomeSeconds': 2592000, 'missingReward': 5},
             'memory': {'nodes': 2}, 'seed': 2}""".formatted(LiveSessionClient.SPACES_JSON);
    private static final String LIVE_WINDOW_REQUEST = """
            {'live': {%s, 'allowedActions': {'red': ['stop']}}, 'memory': {'window': 2}, 'seed': 3}""".formatted(LiveSessionClient.SPACES_JSON);
    /** The batch is large enough to trigger a live checkpoint. */
    private static final int BATCH_PAIR_COUNT = 15_000;

    @Test
    void writeFixture(@TempDir Path directory) throws IOException, SQLException {
        ReleaseFixture fixture = new ReleaseFixture(System.getProperty("stored.release"));
        Files.createDirectories(fixture.getDatabaseFile().getParent());
        try (TestService service = TestService.start("--goldfish.data=" + directory)) {
            fixture.writeRecording(populateDatabase(service.getClient()));
        }
        Files.deleteIfExists(fixture.getDatabaseFile());
        writeCompactCopy(directory.resolve(ReleaseFixture.DATABASE_FILE_NAME), fixture.getDatabaseFile());
    }

    private static ReleaseFixture.Recording populateDatabase(ApiClient api) throws IOException {
        SessionClient client = new SessionClient(api);
        String paused = client.createSession(PAUSED_REQUEST);
        SessionClient.waitUntil(() -> client.getStepCount(paused) > 0);
        api.post(paused + "/pause").expectStatus(200);
        client.awaitStatus(paused, "paused");

        String model = api.post("/models?name=pump", readExample("maintenance.pomdp"))
                .expectStatus(201)
                .getId();
        List<String> sessions = new ArrayList<>(List.of(paused));
        for (String request :
                List.of("""
            {"name": "Pumpe Süd", "modelId": "%s", "memory": {"nodes": 2}, "steps": 20000, "seed": 1}""".formatted(model), """
            {"model": %s, "algorithm": "exact", "restarts": 2, "seed": 1}""".formatted(readExample("admission.json")), INITIAL_POLICY_REQUEST)) {
            sessions.add("/sessions/" + client.runSession(request).getId());
        }
        String experiment = api.post("/experiments?wait=150", EXPERIMENT_REQUEST)
                .expectStatus(201)
                .getHeader("Location");

        LiveSessionClient live = LiveSessionClient.createSession(api);
        live.sendBatch("history", 0, BATCH_PAIR_COUNT).expectStatus(200);
        live.sendStep("north", 0).expectStatus(200);
        live.sendStep("north", 1).expectStatus(200);
        JsonNode lastStepResponse =
                live.post("steps", LAST_STEP).expectStatus(200).getJson();
        sessions.add(live.path());

        LiveSessionClient controller = LiveSessionClient.createSession(api, LIVE_CONTROLLER_REQUEST);
        LiveSessionClient window = LiveSessionClient.createSession(api, LIVE_WINDOW_REQUEST);
        List<ReleaseFixture.RecordedCall> lastCalls = new ArrayList<>(sendEpisodes(controller));
        lastCalls.addAll(sendAndCloseStream(window));
        sessions.addAll(List.of(controller.path(), window.path()));

        List<String> paths = new ArrayList<>(List.of("/models", "/sessions", "/experiments", experiment));
        paths.add("/models/" + model + "/export");
        for (String session : sessions) {
            paths.addAll(List.of(session, session + "/policy", session + "/q-values", session + "/progress"));
        }
        Map<String, JsonNode> responses = new TreeMap<>();
        paths.forEach(
                path -> responses.put(path, api.get(path).expectStatus(200).getJson()));
        return new ReleaseFixture.Recording(
                paused, live.path(), JsonMapper.shared().readTree(LAST_STEP), lastStepResponse, responses, lastCalls);
    }

    /** Logs episodes with delayed outcomes and no checkpoint. The last step's outcome is still pending. */
    private static List<ReleaseFixture.RecordedCall> sendEpisodes(LiveSessionClient live) {
        String step = "{'stream': 'east', 'sequence': %d, 'observation': '%s'}";
        int sequence = 0;
        for (int episode = 0; episode < 20; episode++) {
            for (String observation : List.of("red", "green")) {
                live.post("steps", step.formatted(sequence, observation)).expectStatus(200);
                live.post(
                                "outcomes",
                                "{'stream': 'east', 'sequence': %d, 'reward': %d}".formatted(sequence++, episode % 3))
                        .expectStatus(200);
            }
            live.post("steps", "{'stream': 'east', 'sequence': %d, 'episodeEnd': true}".formatted(sequence++))
                    .expectStatus(200);
        }
        return List.of(recordStep(live, step.formatted(sequence, "green")));
    }

    /** Closes one stream before a checkpoint, which archives its last call, and logs another stream after it. */
    private static List<ReleaseFixture.RecordedCall> sendAndCloseStream(LiveSessionClient live) {
        ReleaseFixture.RecordedCall archived =
                recordStep(live, "{'stream': 'south', 'sequence': 0, 'observation': 'red'}");
        live.api().delete(live.path() + "/streams/south").expectStatus(204);
        live.sendBatch("history", 0, BATCH_PAIR_COUNT).expectStatus(200);
        live.sendStep("west", 0).expectStatus(200);
        return List.of(
                archived, recordStep(live, "{'stream': 'west', 'sequence': 1, 'observation': 'red', 'reward': 2}"));
    }

    private static ReleaseFixture.RecordedCall recordStep(LiveSessionClient live, String request) {
        return new ReleaseFixture.RecordedCall(
                live.path() + "/steps",
                JsonMapper.shared().readTree(request.replace('\'', '"')),
                live.post("steps", request).expectStatus(200).getJson());
    }

    private static String readExample(String name) throws IOException {
        return Files.readString(Path.of("examples", name));
    }

    private static void writeCompactCopy(Path database, Path copy) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
                Statement statement = connection.createStatement()) {
            try (ResultSet logged = statement.executeQuery("""
                    select count(*) from live_log join sessions on id = session_id
                    where checkpoint_blob is not null and length(journal) > 0""")) {
                assertThat(logged.getInt(1))
                        .as("calls logged after a checkpoint")
                        .isPositive();
            }
            statement.execute("pragma page_size = 512");
            statement.execute("vacuum into '" + copy + "'");
        }
    }
}

package dev.goldfish.service.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** Sends the largest legal requests concurrently to a 512 MiB heap. An OutOfMemoryError exits the service. */
@Tag("system")
class HeapContentionIT {
    private static final String LARGEST_TRAINING = """
            {"problem": "tiger", "memory": {"nodes": 333}, "steps": 1e12}""";
    private static final String DENSE_MODEL = "states: 1400 actions: 1 observations: 1 T: * uniform O: * uniform";
    private static final int REQUEST_PERMIT_COUNT = 200;

    @AutoClose
    private static final ServiceProcess SERVICE = new ServiceProcess()
            .withJvmOption("-Xmx512m")
            .withJvmOption("-XX:+ExitOnOutOfMemoryError")
            .withJvmOption("-XX:TieredStopAtLevel=4")
            .withEnvironmentVariable("GOLDFISH_SESSIONS_WORKERS", "2");

    private final ApiClient api = SERVICE.getClient();
    private final SessionClient sessionClient = new SessionClient(api);
    private final List<CompletableFuture<?>> clients = new ArrayList<>();

    @BeforeAll
    static void startService() {
        SERVICE.start();
    }

    @AfterEach
    void deleteAllSessions() {
        assertThat(SERVICE.readLog()).doesNotContain("OutOfMemoryError", "ERROR");
        api.get("/sessions?limit=1000")
                .getJsonAt("/items")
                .forEach(session -> api.delete("/sessions/" + session.get("id").asString()));
    }

    @Test
    void sessionThatWaitsForHeapPreemptsLongSession() {
        String request = "{\"problem\": \"tiger\", \"memory\": {\"nodes\": 60}, \"restarts\": 30, \"steps\": %s}";
        String longPath = sessionClient.createSession(request.formatted("1e12"));
        sessionClient.awaitStatus(longPath, "running");

        sessionClient.runSession(request.formatted("300"));

        sessionClient.awaitStatus(longPath, "running");
    }

    @Test
    void stalledPolicyReadsStarveNoRequestAndEndWithTheirClients() throws IOException {
        String path = sessionClient.createSession(LARGEST_TRAINING);
        sessionClient.awaitStatus(path, "running");
        List<Socket> sockets = new ArrayList<>();
        try {
            while (sockets.size() <= REQUEST_PERMIT_COUNT) {
                sockets.add(new Socket(InetAddress.getLoopbackAddress(), api.port()));
                sockets.getLast()
                        .getOutputStream()
                        .write("GET %s/policy HTTP/1.1\r\nHost: localhost\r\n\r\n"
                                .formatted(path)
                                .getBytes(UTF_8));
            }
            SessionClient.waitUntil(
                    () -> api.get("/actuator/prometheus").getBody().contains("status=\"429\""));

            assertProbesAndShortSessionSucceed();
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }

        sendUntilAdmitted("GET", path + "/policy", "", 200);
    }

    @Test
    void everyEndpointServesItsLargestInputConcurrently() {
        String livePath = sessionClient.createSession(Map.of("live", createLiveSettings(1000, 1)));
        String largeRequestPath = sessionClient.createSession(createRequestWithLargeInitialPolicy());
        String modelId = api.post("/models", DENSE_MODEL).expectStatus(201).getId();
        String trainingPath = sessionClient.createSession(LARGEST_TRAINING);
        String liveId = api.get(livePath).getId();
        String copyRequest =
                toJson(Map.of("live", createLiveSettings(1000, 1), "initialPolicy", Map.of("sessionId", liveId)));
        String largestPolicy = "{\"controller\": {\"nodes\": 333, \"rules\": []}, \"otherwise\": \"uniform\"}";

        String delayedRewardPath = sessionClient.createSession("""
                {"live": {"observations": 1, "actions": 2, "outcomeSeconds": 3600, "missingReward": 0}}""");
        api.post(delayedRewardPath + "/steps", "{\"stream\": \"a\", \"sequence\": 0, \"observation\": 0}")
                .expectStatus(200);
        String outcomes = toJson(Collections.nCopies(100_000, Map.of("stream", "a", "sequence", 0, "reward", 1)));
        String finishedId = sessionClient
                .runSession(SessionClient.createGridWorldRequest(1000, 1))
                .getId();

        startClients(2, "POST", delayedRewardPath + "/outcomes", outcomes, 200);
        startClients(8, "GET", "/sessions/" + finishedId + "/events", "", 200);
        startClients(3, "POST", "/sessions", copyRequest, 201);
        startClients(48, "GET", largeRequestPath, "", 200);
        for (String suffix : List.of("/policy", "/policy?format=csv", "/policy?format=dot", "/q-values", "/progress")) {
            startClients(1, "GET", trainingPath + suffix, "", 200);
        }
        startClients(3, "POST", trainingPath + "/actions", "{\"observation\": \"(start)\"}", 200);
        startClients(2, "GET", livePath + "/policy", "", 200);
        startClients(
                3, "POST", livePath + "/steps", "{\"stream\": \"a\", \"sequence\": 0, \"observation\": \"0\"}", 200);
        startClients(2, "POST", livePath + "/batches", createLargestBatch(), 200);
        startClients(6, "POST", "/models", DENSE_MODEL, 201);
        startClients(1, "GET", "/models/" + modelId + "/export", "", 200);
        startClients(2, "POST", "/evaluations", toJson(Map.of("modelId", modelId)), 200);
        startClients(1, "POST", "/baselines", toJson(Map.of("modelId", modelId)), 200);
        startClients(
                8,
                "POST",
                "/simulations",
                "{\"problem\": \"tiger\", \"steps\": 100000, \"policy\": %s}".formatted(largestPolicy),
                200);
        startClients(
                6,
                "POST",
                "/evaluations",
                "{\"problem\": \"tiger\", \"problemParameters\": {\"a\": [" + "{\"a\":[0]},".repeat(200_000) + "{}]}}",
                400);
        startClients(
                1,
                "POST",
                "/experiments",
                "{\"session\": {\"problem\": \"two-state\", \"steps\": 100}, \"seeds\": 1000}",
                201);
        for (int capacity = 12; capacity <= 15; capacity++) {
            startClients(
                    1,
                    "POST",
                    "/simulations",
                    toJson(Map.of("problem", "multi-server-queue", "problemParameters", Map.of("capacity", capacity))),
                    200);
        }
        startClients(4, "GET", "/sessions?limit=1000", "", 200);
        CompletableFuture<?> allClients = CompletableFuture.allOf(clients.toArray(CompletableFuture[]::new));

        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> {
                    assertProbesAndShortSessionSucceed();
                    return allClients.isDone();
                });

        allClients.join();
        sendUntilAdmitted("POST", livePath + "/stop", "", 200);
        assertThat(sessionClient.getStatus(trainingPath)).isIn("running", "queued");
    }

    private void assertProbesAndShortSessionSucceed() {
        assertThat(SERVICE.readLog()).doesNotContain("OutOfMemoryError");
        api.get("/actuator/health/liveness").expectStatus(200);
        api.get("/actuator/health/readiness").expectStatus(200);
        sessionClient.runSession(SessionClient.createGridWorldRequest(1000, 1));
    }

    private void startClients(int clientCount, String method, String path, String body, int expectedStatus) {
        for (int i = 0; i < clientCount; i++) {
            clients.add(CompletableFuture.runAsync(
                    () -> sendUntilAdmitted(method, path, body, expectedStatus), Thread.ofVirtual()::start));
        }
    }

    private void sendUntilAdmitted(String method, String path, String body, int expectedStatus) {
        int status = await().atMost(Duration.ofMinutes(5))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(1))
                .until(
                        () -> api.sendRequest(method, path, BodyPublishers.ofString(body), BodyHandlers.discarding())
                                .statusCode(),
                        actual -> actual != 429);
        assertThat(status).as("%s %s", method, path).isEqualTo(expectedStatus);
    }

    private static Map<String, List<String>> createLiveSettings(int nameCount, int minNameLength) {
        List<String> names = IntStream.range(0, nameCount)
                .mapToObj(("%0" + minNameLength + "d")::formatted)
                .toList();
        return Map.of("observations", names, "actions", names);
    }

    /** Returns about 15 MB of JSON. */
    private static Map<String, Object> createRequestWithLargeInitialPolicy() {
        Map<String, List<String>> settings = createLiveSettings(250, 230);
        Map<String, Double> row = settings.get("actions").stream().collect(Collectors.toMap(name -> name, _ -> 0.004));
        var rows = settings.get("observations").stream().collect(Collectors.toMap(name -> name, _ -> row));
        return Map.of("live", settings, "initialPolicy", Map.of("probabilities", rows));
    }

    private static String createLargestBatch() {
        int stepCount = 100_000;
        List<String> names = IntStream.range(0, stepCount)
                .mapToObj(step -> Integer.toString(step % 1000))
                .toList();
        return toJson(Map.of(
                "stream",
                "log",
                "sequence",
                0,
                "observations",
                names,
                "actions",
                names,
                "probabilities",
                Collections.nCopies(stepCount, 0.001),
                "rewards",
                Collections.nCopies(stepCount, 1)));
    }

    private static String toJson(Object value) {
        return JsonMapper.shared().writeValueAsString(value);
    }
}

package dev.goldfish.service.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.MarkdownFile;
import dev.goldfish.ProcessRunner;
import dev.goldfish.service.ApiClient;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.TestResponse;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Verifies the guarantees in docs/operations.md for one node on SQLite. Requires sqlite3 and prlimit. */
@Tag("system")
class OperationsIT {
    private static final String READINESS_PATH = "/actuator/health/readiness";

    @Test
    void rejectsSecondProcessOnSameDataDirectory() {
        try (ServiceProcess first = new ServiceProcess().start();
                ServiceProcess second = new ServiceProcess()
                        .withEnvironmentVariable(
                                "GOLDFISH_DATA", first.getDataDirectory().toString())) {
            assertThat(second.startExpectingFailure())
                    .contains("Another Goldfish process", "GOLDFISH_DATA")
                    .doesNotContain("\tat ");
            new SessionClient(first.getClient()).runSession(SessionClient.createGridWorldRequest(1000, 1));
        }
    }

    @Test
    void shutdownCheckpointsRunningSessionsAndCompletesLongPolls() {
        try (ServiceProcess service = new ServiceProcess()
                .withEnvironmentVariable("GOLDFISH_SESSIONS_CHECKPOINTEVERY", "1h")
                .start()) {
            ApiClient api = service.getClient();
            String path = new SessionClient(api).createSession(SessionClient.LONG_RUNNING_REQUEST);
            CompletableFuture<TestResponse> longPoll = CompletableFuture.supplyAsync(
                    () -> api.post("/sessions?wait=3600", SessionClient.LONG_RUNNING_REQUEST));
            Stream<String> events = api.sendRequest(
                            "GET", path + "/events", BodyPublishers.noBody(), BodyHandlers.ofLines())
                    .body();
            SessionClient.waitUntil(
                    () -> api.get("/sessions").getJsonAt("/total").asInt() == 2);
            new SessionClient(api).awaitStatus(path, "running");
            long initialStepCount = new SessionClient(api).getStepCount(path);

            service.stop();
            assertThat(service.readLog()).doesNotContain("WARN", "ERROR");
            longPoll.join().expectStatus(201);
            assertThat(events).startsWith("event: progress");
            TestResponse policy = service.start().getClient().get(path + "/policy");
            assertThat(policy.getJsonAt("/version").asLong()).isEqualTo(1);
            assertThat(new SessionClient(service.getClient()).getStepCount(path))
                    .isGreaterThanOrEqualTo(initialStepCount);
        }
    }

    @Test
    void returns503WhileDiskIsFullAndThenRecovers() {
        try (ServiceProcess service = new ServiceProcess()
                .withEnvironmentVariable("GOLDFISH_SESSIONS_DEADAFTER", "5s")
                .start()) {
            ApiClient api = service.getClient();
            SessionClient sessionClient = new SessionClient(api);
            String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
            sessionClient.awaitCheckpoint(path);

            limitFileSize(service, "1");
            SessionClient.waitUntil(() -> api.get(READINESS_PATH).getStatus() == 503);
            api.post("/sessions", SessionClient.createGridWorldRequest(1000, 1))
                    .expectProblemDetail(503, "send it again");
            api.get("/actuator/health/liveness").expectStatus(200);
            long initialStepCount = sessionClient.getStepCount(path);

            limitFileSize(service, "unlimited");
            SessionClient.waitUntil(() -> api.get(READINESS_PATH).getStatus() == 200);
            sessionClient.runSession(SessionClient.createGridWorldRequest(1000, 1));
            SessionClient.waitUntil(() -> sessionClient.getStepCount(path) > initialStepCount);
            assertThat(api.get("/sessions").getJsonAt("/total").asInt()).isEqualTo(2);
        }
    }

    @Test
    void onlineBackupRestoresFinishedAndRunningSessions(@TempDir Path backupDirectory) throws IOException {
        String finishedPath;
        String runningPath;
        JsonNode expectedSession;
        try (ServiceProcess service = new ServiceProcess().start()) {
            SessionClient sessionClient = new SessionClient(service.getClient());
            runDocumentedBackup(service, backupDirectory);
            Files.writeString(backupDirectory.resolve("goldfish.db.new"), "The output of an interrupted backup.");
            finishedPath = sessionClient.createSession(SessionClient.createGridWorldRequest(100_000, 1));
            expectedSession = sessionClient.awaitFinished(finishedPath).getJson();
            runningPath = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
            sessionClient.awaitCheckpoint(runningPath);
            runDocumentedBackup(service, backupDirectory);
        }
        try (ServiceProcess restoredService = new ServiceProcess()
                .withEnvironmentVariable("GOLDFISH_DATA", backupDirectory.toString())
                .start()) {
            SessionClient sessionClient = new SessionClient(restoredService.getClient());
            assertThat(sessionClient.awaitFinished(finishedPath).getJson()).isEqualTo(expectedSession);
            long initialStepCount = sessionClient.getStepCount(runningPath);
            SessionClient.waitUntil(() -> sessionClient.getStepCount(runningPath) > initialStepCount);
        }
    }

    private static void runDocumentedBackup(ServiceProcess service, Path backupDirectory) {
        String command = MarkdownFile.readCodeBlock("docs/operations.md", "vacuum into")
                .replace("$ ", "")
                .replace("/backup", backupDirectory.toString())
                .replace("~/.goldfish", service.getDataDirectory().toString());
        ProcessRunner.runCommand(backupDirectory, "sh", "-c", command);
    }

    /** Simulates a full disk: writes at file offsets beyond {@code maxBytes} fail. */
    private static void limitFileSize(ServiceProcess service, String maxBytes) {
        ProcessRunner.runCommand(
                service.getDataDirectory(),
                "prlimit",
                "--pid",
                Long.toString(service.getPid()),
                "--fsize=" + maxBytes + ":");
    }
}

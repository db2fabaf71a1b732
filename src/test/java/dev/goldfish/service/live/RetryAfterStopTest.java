package dev.goldfish.service.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetryAfterStopTest {
    private static final String APPLIED_OUTCOME = "{'stream': 'open', 'sequence': 0, 'reward': 1}";

    @Test
    void stoppedSessionAcceptsOnlyRetriesBeforeAndAfterRestart(@TempDir Path dataDirectory) {
        LiveSessionClient client;
        List<String> expectedBodies;
        try (TestService service = TestService.start("--goldfish.data=" + dataDirectory)) {
            client = LiveSessionClient.createSession(
                    service.getClient(),
                    "{'live': {" + LiveSessionClient.SPACES_JSON + ", 'outcomeSeconds': 600, 'missingReward': 0}}");
            client.sendBatch("archived", 0, 1).expectStatus(200);
            closeStream(client, "archived").expectStatus(204);
            client.sendBatch("log", 0, 15_000).expectStatus(200); // Large enough to trigger a checkpoint.
            client.sendBatch("closed", 0, 1).expectStatus(200);
            closeStream(client, "closed").expectStatus(204);
            client.sendStep("open", 0).expectStatus(200);
            expectedBodies = sendLastSteps(client);
            closeStream(client, "pending").expectStatus(204);
            client.post("outcomes", APPLIED_OUTCOME).expectStatus(200);
            client.post("stop", "").expectStatus(200);

            assertOnlyRetriesSucceed(client, expectedBodies);
        }
        try (TestService service = TestService.start("--goldfish.data=" + dataDirectory)) {
            assertOnlyRetriesSucceed(client.withApi(service.getClient()), expectedBodies);
        }
    }

    @Test
    void replicaWithStaleStateAcceptsRetry() {
        TestService service = TestService.getSharedInstance();
        LiveSessionClient client = LiveSessionClient.createSession(service.getClient());
        String expectedBody = client.sendStep("a", 0).expectStatus(200).getBody();
        LiveSession otherReplica = service.getBean(LiveSessionBackend.class)
                .loadSession(client.get("").getId());

        otherReplica.stopSession();

        assertThat(client.sendStep("a", 0).getBody()).isEqualTo(expectedBody);
        client.sendStep("a", 1).expectProblemDetail(409, "finished");
    }

    private static void assertOnlyRetriesSucceed(LiveSessionClient client, List<String> expectedBodies) {
        String expectedSession = client.get("").getBody();

        assertThat(sendLastSteps(client)).isEqualTo(expectedBodies);
        TestResponse batchResponse = client.sendBatch("log", 0, 15_000);
        assertThat(batchResponse.getJsonAt("/accepted").asInt()).isEqualTo(30_000);
        assertThat(batchResponse.getJsonAt("/policy/probabilities"))
                .isEqualTo(client.get("/policy").getJsonAt("/probabilities"));
        assertThat(client.post("outcomes", APPLIED_OUTCOME)
                        .getJsonAt("/accepted")
                        .asInt())
                .isZero();
        client.sendBatch("archived", 0, 1).expectStatus(200);
        List.of("archived", "closed", "pending")
                .forEach(stream -> closeStream(client, stream).expectStatus(204));

        List.of(
                        client.sendStep("open", 0),
                        client.sendStep("open", 2),
                        client.sendStep("unknown", 0),
                        client.sendBatch("log", 0, 1),
                        client.sendBatch("log", 1, 1),
                        client.post("outcomes", "{'stream': 'open', 'sequence': 1, 'reward': 1}"),
                        client.post("outcomes", "{'stream': 'open', 'sequence': 2, 'reward': 1}"),
                        client.post(
                                "outcomes",
                                "[" + APPLIED_OUTCOME + ", " + APPLIED_OUTCOME.replace("open", "pending") + "]"),
                        closeStream(client, "open"),
                        closeStream(client, "unknown"))
                .forEach(response -> response.expectProblemDetail(409, "finished"));
        assertThat(client.get("").getBody()).isEqualTo(expectedSession);
    }

    private static List<String> sendLastSteps(LiveSessionClient client) {
        return List.of(
                client.sendStep("open", 1).expectStatus(200).getBody(),
                client.sendStep("pending", 0).expectStatus(200).getBody());
    }

    private static TestResponse closeStream(LiveSessionClient client, String stream) {
        return client.api().delete(client.path() + "/streams/" + stream);
    }
}

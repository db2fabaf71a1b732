package dev.goldfish.service.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.service.TestService;
import dev.goldfish.service.live.streams.StepCommand;
import dev.goldfish.service.platform.storage.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveStorageTest {
    /** A batch with this number of step pairs exceeds the journal size threshold and triggers a checkpoint. */
    private static final int CHECKPOINT_PAIR_COUNT = 15_000;

    @Test
    void restartPreservesStateAndEnforcesLimits(@TempDir Path dataDirectory) {
        String[] arguments = {
            "--goldfish.data=" + dataDirectory, "--goldfish.limits.streams=2", "--goldfish.limits.batch-steps=30000"
        };
        LiveSessionClient client;
        List<String> expectedBodies = new ArrayList<>();
        try (TestService service = TestService.start(arguments)) {
            client = LiveSessionClient.createSession(service.getClient());
            client.sendBatch("log", 0, CHECKPOINT_PAIR_COUNT + 1)
                    .expectProblemDetail(413, "goldfish.limits.batch-steps");
            expectedBodies.add(client.sendStep("closed", 0).expectStatus(200).getBody());
            client.sendStep("open", 0).expectStatus(200);
            client.sendBatch("log", 0, 1).expectProblemDetail(413, "goldfish.limits.streams");
            service.getClient().delete(client.path() + "/streams/closed").expectStatus(204);
            client.sendBatch("log", 0, CHECKPOINT_PAIR_COUNT).expectStatus(200);
            expectedBodies.add(client.sendBatch("log", 1, 500).expectStatus(200).getBody());
            expectedBodies.add(client.sendStep("open", 1).expectStatus(200).getBody());
            expectedBodies.add(client.get("/q-values").getBody());
        }
        try (TestService service = TestService.start(arguments)) {
            client = client.withApi(service.getClient());
            assertThat(List.of(
                            client.sendStep("closed", 0),
                            client.sendBatch("log", 1, 500),
                            client.sendStep("open", 1),
                            client.get("/q-values")))
                    .map(response -> response.getBody())
                    .isEqualTo(expectedBodies);
            assertThat(client.getStepCount()).isEqualTo(31_003);
            client.sendStep("closed", 2).expectProblemDetail(409, "expected sequence 1");
            client.sendStep("closed", 1).expectProblemDetail(413);
        }
    }

    @Test
    void failedCommitIsRolledBack() {
        TestService service = TestService.getSharedInstance();
        LiveSessionClient client = LiveSessionClient.createSession(service.getClient());
        client.sendStep("a", 0).expectStatus(200);
        LiveSession session = service.getBean(LiveSessionBackend.class)
                .getSession(client.get("").getId());
        assertThatThrownBy(() -> session.executeCommand(handler -> {
                    handler.handleStep(new StepCommand("a", 1, 0, 9, null, false, RolloutBuffer.CONTINUING));
                    throw new IllegalStateException("injected failure");
                }))
                .hasMessage("injected failure");
        client.sendStep("a", 1).expectStatus(200);
        assertThat(client.get("").getJsonAt("/progress/estimate").asDouble()).isOne();
        assertThat(client.getStepCount()).isEqualTo(2);
    }

    @Test
    void concurrentCallsAreGroupCommittedAndCountedOnce() {
        TestService service = TestService.getSharedInstance();
        LiveSessionClient client = LiveSessionClient.createSession(service.getClient());
        int streamCount = 32;
        int stepsPerStream = 20;
        try (ExecutorService executor = Executors.newCachedThreadPool()) {
            IntStream.range(0, streamCount)
                    .mapToObj(i -> CompletableFuture.runAsync(
                            () -> sendEachStepTwice(client, "s" + i, stepsPerStream), executor))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        assertThat(client.getStepCount()).isEqualTo((long) streamCount * stepsPerStream);
        Integer commitCount = service.getBean(Database.class)
                .getReadClient()
                .sql("select count(*) from live_log where session_id = ?")
                .param(client.get("").getId())
                .query(Integer.class)
                .single();
        assertThat(commitCount).isLessThan(streamCount * stepsPerStream);
    }

    private static void sendEachStepTwice(LiveSessionClient client, String stream, int stepCount) {
        for (int sequence = 0; sequence < stepCount; sequence++) {
            client.sendStep(stream, sequence).expectStatus(200);
            client.sendStep(stream, sequence).expectStatus(200);
        }
    }
}

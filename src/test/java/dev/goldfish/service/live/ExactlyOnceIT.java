package dev.goldfish.service.live;

import static dev.goldfish.service.sessions.SessionClient.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.PostgresCluster;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.TestResponse;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Verifies that every acknowledged step is counted exactly once across process crashes and database outages. */
@Tag("system")
class ExactlyOnceIT {
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final AtomicLong acknowledgedStepCount = new AtomicLong();
    private volatile List<LiveSessionClient> nodeClients;
    private volatile CompletableFuture<Boolean> serviceRestarted = CompletableFuture.completedFuture(true);
    private volatile boolean stopRequested;

    @AfterEach
    void stopClients() {
        stopRequested = true;
        executor.shutdownNow();
    }

    @Test
    void countsEachStepOnceAcrossTwentyProcessKills() {
        try (ServiceProcess service = new ServiceProcess().withAotCache().start()) {
            nodeClients = List.of(LiveSessionClient.createSession(service.getClient()));
            List<CompletableFuture<Void>> clientTasks = startClients(32);
            for (int i = 0; i < 20; i++) {
                awaitAdditionalSteps(clientTasks, 400);
                serviceRestarted = new CompletableFuture<>();
                service.kill();
                nodeClients =
                        List.of(nodeClients.getFirst().withApi(service.start().getClient()));
                serviceRestarted.complete(true);
            }
            stopClientsAndAssertStepCount(clientTasks);
        }
    }

    @Test
    void countsEachStepOnceWhenStreamsAlternateBetweenTwoNodes() {
        try (PostgresCluster postgres = new PostgresCluster();
                ServiceProcess firstNode = new ServiceProcess()
                        .withEnvironmentVariable("SPRING_DATASOURCE_URL", postgres.getJdbcUrl("live"))
                        .start();
                ServiceProcess secondNode = new ServiceProcess()
                        .withEnvironmentVariable("SPRING_DATASOURCE_URL", postgres.getJdbcUrl("live"))
                        .start()) {
            LiveSessionClient firstClient = LiveSessionClient.createSession(firstNode.getClient());
            LiveSessionClient secondClient = firstClient.withApi(secondNode.getClient());
            nodeClients = List.of(firstClient, secondClient);
            List<CompletableFuture<Void>> clientTasks = startClients(16);
            awaitAdditionalSteps(clientTasks, 1000);
            postgres.stopImmediately();
            postgres.start();
            awaitAdditionalSteps(clientTasks, 5000);
            stopClientsAndAssertStepCount(clientTasks);
            assertThat(firstClient.get("/q-values").getBody())
                    .isEqualTo(secondClient.get("/q-values").getBody());

            secondClient.post("stop", "").expectStatus(200);
            firstClient.sendStep("new", 0).expectProblemDetail(409, "finished");
            assertThat(firstClient.get("/policy").getBody())
                    .isEqualTo(secondClient.get("/policy").getBody());
        }
    }

    private List<CompletableFuture<Void>> startClients(int clientCount) {
        return IntStream.range(0, clientCount)
                .mapToObj(i -> CompletableFuture.runAsync(() -> runClient("s" + i), executor))
                .toList();
    }

    /** Sends every third step again, to the next node if there is one, and expects an identical response. */
    private void runClient(String stream) {
        for (int sequence = 0; !stopRequested; sequence++) {
            String responseBody = sendStepWithRetry(stream, sequence, sequence);
            acknowledgedStepCount.incrementAndGet();
            if (sequence % 3 == 0) {
                assertThat(sendStepWithRetry(stream, sequence, sequence + 1)).isEqualTo(responseBody);
            }
        }
    }

    private String sendStepWithRetry(String stream, int sequence, int nodeIndex) {
        while (!executor.isShutdown()) {
            try {
                TestResponse response =
                        nodeClients.get(nodeIndex % nodeClients.size()).sendStep(stream, sequence);
                if (response.getStatus() != 503) {
                    return response.expectStatus(200).getBody();
                }
            } catch (UncheckedIOException _) {
                serviceRestarted.orTimeout(5, TimeUnit.MINUTES).join();
            }
        }
        throw new CancellationException();
    }

    /** Rethrows the exception of a failed client task. */
    private void awaitAdditionalSteps(List<CompletableFuture<Void>> clientTasks, int stepCount) {
        long targetStepCount = acknowledgedStepCount.get() + stepCount;
        waitUntil(() -> acknowledgedStepCount.get() >= targetStepCount
                || clientTasks.stream().anyMatch(CompletableFuture::isDone));
        clientTasks.forEach(task -> task.getNow(null));
    }

    private void stopClientsAndAssertStepCount(List<CompletableFuture<Void>> clientTasks) {
        stopRequested = true;
        clientTasks.forEach(CompletableFuture::join);
        nodeClients.forEach(client -> assertThat(client.getStepCount()).isEqualTo(acknowledgedStepCount.get()));
    }
}

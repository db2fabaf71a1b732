package dev.goldfish.service.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.ProcessRunner;
import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.problems.BuiltInProblemType;
import dev.goldfish.core.training.Algorithm;
import dev.goldfish.core.training.Settings;
import dev.goldfish.core.training.Training;
import dev.goldfish.service.ApiClient;
import dev.goldfish.service.PostgresCluster;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.TestResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs several service processes against one PostgreSQL server. */
@Tag("system")
class ClusterIT {
    private static final int SESSIONS_PER_BATCH = 50;
    private static final int WORKERS_PER_NODE = 2;
    private static final long STEPS_PER_SESSION = 10_000_000;

    private final PostgresCluster postgres = new PostgresCluster();
    private final List<String> sessionPaths = new ArrayList<>();

    @AfterEach
    void closePostgres() {
        postgres.close();
    }

    @Test
    void sessionsProduceIdenticalPoliciesAfterNodeAndDatabaseFailures() {
        try (ServiceProcess firstNode = startNode("goldfish");
                ServiceProcess secondNode = startNode("goldfish")) {
            startSessionBatch(firstNode, secondNode);
            firstNode.kill();
            awaitAllFinished(secondNode);
            firstNode.start();

            startSessionBatch(firstNode, secondNode);
            sendSignal("STOP", secondNode);
            awaitAllFinished(firstNode);
            sendSignal("CONT", secondNode);

            startSessionBatch(firstNode, secondNode);
            postgres.stopImmediately();
            SessionClient.waitUntil(() ->
                    firstNode.getClient().get("/actuator/health/readiness").getStatus() == 503);
            secondNode
                    .getClient()
                    .post("/sessions", SessionClient.LONG_RUNNING_REQUEST)
                    .expectProblemDetail(503, "send it again");
            postgres.start();
            SessionClient.waitUntil(() -> Stream.of(firstNode, secondNode)
                    .allMatch(node ->
                            node.getClient().get("/actuator/health/readiness").getStatus() == 200));
            startSessionBatch(firstNode, secondNode);

            SessionClient sessionClient = new SessionClient(secondNode.getClient());
            List<JsonNode> actualPolicies = sessionPaths.stream()
                    .map(path -> sessionClient.awaitFinished(path).getJsonAt("/result/policy/probabilities"))
                    .toList();
            assertThat(actualPolicies)
                    .isEqualTo(IntStream.range(0, 4 * SESSIONS_PER_BATCH)
                            .parallel()
                            .mapToObj(ClusterIT::computeExpectedPolicy)
                            .toList());
        }
    }

    @Test
    void anyNodeServesSessionAndDatabaseDumpRestoresIt() {
        String path;
        JsonNode stoppedSession;
        try (ServiceProcess firstNode = startNode("goldfish")) {
            path = new SessionClient(firstNode.getClient()).createSession(SessionClient.LONG_RUNNING_REQUEST);
            try (ServiceProcess secondNode = startNode("goldfish")) {
                ApiClient api = secondNode.getClient();
                CompletableFuture<TestResponse> events = CompletableFuture.supplyAsync(() -> api.get(path + "/events"));
                assertThat(api.post(path + "/pause").getJsonAt("/status").asString())
                        .isEqualTo("paused");
                api.post(path + "/actions", Map.of("observation", "no-wall")).expectStatus(200);
                api.post(path + "/resume").expectStatus(200);
                stoppedSession = firstNode.getClient().post(path + "/stop").getJson();
                assertThat(new SessionClient(api).awaitFinished(path).getJson()).isEqualTo(stoppedSession);
                assertThat(events.join().getBody()).contains("event: end");
                postgres.runClientCommand("pg_dump", "--format=custom", "--file=goldfish.dump", "goldfish");
            }
        }
        postgres.getJdbcUrl("restored");
        postgres.runClientCommand("pg_restore", "--dbname=restored", "goldfish.dump");
        try (ServiceProcess restoredNode = startNode("restored")) {
            assertThat(restoredNode.getClient().get(path).getJson()).isEqualTo(stoppedSession);
        }
    }

    private ServiceProcess startNode(String database) {
        return new ServiceProcess()
                .withEnvironmentVariable("SPRING_DATASOURCE_URL", postgres.getJdbcUrl(database))
                .withEnvironmentVariable("GOLDFISH_SESSIONS_WORKERS", Integer.toString(WORKERS_PER_NODE))
                .withEnvironmentVariable("GOLDFISH_SESSIONS_CHECKPOINTEVERY", "100ms")
                .withEnvironmentVariable("GOLDFISH_SESSIONS_DEADAFTER", "4s")
                .withJvmOption("-XX:TieredStopAtLevel=4")
                .start();
    }

    private static JsonNode computeExpectedPolicy(int seed) {
        Problem problem = BuiltInProblemType.fromName("grid-world").createProblem(Map.of(), Limits.DEFAULT);
        Training training = new Training(
                problem, Settings.of(Algorithm.JSJ, STEPS_PER_SESSION, seed), null, Limits.DEFAULT, Crew.ALONE);
        assertThat(training.advance(2 * STEPS_PER_SESSION)).isFalse();
        return JsonMapper.shared()
                .valueToTree(PolicyDocument.of(training.result(false).policy(), null, null)
                        .probabilities());
    }

    /** Returns when more sessions are running than one node has workers, so a failure of either node interrupts some. */
    private void startSessionBatch(ServiceProcess firstNode, ServiceProcess secondNode) {
        for (int i = 0; i < SESSIONS_PER_BATCH; i++) {
            ApiClient api = (i % 2 == 0 ? firstNode : secondNode).getClient();
            sessionPaths.add(new SessionClient(api)
                    .createSession(SessionClient.createGridWorldRequest(STEPS_PER_SESSION, sessionPaths.size())));
        }
        SessionClient.waitUntil(() -> countSessions(firstNode, "running") > WORKERS_PER_NODE);
    }

    private void awaitAllFinished(ServiceProcess node) {
        sessionPaths.forEach(new SessionClient(node.getClient())::awaitFinished);
    }

    private static int countSessions(ServiceProcess node, String status) {
        return node.getClient()
                .get("/sessions?limit=1&status=" + status)
                .getJsonAt("/total")
                .asInt();
    }

    private static void sendSignal(String signalName, ServiceProcess node) {
        ProcessRunner.runCommand(Path.of("."), "sh", "-c", "kill -%s %d".formatted(signalName, node.getPid()));
    }
}

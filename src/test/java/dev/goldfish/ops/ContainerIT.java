package dev.goldfish.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.ProcessRunner;
import dev.goldfish.service.PostgresCluster;
import dev.goldfish.service.RawHttpClient;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the Dockerfile's commands with the compose file's environment, outside a container. */
@Tag("system")
class ContainerIT {
    @TempDir
    private static Path appDirectory;

    private static Dockerfile dockerfile;
    private static ComposeFile compose;

    @BeforeAll
    static void buildImageDirectory() throws IOException {
        dockerfile = Dockerfile.load();
        compose = ComposeFile.load();
        for (String copy : dockerfile.findArguments("COPY --from=build").toList()) {
            Path artifact = Path.of("/build").relativize(Path.of(copy.split(" ", 2)[0]));
            Files.copy(artifact, appDirectory.resolve(artifact.getFileName()));
        }
        ProcessRunner.runCommand(
                appDirectory,
                "sh",
                "-c",
                "java " + dockerfile.findArguments("RUN java").findFirst().orElseThrow());
    }

    @Test
    void serviceTrainsChecksHostAndReportsHealth() throws IOException {
        try (ServiceProcess goldfish = createContainerProcess("goldfish").start()) {
            new SessionClient(goldfish.getClient()).runSession(SessionClient.createGridWorldRequest(1000, 1));
            assertThat(scrapeMetrics(goldfish, "goldfish")).startsWith("HTTP/1.1 200");
            assertThat(scrapeMetrics(goldfish, "untrusted")).startsWith("HTTP/1.1 403");
            assertThat(isHealthy(goldfish)).isTrue();
            goldfish.stop();
            assertThat(isHealthy(goldfish)).isFalse();
        }
    }

    @Test
    void nodesShareSessionsAndBecomeUnhealthyWithoutDatabase() throws IOException {
        try (PostgresCluster postgres = new PostgresCluster();
                ServiceProcess first = startNode("node-1", postgres);
                ServiceProcess second = startNode("node-2", postgres)) {
            String session =
                    new SessionClient(first.getClient()).createSession(SessionClient.createGridWorldRequest(1000, 1));
            new SessionClient(second.getClient()).awaitFinished(session);
            assertThat(scrapeMetrics(second, "node-2")).startsWith("HTTP/1.1 200");
            assertThat(isHealthy(first)).isTrue();
            postgres.stopImmediately();
            SessionClient.waitUntil(() -> !isHealthy(first));
        }
    }

    /** Overrides only the address, the port and the data directory. */
    private static ServiceProcess createContainerProcess(String service) {
        ServiceProcess process =
                new ServiceProcess().withCommand(appDirectory, dockerfile.getExecCommand("ENTRYPOINT"));
        String data = process.getDataDirectory().toString();
        dockerfile.getEnvironment().forEach(process::withEnvironmentVariable);
        compose.getEnvironment(service).forEach(process::withEnvironmentVariable);
        // Makes an unusable AOT cache an error; by default the JVM ignores it.
        return process.withJvmOption("-XX:AOTMode=on")
                .withEnvironmentVariable("SERVER_ADDRESS", "127.0.0.1")
                .withEnvironmentVariable("SERVER_PORT", "0")
                .withEnvironmentVariable("GOLDFISH_DATA", data);
    }

    /** The PostgreSQL image creates a user and a database with the same name. */
    private static ServiceProcess startNode(String service, PostgresCluster postgres) {
        String user = compose.getEnvironment("postgres").get("POSTGRES_USER");
        String url = compose.getEnvironment(service).get("SPRING_DATASOURCE_URL");
        return createContainerProcess(service)
                .withEnvironmentVariable(
                        "SPRING_DATASOURCE_URL",
                        url.replace("//postgres/", "//" + postgres.createOwnerAndGetAddress(user) + "/"))
                .start();
    }

    private static String scrapeMetrics(ServiceProcess service, String host) throws IOException {
        return RawHttpClient.sendRequest(
                service.getClient(), "", "GET /actuator/prometheus HTTP/1.1", "Host: " + host + ":8080");
    }

    private static boolean isHealthy(ServiceProcess service) throws IOException {
        ProcessBuilder check = new ProcessBuilder(dockerfile.getExecCommand("HEALTHCHECK"));
        check.environment()
                .putAll(Map.of(
                        "SERVER_PORT", Integer.toString(service.getClient().port())));
        return check.start().onExit().join().exitValue() == 0;
    }
}

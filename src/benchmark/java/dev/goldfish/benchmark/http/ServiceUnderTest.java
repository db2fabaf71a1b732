package dev.goldfish.benchmark.http;

import static dev.goldfish.benchmark.support.Measurements.measureMedianWallTime;

import dev.goldfish.benchmark.support.BenchmarkModelFile;
import dev.goldfish.service.ApiClient;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.sessions.SessionClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs the packaged jar on an empty data directory. The process is started and warmed up on first use. */
public final class ServiceUnderTest implements AutoCloseable {
    private static final Path JAR_PATH = BenchmarkModelFile.BUILD_DIRECTORY.resolve("goldfish.jar");
    private static final double WARMUP_SECONDS = 4;

    private final Map<String, String> environmentVariables;
    private ServiceProcess process;

    public ServiceUnderTest() {
        this(Map.of());
    }

    ServiceUnderTest(Map<String, String> environmentVariables) {
        this.environmentVariables = environmentVariables;
    }

    /** Returns an unstarted process with the optimizing JIT compiler enabled. */
    static ServiceProcess createProcess() {
        List<String> command = List.of("java", "-jar", JAR_PATH.toString());
        return new ServiceProcess().withJvmOption("-XX:TieredStopAtLevel=4").withCommand(Path.of("."), command);
    }

    private ServiceProcess getOrStartProcess() {
        if (process == null) {
            process = createProcess();
            environmentVariables.forEach(process::withEnvironmentVariable);
            process.start();
            String warmupRequest = SessionClient.createGridWorldRequest(100_000, 1);
            try (KeepAliveConnection connection = openConnection()) {
                measureMedianWallTime(
                        WARMUP_SECONDS,
                        () -> BenchmarkRequests.postAndAwaitFinished(connection, "/sessions", warmupRequest));
            }
        }
        return process;
    }

    KeepAliveConnection openConnection() {
        return new KeepAliveConnection(getClient().port());
    }

    ApiClient getClient() {
        return getOrStartProcess().getClient();
    }

    Path getDataDirectory() {
        return getOrStartProcess().getDataDirectory();
    }

    double getTotalCpuSeconds() {
        ProcessHandle.Info info =
                ProcessHandle.of(getOrStartProcess().getPid()).orElseThrow().info();
        return (double) info.totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }

    /** Stores a model, and returns the request fields that reference it. */
    Map<String, Object> uploadModel(byte[] content) {
        return Map.of(
                "modelId",
                getClient().post("/models", content).expectStatus(201).getId());
    }

    /** Calls {@link BenchmarkRequests#postAndAwaitFinished} on a new connection. */
    void postAndAwaitFinished(String path, String request) {
        try (KeepAliveConnection connection = openConnection()) {
            BenchmarkRequests.postAndAwaitFinished(connection, path, request);
        }
    }

    @Override
    public void close() {
        if (process != null) {
            process.close();
        }
    }
}

package dev.goldfish.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.goldfish.ProcessRunner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the packaged jar as a child process, for {@code *IT} tests. Its data directory persists across restarts. */
public final class ServiceProcess implements AutoCloseable {
    private static final Pattern LISTENING_PATTERN = Pattern.compile("Listening on http://\\S+:(\\d+)");
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private final Path tempDirectory = TestService.createTempDirectory();
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> jvmOptions = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1"));
    private Path workingDirectory = Path.of(".");
    private List<String> arguments = List.of("-jar", "target/goldfish.jar");
    private Process process;
    private int port;

    public ServiceProcess() {
        withEnvironmentVariable("SERVER_PORT", "0")
                .withEnvironmentVariable(
                        "GOLDFISH_DATA", tempDirectory.resolve("data").toString());
    }

    public ServiceProcess withEnvironmentVariable(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** C2 is disabled by default for a faster start; {@code -XX:TieredStopAtLevel=4} enables it. */
    public ServiceProcess withJvmOption(String option) {
        jvmOptions.add(option);
        return this;
    }

    /** Replaces the {@code java} command line and its working directory. */
    public ServiceProcess withCommand(Path workingDirectory, List<String> command) {
        assertThat(command).startsWith("java");
        this.workingDirectory = workingDirectory;
        arguments = command.subList(1, command.size());
        return this;
    }

    /** Extracts the jar and creates an AOT cache, as docs/operations.md describes, which speeds up each later start. */
    public ServiceProcess withAotCache() {
        Path extracted = tempDirectory.resolve("extracted");
        Path cache = tempDirectory.resolve("goldfish.aot");
        String jar = extracted.resolve("goldfish.jar").toString();
        ProcessRunner.runCommand(
                workingDirectory,
                JAVA,
                "-Djarmode=tools",
                "-jar",
                arguments.getLast(),
                "extract",
                "--destination",
                extracted.toString());
        ProcessRunner.runCommand(
                workingDirectory,
                JAVA,
                "-XX:AOTCacheOutput=" + cache,
                "-XX:TieredStopAtLevel=1",
                "-Dspring.context.exit=onRefresh",
                "-jar",
                jar,
                "--goldfish.data=" + tempDirectory.resolve("training"));
        return withCommand(workingDirectory, List.of("java", "-XX:AOTMode=on", "-XX:AOTCache=" + cache, "-jar", jar));
    }

    /** Starts or restarts the process and waits for readiness. The port is ephemeral unless SERVER_PORT is set. */
    public ServiceProcess start() {
        launchProcess();
        await().atMost(TIMEOUT).until(() -> LISTENING_PATTERN.matcher(readLog()).find() || !process.isAlive());
        Matcher listening = LISTENING_PATTERN.matcher(readLog());
        assertThat(listening.find()).as(readLog()).isTrue();
        port = Integer.parseInt(listening.group(1));
        await().atMost(TIMEOUT)
                .until(() -> getClient().get("/actuator/health/readiness").getStatus() != 503);
        return this;
    }

    /** Starts the process, asserts a non-zero exit status, and returns the log. */
    public String startExpectingFailure() {
        launchProcess();
        assertThat(awaitExit()).as(readLog()).isNotZero();
        return readLog();
    }

    private void launchProcess() {
        List<String> command = new ArrayList<>();
        command.add(JAVA);
        command.addAll(jvmOptions);
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(workingDirectory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(tempDirectory.resolve("log").toFile());
        builder.environment().putAll(environment);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    public ApiClient getClient() {
        return new ApiClient(port);
    }

    public Path getDataDirectory() {
        return Path.of(environment.get("GOLDFISH_DATA"));
    }

    public long getPid() {
        return process.pid();
    }

    /** Returns the output since the last start. */
    public String readLog() {
        try {
            return Files.readString(tempDirectory.resolve("log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGTERM and waits for the exit. */
    public void stop() {
        process.destroy();
        awaitExit();
    }

    /** Sends SIGKILL and waits for the exit. */
    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    private int awaitExit() {
        return process.onExit()
                .orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
    }
}

package dev.goldfish.service;

import dev.goldfish.ProcessRunner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL cluster for tests, in a temporary directory and on a free loopback port. */
public final class PostgresCluster implements AutoCloseable {
    /** Contains one directory per version on Debian and Ubuntu. On other systems the executables are on the PATH. */
    private static final Path INSTALL_DIRECTORY = Path.of("/usr/lib/postgresql");

    private static final String USER = "postgres";
    private static final boolean IS_ROOT_USER = System.getProperty("user.name").equals("root");

    private final Path directory;
    private final int port;
    private final Set<String> databases = ConcurrentHashMap.newKeySet();
    private boolean running;

    public PostgresCluster() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
            directory = Files.createTempDirectory("goldfish-postgres");
            if (IS_ROOT_USER) {
                Files.setOwner(
                        directory,
                        directory
                                .getFileSystem()
                                .getUserPrincipalLookupService()
                                .lookupPrincipalByName(USER));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        runProgram("initdb", "-D", "data", "-U", USER, "-A", "trust", "-E", "UTF8", "--no-sync");
        start();
    }

    public synchronized void start() {
        String options = "-p %d -h 127.0.0.1 -k %s".formatted(port, directory);
        runProgram("pg_ctl", "-D", "data", "-l", "log", "-w", "-o", options, "start");
        running = true;
    }

    /** Simulates a crash: the next start recovers from the write-ahead log. */
    public synchronized void stopImmediately() {
        runProgram("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop");
        running = false;
    }

    /** Returns the JDBC URL of {@code database}, creating the database on first use. */
    public String getJdbcUrl(String database) {
        if (databases.add(database)) {
            runClientCommand("createdb", database);
        }
        return "jdbc:postgresql://127.0.0.1:%d/%s?user=%s".formatted(port, database, USER);
    }

    /** Creates {@code user} as the owner of a database with the same name, if absent, and returns "host:port". */
    public String createOwnerAndGetAddress(String user) {
        if (databases.add(user)) {
            runClientCommand("createuser", user);
            runClientCommand("createdb", "--owner", user, user);
        }
        return "127.0.0.1:" + port;
    }

    /**
     * Runs a client such as {@code pg_dump} against this cluster, with the cluster's directory as working directory.
     */
    public void runClientCommand(String program, String... arguments) {
        Stream<String> connectionOptions = Stream.of("-h", "127.0.0.1", "-p", Integer.toString(port), "-U", USER);
        runProgram(
                program, Stream.concat(connectionOptions, Stream.of(arguments)).toArray(String[]::new));
    }

    private void runProgram(String program, String... arguments) {
        List<String> command = new ArrayList<>(IS_ROOT_USER ? List.of("runuser", "-u", USER, "--") : List.of());
        command.add(findExecutable(program));
        command.addAll(List.of(arguments));
        ProcessRunner.runCommand(directory, command.toArray(String[]::new));
    }

    private static String findExecutable(String program) {
        String[] versions =
                Objects.requireNonNullElse(INSTALL_DIRECTORY.toFile().list(), new String[0]);
        return Stream.of(versions)
                .max(Comparator.naturalOrder())
                .map(latestVersion -> INSTALL_DIRECTORY
                        .resolve(latestVersion)
                        .resolve("bin")
                        .resolve(program)
                        .toString())
                .orElse(program);
    }

    @Override
    public synchronized void close() {
        if (running) {
            stopImmediately();
        }
        FileSystemUtils.deleteRecursively(directory.toFile());
    }
}

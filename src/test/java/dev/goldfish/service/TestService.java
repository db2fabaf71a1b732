package dev.goldfish.service;

import dev.goldfish.Goldfish;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs the service in the test JVM, on a free port and by default with a new data directory. */
public final class TestService implements AutoCloseable {
    /** With {@code -Dtest.database=postgresql}, each data directory maps to a database in a temporary cluster. */
    public static final boolean USES_POSTGRES = "postgresql".equals(System.getProperty("test.database"));

    private static final String DATA_ARGUMENT_PREFIX = "--goldfish.data=";

    private final ConfigurableApplicationContext context;

    private TestService(ConfigurableApplicationContext context) {
        this.context = context;
    }

    /** Returns the instance that is started once for all tests. It may contain the data of other tests. */
    public static TestService getSharedInstance() {
        return SharedServiceHolder.SERVICE;
    }

    /** Starts a dedicated instance, in 1 to 2 seconds, with arguments such as {@code --goldfish.limits.states=10}. */
    public static TestService start(String... arguments) {
        String dataArgument = Stream.of(arguments)
                .filter(argument -> argument.startsWith(DATA_ARGUMENT_PREFIX))
                .findAny()
                .orElseGet(() -> DATA_ARGUMENT_PREFIX + createTempDirectory());
        Set<String> allArguments =
                new LinkedHashSet<>(List.of("--server.port=0", "--logging.level.dev.goldfish=warn", dataArgument));
        if (USES_POSTGRES) {
            String databaseName = "d" + Integer.toHexString(dataArgument.hashCode());
            allArguments.add("--spring.datasource.url=" + PostgresClusterHolder.CLUSTER.getJdbcUrl(databaseName));
        }
        allArguments.addAll(List.of(arguments));
        return new TestService(SpringApplication.run(Goldfish.class, allArguments.toArray(String[]::new)));
    }

    /** Creates the directory under {@code target}, so that it can be inspected after a test failure. */
    static Path createTempDirectory() {
        try {
            return Files.createTempDirectory(Files.createDirectories(Path.of("target", "test-data")), "service")
                    .toAbsolutePath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public ApiClient getClient() {
        return new ApiClient(context.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }

    public <T> T getBean(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void close() {
        context.close();
    }

    private static final class PostgresClusterHolder {
        static final PostgresCluster CLUSTER = new PostgresCluster();
    }

    private static final class SharedServiceHolder {
        static final TestService SERVICE = start();
    }
}

package dev.goldfish.service.platform.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.goldfish.service.PostgresCluster;
import dev.goldfish.service.TestService;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

@Tag("system")
class PostgresMigrationIT {
    @AutoClose
    static final PostgresCluster CLUSTER = new PostgresCluster();

    @AutoClose
    private SingleConnectionDataSource dataSource;

    @Test
    void migrationAndWaitingNodeOutlastPoolTimeouts(@TempDir Path directory) throws IOException {
        JdbcClient jdbc = connectToDatabase("slow");
        Files.writeString(directory.resolve("V1000__blocking.sql"), "select pg_advisory_xact_lock(1);");
        jdbc.sql("select pg_advisory_lock(1)").query().singleRow();
        Supplier<TestService> nodeFactory = () -> TestService.start(
                "--spring.datasource.url=" + dataSource.getUrl(),
                "--spring.flyway.locations=classpath:db/migration,filesystem:" + directory,
                "--spring.flyway.lock-retry-count=1",
                "--spring.datasource.hikari.connection-init-sql=set idle_in_transaction_session_timeout = '2s'",
                "--spring.datasource.hikari.data-source-properties.socketTimeout=2");

        CompletableFuture<TestService> firstStart =
                CompletableFuture.supplyAsync(nodeFactory, Thread::startVirtualThread);
        SessionClient.waitUntil(() -> firstStart.isDone() || countBlockedConnections(jdbc, 0) == 1);
        CompletableFuture<TestService> secondStart =
                CompletableFuture.supplyAsync(nodeFactory, Thread::startVirtualThread);
        SessionClient.waitUntil(
                () -> firstStart.isDone() || secondStart.isDone() || countBlockedConnections(jdbc, 3) == 2);
        jdbc.sql("select pg_advisory_unlock(1)").query().singleRow();

        try (TestService firstNode = firstStart.join();
                TestService secondNode = secondStart.join()) {
            secondNode.getClient().get("/sessions").expectStatus(200);
            JdbcClient nodeJdbc = firstNode.getBean(Database.class).getReadClient();
            assertThat(nodeJdbc.sql("show idle_in_transaction_session_timeout")
                            .query(String.class)
                            .single())
                    .isEqualTo("2s");
            assertThatThrownBy(() -> nodeJdbc.sql("select pg_sleep(60)").query().singleRow())
                    .hasRootCauseInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void migratesSchemaThatHasUnrelatedTable() {
        JdbcClient jdbc = connectToDatabase("unrelated");
        jdbc.sql("create table invoices as select 7 as amount").update();

        try (TestService service = TestService.start("--spring.datasource.url=" + dataSource.getUrl())) {
            new SessionClient(service.getClient()).runSession(SessionClient.createGridWorldRequest(1000, 1));
        }

        assertThat(jdbc.sql("select amount from invoices").query(Integer.class).single())
                .isEqualTo(7);
    }

    @Test
    void nameConflictAppliesNoMigrationAndSuggestedSchemaWorks() {
        JdbcClient jdbc = connectToDatabase("conflict");
        jdbc.sql("create table sessions (token text)").update();

        assertThatThrownBy(() -> TestService.start("--spring.datasource.url=" + dataSource.getUrl()))
                .cause()
                .isInstanceOf(FailureAnalyzedException.class)
                .hasMessageContaining("\"sessions\"");

        assertThat(jdbc.sql("select tablename from pg_tables where schemaname = 'public'")
                        .query(String.class)
                        .list())
                .containsExactlyInAnyOrder("sessions", "flyway_schema_history");
        jdbc.sql("create schema goldfish").update();
        try (TestService service =
                TestService.start("--spring.datasource.url=" + dataSource.getUrl() + "&currentSchema=goldfish")) {
            service.getClient().get("/sessions").expectStatus(200);
        }
    }

    @Test
    void rejectsMigrationHistoryOfAnotherApplication(@TempDir Path directory) throws IOException {
        String url = CLUSTER.getJdbcUrl("history");
        Files.writeString(directory.resolve("V1__invoices.sql"), "create table invoices (amount integer);");
        Flyway.configure()
                .dataSource(url, null, null)
                .locations("filesystem:" + directory)
                .load()
                .migrate();
        Flyway flyway = Flyway.configure().dataSource(url, null, null).load();

        assertThatThrownBy(() -> new PostgresMigrationStrategy().migrate(flyway))
                .isInstanceOf(FailureAnalyzedException.class)
                .hasMessageContaining("flyway_schema_history");
    }

    private JdbcClient connectToDatabase(String name) {
        dataSource = new SingleConnectionDataSource(CLUSTER.getJdbcUrl(name), true);
        return JdbcClient.create(dataSource);
    }

    private static int countBlockedConnections(JdbcClient jdbc, int minSeconds) {
        return jdbc.sql("""
                        select count(*) from pg_stat_activity
                        where wait_event = 'advisory' and query_start <= now() - make_interval(secs => ?)""").param(minSeconds).query(Integer.class).single();
    }
}

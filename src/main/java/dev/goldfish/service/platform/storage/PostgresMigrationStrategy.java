package dev.goldfish.service.platform.storage;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessResourceFailureException;

/**
 * Migrates a PostgreSQL schema in one transaction, on one node at a time. It uses separate connections without the
 * timeouts of storage.yaml, because the duration of a migration depends on the amount of data.
 */
final class PostgresMigrationStrategy implements FlywayMigrationStrategy {
    /** "goldfish" in ASCII. */
    private static final long ADVISORY_LOCK_KEY = 0x676f6c6466697368L;

    private static final String DUPLICATE_TABLE_SQL_STATE = "42P07";
    private static final String SEPARATE_SCHEMA_ACTION =
            "Use a separate database, or run \"create schema goldfish\" and add the parameter currentSchema=goldfish to"
                    + " SPRING_DATASOURCE_URL.";

    @Override
    public void migrate(Flyway flyway) {
        if (flyway.getConfiguration().getDataSource() instanceof HikariDataSource servicePool) {
            try (HikariDataSource migrationPool = createMigrationPool(servicePool)) {
                migrateExclusively(flyway, migrationPool);
            }
        } else {
            // spring.flyway.url or spring.flyway.user is set, so the connections do not have the pool's timeouts.
            migrateExclusively(flyway, flyway.getConfiguration().getDataSource());
        }
    }

    private static HikariDataSource createMigrationPool(HikariDataSource servicePool) {
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName("migration");
        pool.setMinimumIdle(0);
        pool.setJdbcUrl(servicePool.getJdbcUrl());
        pool.setUsername(servicePool.getUsername());
        pool.setPassword(servicePool.getPassword());
        pool.setSchema(servicePool.getSchema());
        pool.setDataSourceProperties(servicePool.getDataSourceProperties());
        pool.addDataSourceProperty("socketTimeout", "0");
        pool.addDataSourceProperty("loginTimeout", "30");
        pool.addDataSourceProperty("tcpKeepAlive", "true");
        pool.setConnectionInitSql(Objects.requireNonNullElse(servicePool.getConnectionInitSql(), "")
                + "; set idle_in_transaction_session_timeout = 0");
        return pool;
    }

    /** Flyway's own lock has a retry limit, and does not cover its decision to baseline a non-empty schema. */
    private static void migrateExclusively(Flyway flyway, DataSource dataSource) {
        try (Connection lockConnection = dataSource.getConnection();
                Statement statement = lockConnection.createStatement()) {
            lockConnection.setAutoCommit(false);
            statement.execute("select pg_advisory_xact_lock(" + ADVISORY_LOCK_KEY + ")");
            Flyway.configure(flyway.getConfiguration().getClassLoader())
                    .configuration(flyway.getConfiguration())
                    .dataSource(dataSource)
                    .group(true)
                    .load()
                    .migrate();
            lockConnection.rollback();
        } catch (SQLException e) {
            throw new DataAccessResourceFailureException("The migration could not lock the database.", e);
        } catch (FlywayValidateException e) {
            throw new FailureAnalyzedException(
                    "The table %s lists migrations that differ from Goldfish's. %s"
                            .formatted(flyway.getConfiguration().getTable(), e.getMessage()),
                    "If another application owns that table, Goldfish cannot share its schema. "
                            + SEPARATE_SCHEMA_ACTION,
                    e);
        } catch (FlywayException e) {
            if (NestedExceptionUtils.getRootCause(e) instanceof SQLException cause
                    && DUPLICATE_TABLE_SQL_STATE.equals(cause.getSQLState())) {
                throw new FailureAnalyzedException(
                        "The schema has a table or index with a name that Goldfish uses (%s)."
                                .formatted(cause.getMessage()),
                        SEPARATE_SCHEMA_ACTION,
                        e);
            }
            throw e;
        }
    }
}

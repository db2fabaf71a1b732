package dev.goldfish.service.platform.storage;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.sqlite.SQLiteConfig;

/**
 * Single-node storage in a SQLite file. All writes use one connection, because with two the driver can throw after a
 * successful commit.
 */
@Configuration(proxyBeanMethods = false)
@Conditional(SqliteConfiguration.SqliteCondition.class)
class SqliteConfiguration {
    private static final String URL_PREFIX = "jdbc:sqlite:";
    private static final int READ_POOL_SIZE = 8;
    private static final int WAL_SIZE_LIMIT_BYTES = 16 << 20;

    private final String url;

    SqliteConfiguration(@Value("${spring.datasource.url}") String url) {
        this.url = url;
    }

    static boolean isSqliteConfigured(Environment environment) {
        return environment.getRequiredProperty("spring.datasource.url").startsWith(URL_PREFIX);
    }

    @Bean
    DatabaseFileLock databaseFileLock() throws IOException {
        return new DatabaseFileLock(Path.of(url.substring(URL_PREFIX.length())));
    }

    @Bean
    @Primary
    @DependsOn("databaseFileLock")
    HikariDataSource writer() {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setJournalSizeLimit(WAL_SIZE_LIMIT_BYTES);
        config.enforceForeignKeys(true);
        config.setGetGeneratedKeys(false);
        HikariDataSource pool = createPool("writer", 1, config);
        // On macOS, fsync does not flush the drive's write cache. Other systems ignore this pragma.
        pool.setConnectionInitSql("pragma fullfsync = true");
        return pool;
    }

    /** Closes before the writer, because the last connection to close writes the final WAL checkpoint. */
    @Bean
    @DependsOn("writer")
    HikariDataSource readers() {
        HikariDataSource pool = createPool("readers", READ_POOL_SIZE, new SQLiteConfig());
        pool.setConnectionInitSql("pragma query_only = true");
        return pool;
    }

    @Bean
    Database database(HikariDataSource writer, @Qualifier("readers") HikariDataSource readers) {
        return new Database(writer, readers, false);
    }

    private HikariDataSource createPool(String name, int size, SQLiteConfig config) {
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName(name);
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(size);
        pool.setMaxLifetime(0);
        pool.setDataSourceProperties(config.toProperties());
        return pool;
    }

    static final class SqliteCondition implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return isSqliteConfigured(context.getEnvironment());
        }
    }
}

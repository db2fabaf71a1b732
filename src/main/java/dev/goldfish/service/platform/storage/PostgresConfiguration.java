package dev.goldfish.service.platform.storage;

import javax.sql.DataSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Multi-node storage in PostgreSQL, using the connection pool that Spring Boot configures. */
@Configuration(proxyBeanMethods = false)
@Conditional(PostgresConfiguration.PostgresCondition.class)
class PostgresConfiguration {
    @Bean
    Database database(DataSource dataSource) {
        return new Database(dataSource, dataSource, true);
    }

    @Bean
    PostgresMigrationStrategy migrationStrategy() {
        return new PostgresMigrationStrategy();
    }

    static final class PostgresCondition implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !SqliteConfiguration.isSqliteConfigured(context.getEnvironment());
        }
    }
}

package dev.goldfish.service.sessions.work;

import jakarta.validation.constraints.Min;
import java.time.Duration;
import org.hibernate.validator.constraints.time.DurationMin;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.validation.annotation.Validated;

/** The {@code goldfish.sessions.*} properties, documented in docs/operations.md. */
@Validated
@ConfigurationProperties("goldfish.sessions")
record WorkerProperties(
        @DefaultValue("0") @Min(0) int workers,

        @DefaultValue("2s") @DurationMin(message = "must be at least 0s")
        Duration checkpointEvery,

        @DefaultValue("15s") @DurationMin(seconds = 1, message = "must be at least {seconds}s")
        Duration deadAfter,

        @DefaultValue("4") @Min(1) int mostCrashes) {

    WorkerProperties {
        workers = workers == 0 ? Runtime.getRuntime().availableProcessors() : workers;
    }
}

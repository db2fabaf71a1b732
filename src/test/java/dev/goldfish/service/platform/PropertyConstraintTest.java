package dev.goldfish.service.platform;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class PropertyConstraintTest {
    private final ApplicationContextRunner runner =
            new ApplicationContextRunner().withUserConfiguration(PropertyScanConfiguration.class);

    @ConfigurationPropertiesScan("dev.goldfish.service")
    static class PropertyScanConfiguration {}

    @ParameterizedTest
    @CsvSource(textBlock = """
            limits.model-body,          1B, 0B
            limits.body,                1B, 0B
            limits.json-depth,          1,  0
            limits.states,              1,  0
            limits.entries,             1,  0
            limits.policy-cells,        1,  0
            limits.steps,               1,  0
            limits.simulation-steps,    1,  0
            limits.waiting-sessions,    0,  -1
            limits.experiment-sessions, 1,  0
            limits.streams,             1,  0
            limits.batch-steps,         1,  0
            limits.waiting-steps,       1,  0
            limits.heap-wait,           0s, -1ms
            sessions.workers,           0,  -1
            sessions.checkpoint-every,  0s, -1ms
            sessions.dead-after,        1s, 999ms
            sessions.most-crashes,      1,  0
            """)
    void settingBelowMinimumFailsStartup(String setting, String minimum, String invalid) {
        String name = "goldfish." + setting;
        runner.withPropertyValues(name + "=" + minimum)
                .run(context -> assertThat(context).hasNotFailed());
        runner.withPropertyValues(name + "=" + invalid)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll(name, "must be at least " + minimum));
    }
}

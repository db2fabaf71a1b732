package dev.goldfish.service.platform.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.TestService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;

/** The runner's application contexts have no web server, so they bind no address. */
class BindAddressValidatorTest {
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withUserConfiguration(BindAddressTestConfiguration.class, BindAddressValidator.class);

    @EnableConfigurationProperties({ServerProperties.class, AccessProperties.class})
    static class BindAddressTestConfiguration {}

    @Test
    void defaultAddressIsLoopback() {
        assertThat(TestService.getSharedInstance()
                        .getBean(ServerProperties.class)
                        .getAddress()
                        .isLoopbackAddress())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0.0.0.0 | ''", "'' | ''", ":: | ''", "0.0.0.0 | ' , '"})
    void nonLoopbackAddressWithoutApiKeysFailsStartup(String address, String keys) {
        runner.withPropertyValues("server.address=" + address, "goldfish.api-keys=" + keys)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("GOLDFISH_API_KEYS", "GOLDFISH_TRUSTED_HOSTS"));
    }

    @ParameterizedTest
    @CsvSource({"goldfish.api-keys=secret", "goldfish.trusted-hosts=goldfish"})
    void apiKeysOrTrustedHostsAllowNonLoopbackAddress(String setting) {
        runner.withPropertyValues("server.address=0.0.0.0", setting)
                .run(context -> assertThat(context).hasNotFailed());
    }
}

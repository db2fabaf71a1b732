package dev.goldfish.service.platform.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestService;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForwardedPrefixFilterTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();

    @ParameterizedTest
    @CsvSource({"/goldfish, /goldfish", "/tools/goldfish/, /tools/goldfish", "'/a, /b', /a/b", "/, ''"})
    void prefixAppliesOnlyToItsOwnRequest(String header, String expectedPrefix) {
        assertUrlsHavePrefix(api.withHeader("X-Forwarded-Prefix", header), expectedPrefix);
        assertUrlsHavePrefix(api, "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"//other.test", "/\\other.test", "http://other.test", "goldfish", "/a\"b", "/a?b", "/%z"})
    void rejectsPrefixThatIsNotAPath(String header) {
        api.withHeader("X-Forwarded-Prefix", header)
                .get("/swagger-ui.html")
                .expectProblemDetail(400, "X-Forwarded-Prefix");
    }

    private static void assertUrlsHavePrefix(ApiClient client, String prefix) {
        assertThat(client.get("/swagger-ui.html").getHeader("Location")).isEqualTo(prefix + "/swagger-ui/index.html");
        assertThat(client.get("/swagger-ui/swagger-initializer.js").getBody())
                .contains("\"" + prefix + "/v3/api-docs/swagger-config\"");
        assertThat(client.get("/v3/api-docs/swagger-config").getJsonAt("/url").asString())
                .isEqualTo(prefix + "/v3/api-docs");
        assertThat(client.get("/v3/api-docs").getJsonAt("/servers/0/url").asString())
                .isEqualTo(prefix.isEmpty() ? "/" : prefix);
        client.get("/modles").expectProblemDetail(404, " " + prefix + "/swagger-ui.html");
    }
}

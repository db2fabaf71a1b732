package dev.goldfish.service.platform.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.RawHttpClient;
import dev.goldfish.service.TestService;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockFilterChain;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

class TrustedHostFilterTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();

    @ParameterizedTest
    @CsvSource({
        "localhost:8080, 200",
        "LOCALHOST, 200",
        "127.0.0.1, 200",
        "[::1]:1, 200",
        "other.test, 403",
        "localhost.other.test, 403",
        "127.0.0.1.other.test:8080, 403"
    })
    void acceptsOnlyLoopbackHostsByDefault(String host, int expectedStatus) throws IOException {
        assertThat(RawHttpClient.sendRequest(api, "", "GET /problems HTTP/1.1", "Host: " + host))
                .startsWith("HTTP/1.1 " + expectedStatus);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://other.test", "http://127.0.0.1:1", "null"})
    void rejectsCrossOriginRequest(String origin) {
        api.withHeader("Origin", origin)
                .post("/evaluations", "{\"problem\": \"two-state\"}")
                .expectProblemDetail(403, "Origin");
    }

    @Test
    void acceptsSameOriginRequest() {
        api.withHeader("Origin", api.resolveUri("").toString())
                .post("/evaluations", "{\"problem\": \"two-state\"}")
                .expectStatus(200);
    }

    @ParameterizedTest
    @CsvSource({
        "/actuator/health, 200",
        "/actuator/health/liveness, 200",
        "/actuator/health/readiness, 200",
        "/actuator/health/../prometheus, 400",
        "/actuator/prometheus, 403",
        "/sessions, 403"
    })
    void unlistedHostCanReadHealthButNoData(String path, int expectedStatus) throws IOException {
        assertThat(RawHttpClient.sendRequest(api, "", "GET " + path + " HTTP/1.1", "Host: 192.0.2.7:8080"))
                .startsWith("HTTP/1.1 " + expectedStatus);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # The proxy replaces Host or removes its port.
            127.0.0.1:8080, http://localhost:8000,  Sec-Fetch-Site,   same-origin,     200
            localhost,      http://localhost:8000,  Sec-Fetch-Site,   same-origin,     200
            127.0.0.1:8080, https://public.test,    Sec-Fetch-Site,   same-origin,     200
            127.0.0.1:8080, http://goldfish:8000,   X-Requested-With, fetch,           200
            goldfish,       http://goldfish:8000,   X-Requested-With, fetch,           200
            # Cross-origin requests.
            localhost,      http://localhost,       Sec-Fetch-Site,   same-site,       403
            127.0.0.1:8080, https://other.test,     Sec-Fetch-Site,   cross-site,      403
            127.0.0.1:8080, https://other.test,     X-Requested-With, fetch,           403
            127.0.0.1:8080, null,                   X-Requested-With, fetch,           403
            goldfish,       http://goldfish:3000,   X-Forwarded-Port, 3000,            403
            # DNS rebinding.
            other.test,     http://other.test,      X-Forwarded-Host, localhost,       403
            127.0.0.1:8080, http://other.test:8000, X-Forwarded-Host, other.test:8000, 403
            127.0.0.1:8080, http://other.test:8000, X-Requested-With, fetch,           403
            127.0.0.1:8080, http://other.test:8000, Sec-Fetch-Site,   same-origin,     403
            """)
    void acceptsOnlyOwnPageBehindProxy(String host, String origin, String header, String value, int expectedStatus)
            throws Exception {
        MockHttpServletRequest request = new MockHttpServletRequest();
        request.addHeader("Host", host);
        request.addHeader("Origin", origin);
        request.addHeader(header, value);
        MockHttpServletResponse response = new MockHttpServletResponse();

        new TrustedHostFilter(List.of("goldfish"), _ -> false).doFilter(request, response, new MockFilterChain());

        assertThat(response.getStatus()).isEqualTo(expectedStatus);
    }

    @Test
    void contentSecurityPolicyForbidsFraming() {
        assertThat(api.get("/swagger-ui/index.html").expectStatus(200).getHeader("Content-Security-Policy"))
                .contains("frame-ancestors 'none'");
    }

    @ParameterizedTest
    @CsvSource({"goldfish, 200", "localhost, 200", "other.test, 403"})
    void acceptsConfiguredTrustedHost(String host, int expectedStatus) throws Exception {
        MockHttpServletRequest request = new MockHttpServletRequest();
        request.addHeader("Host", host + ":8080");
        MockHttpServletResponse response = new MockHttpServletResponse();
        new TrustedHostFilter(List.of("goldfish"), _ -> false).doFilter(request, response, new MockFilterChain());
        assertThat(response.getStatus()).isEqualTo(expectedStatus);
    }
}

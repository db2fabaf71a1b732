package dev.goldfish.service.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.Response;
import dev.goldfish.MarkdownFile;
import dev.goldfish.service.RawHttpClient;
import dev.goldfish.service.TestService;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.convert.DurationStyle;

/** Runs the configuration of docs/proxy.md, and variants of it, in nginx. */
@Tag("system")
class ReverseProxyIT {
    private static final String SERVER_BLOCK = MarkdownFile.readCodeBlock("docs/proxy.md", "proxy_pass");
    private static final String STATIC_FILE_PATH = "/app/style/theme.css";
    private static final String TRUSTED_HOSTS_ARGUMENT = "--goldfish.trusted-hosts=goldfish.test";

    @RegisterExtension
    static final ChromiumExtension BROWSER = new ChromiumExtension();

    @AutoClose
    static final TestService SERVICE = TestService.start(TRUSTED_HOSTS_ARGUMENT);

    /** Uses the forwarded header strategy that Spring Boot selects on Kubernetes. */
    @AutoClose
    static final TestService CONTEXT_PATH_SERVICE = TestService.start(
            TRUSTED_HOSTS_ARGUMENT,
            "--server.servlet.context-path=/goldfish",
            "--server.forward-headers-strategy=native");

    @TempDir
    Path directory;

    enum ProxyVariant {
        DOCUMENTED,
        UPSTREAM_HOST,
        HOST_WITHOUT_PORT,
        CONTEXT_PATH
    }

    /** Chromium sends Sec-Fetch-Site to 127.0.0.1, but not to goldfish.test. */
    @ParameterizedTest
    @CsvSource({
        "DOCUMENTED, goldfish.test",
        "UPSTREAM_HOST, 127.0.0.1",
        "UPSTREAM_HOST, goldfish.test",
        "HOST_WITHOUT_PORT, goldfish.test",
        "CONTEXT_PATH, 127.0.0.1"
    })
    void pageCreatesSessionAndReceivesEvents(ProxyVariant variant, String host) throws IOException {
        try (NginxProcess nginx = startNginx(variant)) {
            String baseUrl = buildBaseUrl(host, nginx);
            BROWSER.getPage().navigate(baseUrl);
            assertThat(BROWSER.findBySelector(".command")).containsText("curl '" + baseUrl + "/sessions?");

            BROWSER.findButton("Start learning").click();
            assertThat(BROWSER.findBySelector(".badge")).isVisible();
            nginx.getClient().post("/goldfish" + BROWSER.getCurrentRoute() + "/stop");

            assertThat(BROWSER.findBySelector(".badge")).hasText("finished");
            BROWSER.getPage().navigate("about:blank");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"UPSTREAM_HOST", "CONTEXT_PATH"})
    void swaggerUiPostsUnderPrefix(ProxyVariant variant) throws IOException {
        try (NginxProcess nginx = startNginx(variant)) {
            String baseUrl = buildBaseUrl("goldfish.test", nginx);
            Page page = BROWSER.getPage();
            page.navigate(baseUrl + "/swagger-ui.html");
            page.locator(".opblock-post:has([data-path='/evaluations']) .opblock-summary-control")
                    .click();
            page.locator("textarea.body-param__text").fill("{\"problem\": \"two-state\"}");

            Response response = page.waitForResponse(
                    "**/evaluations", () -> BROWSER.findButton("Execute").click());

            assertThat(response.url()).isEqualTo(baseUrl + "/evaluations");
            assertThat(response.status()).isEqualTo(200);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DOCUMENTED", "CONTEXT_PATH"})
    void locationResolvesThroughProxy(ProxyVariant variant) throws IOException {
        String session = SessionClient.createGridWorldRequest(1000, 1);
        // The model exceeds nginx's default body limit of 1 MB.
        String model = "# comment\n".repeat(200_000) + Files.readString(Path.of("examples/maintenance.pomdp"));
        Map<String, String> bodiesByPath = Map.of(
                "/goldfish/models", model,
                "/goldfish/sessions", session,
                "/goldfish/experiments", "{\"session\": %s, \"seeds\": 2}".formatted(session));
        try (NginxProcess nginx = startNginx(variant)) {
            bodiesByPath.forEach((path, body) -> {
                String location =
                        nginx.getClient().post(path, body).expectStatus(201).getHeader("Location");

                assertThat(location).startsWith(path + "/");
                nginx.getClient().get(location).expectStatus(200);
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void foreignPageCannotCreateSession(ProxyVariant variant) throws IOException {
        BROWSER.expectFailedRequests("403");
        BROWSER.expectFailedRequests("404"); // The favicon of a static file.
        try (NginxProcess nginx = startNginx(variant)) {
            Page page = BROWSER.getPage();
            // A static file provides a document with the foreign origin.
            page.navigate(buildBaseUrl("foreign.test", nginx) + STATIC_FILE_PATH);
            Object reboundStatus = page.evaluate("""
                    async () => {
                      const headers = { "X-Forwarded-Host": "localhost", "X-Requested-With": "fetch" };
                      return (await fetch("/goldfish/sessions", { method: "POST", headers })).status;
                    }""");
            page.navigate("http://goldfish.test:" + SERVICE.getClient().port() + STATIC_FILE_PATH);
            page.evaluate(
                    "(html) => { document.body.innerHTML = html; }",
                    "<form method=post action='%s/sessions'><button>Send</button></form>"
                            .formatted(buildBaseUrl("goldfish.test", nginx)));
            Response crossOriginResponse = page.waitForResponse(
                    "**/sessions", () -> BROWSER.findButton("Send").click());

            assertThat(reboundStatus).isEqualTo(403);
            assertThat(crossOriginResponse.status()).isEqualTo(403);
        }
    }

    @ParameterizedTest
    @CsvSource({"/goldfish/actuator/health/liveness, 200", "/goldfish/sessions, 403"})
    void forwardedHostDoesNotMakeHostTrusted(String path, int expectedStatus) throws IOException {
        String response = RawHttpClient.sendRequest(
                CONTEXT_PATH_SERVICE.getClient(),
                "",
                "GET " + path + " HTTP/1.1",
                "Host: foreign.test",
                "X-Forwarded-Host: localhost");

        assertThat(response).startsWith("HTTP/1.1 " + expectedStatus);
    }

    @Test
    void redirectToContextRootIsRelative() {
        assertThat(CONTEXT_PATH_SERVICE.getClient().get("/goldfish").getHeader("Location"))
                .isEqualTo("/goldfish/");
    }

    @Test
    void eventSourceClosesAfterOneEndEvent() throws IOException {
        String sessionId = new SessionClient(SERVICE.getClient())
                .runSession(SessionClient.createGridWorldRequest(1000, 1))
                .getId();
        try (NginxProcess nginx = startNginx(ProxyVariant.DOCUMENTED)) {
            BROWSER.getPage().navigate(buildBaseUrl("127.0.0.1", nginx));

            Object endEventCount = BROWSER.getPage().evaluate("""
                    (url) => new Promise((resolve) => {
                      const source = new EventSource(url);
                      let count = 0;
                      source.addEventListener("end", () => ++count > 1 && resolve(count));
                      source.onerror = () => source.readyState === EventSource.CLOSED && resolve(count);
                    })""", "sessions/" + sessionId + "/events");

            assertThat(endEventCount).isEqualTo(1);
        }
    }

    @Test
    void readTimeoutExceedsLongestLongPoll() {
        Duration readTimeout =
                DurationStyle.detectAndParse(SERVER_BLOCK.replaceAll("(?s).*proxy_read_timeout (\\w+);.*", "$1"));

        SERVICE.getClient()
                .get("/sessions/unknown?wait=" + readTimeout.toSeconds())
                .expectProblemDetail(400, "wait must be from 0 to");
    }

    private NginxProcess startNginx(ProxyVariant variant) throws IOException {
        String serverBlock = switch (variant) {
            case DOCUMENTED -> SERVER_BLOCK;
            case UPSTREAM_HOST -> replaceRequired(SERVER_BLOCK, "proxy_set_header Host $http_host;", "");
            case HOST_WITHOUT_PORT -> replaceRequired(SERVER_BLOCK, "$http_host", "$host");
            case CONTEXT_PATH ->
                replaceRequired(
                        replaceRequired(SERVER_BLOCK, ":8080/", ":8080"),
                        "proxy_set_header X-Forwarded-Prefix /goldfish;",
                        "");
        };
        TestService service = variant == ProxyVariant.CONTEXT_PATH ? CONTEXT_PATH_SERVICE : SERVICE;
        return new NginxProcess(directory, serverBlock, service.getClient());
    }

    private static String replaceRequired(String text, String target, String replacement) {
        assertThat(text).contains(target);
        return text.replace(target, replacement);
    }

    private static String buildBaseUrl(String host, NginxProcess nginx) {
        return "http://%s:%d/goldfish".formatted(host, nginx.getClient().port());
    }
}

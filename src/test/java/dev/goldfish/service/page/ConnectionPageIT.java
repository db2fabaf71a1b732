package dev.goldfish.service.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.goldfish.service.ApiClient;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests API key entry, and reconnection after a service outage. */
@Tag("system")
class ConnectionPageIT {
    private static final String API_KEY = "api-key-for-the-browser-tests";

    @RegisterExtension
    static final ChromiumExtension BROWSER = new ChromiumExtension();

    @AutoClose
    static final ServiceProcess SERVICE = new ServiceProcess()
            .withEnvironmentVariable("GOLDFISH_API_KEYS", API_KEY)
            .start();

    private final ApiClient api = SERVICE.getClient().withHeader("Authorization", "Bearer " + API_KEY);
    private final SessionClient sessionClient = new SessionClient(api);

    @Test
    void promptsForApiKeyOnceAndNeverRendersIt() throws IOException {
        BROWSER.expectFailedRequests("401");
        BROWSER.openRoute(api, "/");

        submitApiKey("wrong");
        assertThat(BROWSER.findBySelector("dialog")).containsText("rejected the key");
        submitApiKey(API_KEY);
        assertThat(BROWSER.findBySelector(".command")).containsText("Bearer $GOLDFISH_API_KEY");
        assertThat(BROWSER.getPage().content() + BROWSER.getPage().url()).doesNotContain(API_KEY);

        BROWSER.openRoute(api, sessionClient.createSession(SessionClient.createGridWorldRequest(100_000, 1)));
        BROWSER.getPage().reload();
        assertThat(BROWSER.findBySelector(".badge")).hasText("finished");
        assertThat(BROWSER.downloadFile("DOT")).contains("digraph");

        BROWSER.findButton("Clear key").click();
        assertThat(BROWSER.findBySelector("dialog")).containsText("API key required");
    }

    @Test
    void sessionViewReconnectsAfterServiceIsKilledAndRestarted() {
        BROWSER.expectFailedRequests("401");
        BROWSER.expectFailedRequests("net::ERR_");
        BROWSER.expectFailedRequests("503");
        String sessionPath = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        BROWSER.openRoute(api, sessionPath);
        submitApiKey(API_KEY);
        assertThat(BROWSER.findBySelector(".legend")).containsText("Estimate");
        Locator notification = BROWSER.findBySelector(".notification:visible");

        SERVICE.kill();
        assertThat(notification).containsText("unavailable");
        Locator stepCountMetric = BROWSER.findBySelector(".metrics b").nth(1);
        String stepCountBeforeRestart = stepCountMetric.textContent();
        SERVICE.withEnvironmentVariable("SERVER_PORT", String.valueOf(api.port()))
                .start();

        assertThat(notification).hasCount(0);
        assertThat(stepCountMetric).not().hasText(stepCountBeforeRestart);
        api.post(sessionPath + "/stop").expectStatus(200);
        assertThat(BROWSER.findBySelector(".summary"))
                .hasText(sessionClient
                        .awaitFinished(sessionPath)
                        .getJsonAt("/result/summary")
                        .asString());
    }

    private static void submitApiKey(String apiKey) {
        BROWSER.findBySelector("dialog input").fill(apiKey);
        BROWSER.getPage().keyboard().press("Enter");
    }
}

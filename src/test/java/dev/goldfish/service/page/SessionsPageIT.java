package dev.goldfish.service.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import dev.goldfish.service.ApiClient;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests the views of sessions and experiments that were created through the API. */
@Tag("system")
class SessionsPageIT {
    private static final int MOBILE_VIEWPORT_WIDTH = 375;

    @RegisterExtension
    static final ChromiumExtension BROWSER = new ChromiumExtension();

    @AutoClose
    static final ServiceProcess SERVICE = new ServiceProcess().start();

    private final ApiClient api = SERVICE.getClient();
    private final SessionClient sessionClient = new SessionClient(api);

    @Test
    void sessionListPausesResumesStopsAndDeletesSession() {
        String sessionPath = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        BROWSER.openRoute(api, "/sessions");
        Locator row = findSessionRow(sessionPath);

        row.getByText("Pause").press("Enter");
        assertThat(row.locator(".badge")).hasText("paused");
        assertThat(sessionClient.getStatus(sessionPath)).isEqualTo("paused");
        BROWSER.getPage().waitForResponse("**/sessions?*", () -> {});
        assertThat(row.getByText("Resume")).isFocused();

        BROWSER.getPage().keyboard().press("Enter");
        assertThat(row.locator(".badge")).hasText("running");

        row.getByText("Stop").click();
        assertThat(row.locator(".badge")).hasText("finished");
        assertThat(api.get(sessionPath).getJsonAt("/result/stopReason").asString())
                .isEqualTo("stopped");

        row.getByText("Delete").click();
        BROWSER.findButton("Cancel").click();
        api.get(sessionPath).expectStatus(200);
        row.getByText("Delete").click();
        BROWSER.findBySelector("dialog .primary").click();
        assertThat(row).hasCount(0);
        api.get(sessionPath).expectStatus(404);
    }

    @Test
    void comparisonViewOverlaysSelectedCurvesAndPersistsAcrossReload() {
        String firstSessionPath = runGridWorldSession(50_000, 1);
        String secondSessionPath = runGridWorldSession(90_000, 2);
        BROWSER.openRoute(api, "/sessions");
        findSessionRow(firstSessionPath).getByRole(AriaRole.CHECKBOX).check();
        findSessionRow(secondSessionPath).getByRole(AriaRole.CHECKBOX).check();

        BROWSER.findButton("Compare 2 curves").click();
        assertThat(BROWSER.findBySelector("h1")).hasText("Compare sessions");
        BROWSER.getPage().reload();

        assertThat(BROWSER.findBySelector(".legend span"))
                .hasText(new String[] {"1. grid-world · jsj", "2. grid-world · jsj", "Best deterministic"});
        assertThat(BROWSER.findBySelector("tbody tr")).containsText(new String[] {"90K", "50K"});
        String linearScaleImage = readCanvasDataUrl();
        BROWSER.findByRole(AriaRole.CHECKBOX, "Log steps").check();
        assertThat(readCanvasDataUrl()).isNotEqualTo(linearScaleImage);
    }

    @Test
    void experimentViewRendersCellStatisticsAndDownloadsCsv() throws IOException {
        String experimentId = api.post("/experiments", """
                {"name": "Two learners", "session": {"problem": "grid-world", "steps": 50000}, "seeds": 3,
                 "grid": {"algorithm": ["jsj", "williams-singh"]}}""").expectStatus(201).getId();
        BROWSER.openRoute(api, "/experiments");

        BROWSER.findByRole(AriaRole.LINK, "Two learners").click();

        assertThat(BROWSER.findBySelector(".view-header")).containsText("6 finished");
        TestResponse experiment = api.get("/experiments/" + experimentId);
        assertThat(BROWSER.findBySelector(".setting")).hasText(new String[] {"jsj", "williams-singh"});
        assertThat(BROWSER.findBySelector(".strip-plot a")).hasCount(6);
        assertThat(Double.parseDouble(
                        BROWSER.findBySelector(".number b").first().textContent()))
                .isCloseTo(experiment.getJsonAt("/cells/0/statistics/median").asDouble(), within(1e-4));
        assertThat(BROWSER.downloadFile("Runs"))
                .isEqualTo(
                        api.get("/experiments/" + experimentId + "?format=csv").getBody());
    }

    @Test
    void policyTablePaginatesAndFilters5000Rows() {
        String sessionPath = sessionClient.createSession("""
                {"steps": 200000, "restarts": 1, "model": {"states": 1, "actions": ["stay", "go"], "observations": 5000,
                  "transitions": [{"probability": 1}], "emissions": [{"probability": 0.0002}],
                  "rewards": [{"action": "go", "reward": 1}]}}""");
        BROWSER.openRoute(api, sessionPath);
        Locator rowLabels = BROWSER.findBySelector(".heat-map tbody th");
        assertThat(BROWSER.findBySelector(".badge")).hasText("finished");

        assertThat(BROWSER.findBySelector(".pagination")).containsText("1–25 of 5,00");
        assertThat(rowLabels).hasCount(25);
        BROWSER.findButton("Next").click();
        assertThat(rowLabels.first()).hasText("25");
        BROWSER.findByRole(AriaRole.SEARCHBOX, "Filter rows").fill("4999");
        assertThat(rowLabels).hasText(new String[] {"4999"});
    }

    @Test
    void policyViewMarksUnreachableRowsAsUnvisited() {
        String sessionPath = sessionClient.createSession("""
                {"problem": "two-state", "algorithm": "exact", "restarts": 20, "memory": {"nodes": 3}, "seed": 1}""");
        BROWSER.openRoute(api, sessionPath);

        assertThat(BROWSER.findBySelector(".badge")).hasText("finished");
        assertThat(BROWSER.findBySelector(".heat-map .unvisited th")).hasText(new String[] {"2 · none"});
        assertThat(BROWSER.findBySelector(".controller .node")).hasText(new String[] {"0", "1"});
    }

    @Test
    void liveSessionViewUpdatesAfterBatchIsPosted() {
        String sessionPath = sessionClient.createSession("""
                {"live": {"observations": ["job"], "actions": ["east", "west"], "values": "cost"}}""");
        BROWSER.openRoute(api, "/sessions");
        findSessionRow(sessionPath).getByText("live").click();
        assertThat(BROWSER.findBySelector(".heat-map .cell")).hasText(new String[] {"50%", "50%"});

        List<Integer> actionIndices = new Random(1).ints(10_000, 0, 2).boxed().toList();
        api.post(
                        sessionPath + "/batches",
                        Map.of(
                                "stream",
                                "router",
                                "sequence",
                                0,
                                "observations",
                                Collections.nCopies(actionIndices.size(), "job"),
                                "actions",
                                actionIndices.stream()
                                        .map(List.of("east", "west")::get)
                                        .toList(),
                                "probabilities",
                                Collections.nCopies(actionIndices.size(), 0.5),
                                "rewards",
                                actionIndices))
                .expectStatus(200);

        assertThat(BROWSER.findBySelector(".metrics")).containsText("Average cost per step");
        assertThat(BROWSER.findBySelector(".metrics")).containsText("10K");
        assertThat(BROWSER.findBySelector(".heat-map .cell").first()).hasText(Pattern.compile("^([6-9]\\d|100)%$"));
    }

    @Test
    void stoppingLiveSessionRequiresConfirmation() {
        String sessionPath = sessionClient.createSession("""
                {"live": {"observations": ["job"], "actions": ["east", "west"]}, "memory": {"window": 2}}""");
        BROWSER.openRoute(api, sessionPath);
        assertThat(BROWSER.findCard("Policy")).containsText("The policy has no rows yet.");

        BROWSER.findButton("Stop").click();
        BROWSER.findButton("Cancel").click();
        assertThat(BROWSER.findBySelector("dialog")).hasCount(0);
        assertThat(sessionClient.getStatus(sessionPath)).isEqualTo("running");

        BROWSER.findButton("Stop").click();
        BROWSER.findBySelector("dialog .primary").click();
        assertThat(BROWSER.findBySelector(".badge")).hasText("finished");
    }

    @Test
    void themeDefaultsToSystemColorSchemeAndPersistsOverride() {
        BROWSER.openRoute(api, runGridWorldSession(10_000, 1));
        assertThat(BROWSER.findBySelector(".legend")).containsText("Estimate");
        Locator card = BROWSER.findCard("Learning curve");
        assertThat(card).hasCSS("background-color", "rgb(255, 255, 255)");
        String lightThemeImage = readCanvasDataUrl();

        BROWSER.getPage().emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        assertThat(card).not().hasCSS("background-color", "rgb(255, 255, 255)");
        assertThat(readCanvasDataUrl()).isNotEqualTo(lightThemeImage);

        BROWSER.findButton("Switch to the light theme").click();
        BROWSER.getPage().reload();
        assertThat(card).hasCSS("background-color", "rgb(255, 255, 255)");
    }

    @Test
    void viewsDoNotOverflowMobileViewport() {
        String sessionPath = runGridWorldSession(10_000, 1);
        BROWSER.getPage().setViewportSize(MOBILE_VIEWPORT_WIDTH, 700);
        assertFitsMobileViewport("/", ".source-option");
        assertFitsMobileViewport("/sessions", ".badge");
        assertFitsMobileViewport(sessionPath, ".grids");
    }

    @Test
    void unknownSessionRouteDisplaysNotFoundDetail() {
        BROWSER.expectFailedRequests("404");

        BROWSER.openRoute(api, "/sessions/unknown");

        assertThat(BROWSER.findBySelector("main p"))
                .hasText(api.get("/sessions/unknown").getJsonAt("/detail").asString());
    }

    /** Runs a session to completion, and returns its path. */
    private String runGridWorldSession(int stepCount, int seed) {
        return "/sessions/"
                + sessionClient
                        .runSession(SessionClient.createGridWorldRequest(stepCount, seed))
                        .getId();
    }

    private void assertFitsMobileViewport(String route, String contentSelector) {
        BROWSER.openRoute(api, route);
        assertThat(BROWSER.findBySelector(contentSelector).first()).isVisible();
        assertThat(BROWSER.getPage().evaluate("document.documentElement.scrollWidth"))
                .as(route)
                .isEqualTo(MOBILE_VIEWPORT_WIDTH);
    }

    private static Locator findSessionRow(String sessionPath) {
        return BROWSER.findBySelector("tr:has(a[href='#" + sessionPath + "'])");
    }

    private static String readCanvasDataUrl() {
        return (String) BROWSER.findBySelector("canvas").evaluate("canvas => canvas.toDataURL()");
    }
}

package dev.goldfish.service.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.microsoft.playwright.Keyboard;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.goldfish.ProcessRunner;
import dev.goldfish.service.ApiClient;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.TestResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Tests the training form, from input to the rendered policy. */
@Tag("system")
class TrainingPageIT {
    private static final int MAX_TAB_PRESS_COUNT = 20;
    private static final String HTML_PAYLOAD = "<img src=x onerror=alert(1)>";
    private static final String SCRIPT_PAYLOAD = "</td><script>alert(2)</script>";
    private static final String FORMULA_PAYLOAD = "=HYPERLINK(\"x\")";

    @RegisterExtension
    static final ChromiumExtension BROWSER = new ChromiumExtension();

    @AutoClose
    static final ServiceProcess SERVICE = new ServiceProcess().start();

    private final ApiClient api = SERVICE.getClient();

    @BeforeEach
    void openTrainingForm() {
        BROWSER.openRoute(api, "/");
        assertThat(BROWSER.findButton("Start learning")).isVisible();
    }

    @Test
    void defaultFormTrainsGridWorldAndRendersResult() throws IOException {
        BROWSER.findButton("Start learning").click();

        assertThat(BROWSER.findBySelector(".badge")).hasText("running");
        assertThat(BROWSER.findBySelector(".legend")).containsText("Fully observed");
        assertThat(BROWSER.findBySelector(".legend")).containsText("Estimate");
        assertThat(BROWSER.findBySelector(".grid-world.learned figcaption")).containsText("Learned · ");

        TestResponse session = api.get(BROWSER.getCurrentRoute());
        JsonNode expectedProbabilities = session.getJsonAt("/result/policy/probabilities");
        assertThat(BROWSER.findBySelector(".summary"))
                .hasText(session.getJsonAt("/result/summary").asString());
        assertThat(parseNumber(BROWSER.findBySelector(".metrics b").first()))
                .isCloseTo(session.getJsonAt("/result/value/averageReward").asDouble(), within(1e-4))
                .isGreaterThan(parseNumber(BROWSER.findBySelector(".baseline-comparison .muted b")));
        assertThat(BROWSER.findBySelector(".heat-map thead th"))
                .hasText(
                        new String[] {"Observation", "north", "east", "south", "west", "Visits", "Best deterministic"});
        Locator noWallCells = BROWSER.findBySelector(".heat-map tr:has-text('no-wall') td");
        double eastProbability = expectedProbabilities.at("/no-wall/east").asDouble();
        assertThat(noWallCells.nth(1)).hasText(Math.round(100 * eastProbability) + "%");
        assertThat(noWallCells.last()).hasText("east");
        Locator eastArrow = BROWSER.findBySelector(".grid-world.learned .free")
                .nth(1)
                .locator("path")
                .nth(1);
        assertThat(Double.parseDouble((String) eastArrow.evaluate("arrow => arrow.style.scale")))
                .isCloseTo(Math.sqrt(eastProbability), within(1e-4));
        assertThat(JsonMapper.shared().readTree(BROWSER.downloadFile("JSON")).get("probabilities"))
                .isEqualTo(expectedProbabilities);
    }

    @Test
    void trainsControllerWithKeyboardInputOnly() {
        Keyboard keyboard = BROWSER.getPage().keyboard();
        keyboard.press("Tab");
        for (String key : List.of("ArrowDown", "ArrowDown", "ArrowDown")) {
            keyboard.press(key);
        }
        pressTabUntilFocused(BROWSER.findByRole(AriaRole.COMBOBOX, "Algorithm"));
        for (String key : List.of("ArrowDown", "Tab", "ArrowRight", "Tab", "2", "Enter")) {
            keyboard.press(key);
        }

        assertThat(BROWSER.findBySelector("h1")).hasText("load-unload");
        assertThat(BROWSER.findBySelector("h1")).isFocused();
        assertThat(BROWSER.findBySelector(".badge")).hasText("finished");
        assertThat(BROWSER.findBySelector(".view-header")).containsText("exact · 2 nodes");
        assertThat(BROWSER.findBySelector(".controller .node")).hasText(new String[] {"0", "1"});
        assertThat(BROWSER.findBySelector(".controller")).containsText("travel: left");
        assertThat(BROWSER.findBySelector(".controller")).containsText("travel: right");
        pressTabUntilFocused(BROWSER.findBySelector(".controller .node-group").first());
    }

    @Test
    void droppedInvalidFileHighlightsErrorLine() {
        BROWSER.expectFailedRequests("422");
        String modelText = """
                discount: 0.9
                values: reward
                states: good worn
                actions: run
                observations: quiet
                T: run : good : wron 1
                O: * uniform
                """;

        Object dataTransfer = BROWSER.getPage().evaluateHandle("""
                text => {
                  const transfer = new DataTransfer();
                  transfer.items.add(new File([text], "pump.pomdp"));
                  return transfer;
                }""", modelText);
        BROWSER.findBySelector("main").dispatchEvent("drop", Map.of("dataTransfer", dataTransfer));

        assertThat(BROWSER.findBySelector("div.error p"))
                .hasText(api.post("/models", modelText).getJsonAt("/detail").asString());
        assertThat(BROWSER.findBySelector(".excerpt mark")).hasText("T: run : good : wron 1");
        assertThat(BROWSER.findBySelector(".excerpt mark")).hasAttribute("data-line", "6");
    }

    @Test
    void displaysRejectedParameterErrorAndPreservesFormValues() {
        BROWSER.expectFailedRequests("400");
        BROWSER.findByRole(AriaRole.RADIO, "Window").check();
        BROWSER.findBySelector("summary").click();
        BROWSER.findBySelector("[name=parameters]").fill("{\"learningRat\": 1}");
        BROWSER.getPage().reload();

        BROWSER.findButton("Start learning").click();

        assertThat(BROWSER.findBySelector("[role=alert]")).containsText("learningRat");
        assertThat(BROWSER.findByRole(AriaRole.RADIO, "Window")).isChecked();
    }

    @Test
    void escapesMarkupAndSpreadsheetFormulasInNames() throws IOException {
        byte[] model = JsonMapper.shared()
                .writeValueAsBytes(Map.of(
                        "states", 1,
                        "actions", List.of(FORMULA_PAYLOAD, SCRIPT_PAYLOAD),
                        "observations", List.of(HTML_PAYLOAD, "__proto__"),
                        "transitions", List.of(Map.of("probability", 1)),
                        "emissions", List.of(Map.of("probability", 0.5)),
                        "rewards", List.of(Map.of("action", FORMULA_PAYLOAD, "reward", 1))));
        BROWSER.findBySelector("[type=file]").setInputFiles(new FilePayload(HTML_PAYLOAD, "application/json", model));
        assertThat(BROWSER.findBySelector(".source-option:has(:checked) strong"))
                .hasText(HTML_PAYLOAD);
        BROWSER.findByRole(AriaRole.RADIO, "Controller").check();
        BROWSER.findBySelector("[name=size]").fill("2");
        BROWSER.findByRole(AriaRole.RADIO, "Steps").check();
        BROWSER.findBySelector("[name=steps]").fill("1e5");
        BROWSER.findBySelector("summary").click();
        BROWSER.findBySelector("[name=name]").fill(SCRIPT_PAYLOAD);

        BROWSER.findButton("Start learning").click();

        assertThat(BROWSER.findBySelector(".badge")).hasText("finished");
        assertThat(BROWSER.findBySelector("h1")).hasText(SCRIPT_PAYLOAD);
        assertThat(BROWSER.findBySelector(".heat-map thead .action"))
                .hasText(new String[] {FORMULA_PAYLOAD, SCRIPT_PAYLOAD});
        assertThat(BROWSER.findBySelector(".heat-map tbody th")).containsText(new String[] {HTML_PAYLOAD, "__proto__"});
        assertThat(BROWSER.findBySelector(".controller")).containsText("<img src=x");
        assertThat(BROWSER.findBySelector("main :is(img, script)")).hasCount(0);
        assertThat(BROWSER.downloadFile("CSV")).contains("'=HYPERLINK").doesNotContainPattern("(^|[,\"])=HYPERLINK");

        BROWSER.findByRole(AriaRole.LINK, "Sessions").click();
        assertThat(BROWSER.findBySelector(".name").first()).containsText(SCRIPT_PAYLOAD + HTML_PAYLOAD);
        assertThat(BROWSER.findBySelector("main :is(img, script)")).hasCount(0);
    }

    @Test
    void curlCommandQuotesShellMetacharactersInSessionName(@TempDir Path directory) throws IOException {
        String name = "it's \"$(touch a)\" `touch b` '; touch c; ' \\ é";
        BROWSER.findByRole(AriaRole.RADIO, "Steps").check();
        BROWSER.findBySelector("[name=steps]").fill("1000");
        BROWSER.findBySelector("summary").click();
        BROWSER.findBySelector("[name=name]").fill(name);
        Path script = directory.resolve("post.sh");
        Files.writeString(script, BROWSER.findBySelector(".command").textContent() + " --noproxy '*'", UTF_8);

        ProcessRunner.runCommand(directory, "sh", script.toString());

        JsonNode request = api.get("/sessions").getJsonAt("/items/0/request");
        assertThat(request.get("name").asString()).isEqualTo(name);
        assertThat(request.get("steps").asLong()).isEqualTo(1000);
        assertThat(directory.toFile().list()).containsExactly("post.sh");
    }

    private static void pressTabUntilFocused(Locator target) {
        for (int pressCount = 0;
                pressCount < MAX_TAB_PRESS_COUNT
                        && target.and(BROWSER.findBySelector(":focus")).count() == 0;
                pressCount++) {
            BROWSER.getPage().keyboard().press("Tab");
        }
        assertThat(target).isFocused();
    }

    /** The page formats negative numbers with U+2212 MINUS SIGN. */
    private static double parseNumber(Locator element) {
        return Double.parseDouble(element.textContent().replace('−', '-'));
    }
}

package dev.goldfish.service.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType.LaunchOptions;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.goldfish.ProcessRunner;
import dev.goldfish.service.ApiClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Launches the Chromium executable on PATH and opens a new page for each test. A test fails if the page logs an error
 * or a warning, throws an uncaught exception, opens a native dialog, or sends a request to a host other than 127.0.0.1. Names that end in {@code .test} resolve to that address.
 */
final class ChromiumExtension implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private static final double TIMEOUT_MILLIS = 120_000;

    private final List<String> pageErrors = new ArrayList<>();
    private final List<String> expectedRequestErrors = new ArrayList<>();
    private Playwright playwright;
    private Browser browser;
    private Page page;

    @Override
    public void beforeAll(ExtensionContext context) {
        playwright = Playwright.create(new Playwright.CreateOptions()
                .setEnv(Map.of(
                        "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                        "1",
                        "PLAYWRIGHT_NODEJS_PATH",
                        requireExecutable("node").toString())));
        browser = playwright
                .chromium()
                .launch(new LaunchOptions()
                        .setExecutablePath(requireExecutable("chromium"))
                        .setArgs(List.of("--no-proxy-server", "--host-resolver-rules=MAP *.test 127.0.0.1")));
        PlaywrightAssertions.setDefaultAssertionTimeout(TIMEOUT_MILLIS);
    }

    private static Path requireExecutable(String executableName) {
        return ProcessRunner.findExecutable(executableName)
                .orElseThrow(() -> new IllegalStateException(
                        "Executable " + executableName + " is not on PATH; the browser tests require it."));
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        pageErrors.clear();
        expectedRequestErrors.clear();
        page = browser.newPage();
        page.setDefaultTimeout(TIMEOUT_MILLIS);
        page.onPageError(pageErrors::add);
        page.onDialog(dialog -> {
            pageErrors.add("dialog: " + dialog.message());
            dialog.dismiss();
        });
        page.onConsoleMessage(message -> {
            if (List.of("error", "warning").contains(message.type())) {
                pageErrors.add(message.text());
            }
        });
        page.onRequest(request -> {
            if (!request.url().matches("(blob:)?http://(127\\.0\\.0\\.1|\\w+\\.test):.*")) {
                pageErrors.add("external request: " + request.url());
            }
        });
    }

    @Override
    public void afterEach(ExtensionContext context) {
        page.close();
        pageErrors.removeIf(text -> text.startsWith("Failed to load resource")
                && expectedRequestErrors.stream().anyMatch(text::contains));
        assertThat(pageErrors).isEmpty();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (playwright != null) {
            playwright.close();
        }
    }

    /**
     * Ignores "Failed to load resource" console errors that contain {@code errorSubstring}. Chromium logs one for each
     * failed request, even if the page handles the failure.
     */
    void expectFailedRequests(String errorSubstring) {
        expectedRequestErrors.add(errorSubstring);
    }

    /** Navigates to a hash route, such as {@code /sessions}. */
    void openRoute(ApiClient api, String route) {
        page.navigate(api.resolveUri("/#" + route).toString());
    }

    /** Returns the URL fragment. The route of a session equals its API path. */
    String getCurrentRoute() {
        return page.url().substring(page.url().indexOf('#') + 1);
    }

    Page getPage() {
        return page;
    }

    Locator findBySelector(String selector) {
        return page.locator(selector);
    }

    Locator findByRole(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    Locator findButton(String name) {
        return findByRole(AriaRole.BUTTON, name);
    }

    Locator findCard(String title) {
        return findByRole(AriaRole.REGION, title);
    }

    /** Clicks the download button with {@code label}, and returns the content of the downloaded file. */
    String downloadFile(String label) throws IOException {
        return Files.readString(
                page.waitForDownload(() -> findButton("Download " + label).click())
                        .path());
    }
}

package dev.goldfish.service.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import java.net.URI;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class PageFilesTest {
    private static final Pattern ASSET_REFERENCE_PATTERN =
            Pattern.compile("(?m)(?:<link [^>]*href=|<\\w+ [^>]*src=|^import [^;]* from )\"([^\"]+)\"");

    private final ApiClient api = TestService.getSharedInstance().getClient();
    private final Set<String> fetchedPaths = new HashSet<>();

    @Test
    void servesEveryReferencedAssetWithNoCacheHeader() {
        fetchAssetsRecursively(api.resolveUri("/"));

        assertThat(fetchedPaths).contains("/app/policy/circular-layout.js", "/webjars/uplot/dist/uPlot.esm.js");
    }

    private void fetchAssetsRecursively(URI assetUri) {
        assertThat(assetUri).hasAuthority(api.resolveUri("/").getAuthority());
        if (fetchedPaths.add(assetUri.getPath())) {
            TestResponse response =
                    api.withHeader("Accept", "*/*").get(assetUri.getPath()).expectStatus(200);
            assertThat(response.getHeader("Cache-Control")).as("%s", assetUri).isEqualTo("no-cache");
            ASSET_REFERENCE_PATTERN
                    .matcher(response.getBody())
                    .results()
                    .forEach(match -> fetchAssetsRecursively(assetUri.resolve(match.group(1))));
        }
    }
}

package dev.goldfish.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code histogram_quantile} interpolates within a bucket, so a comparison is exact only at a bucket boundary. */
class AlertBucketTest {
    @ParameterizedTest
    @CsvSource({"alerts.yml, '(\\w+_bucket).* [<>]=? ([\\d.]+)'", "alerts.test.yml, '(\\w+_bucket).*le=\"([\\d.]+)\"'"})
    void everyThresholdIsAnExportedBucketBoundary(String fileName, String metricAndThresholdPattern)
            throws IOException {
        String metrics = TestService.getSharedInstance()
                .getClient()
                .get("/actuator/prometheus")
                .getBody();
        String rules = Files.readString(Path.of("ops/prometheus", fileName));

        assertThat(Pattern.compile(metricAndThresholdPattern).matcher(rules).results())
                .isNotEmpty()
                .allSatisfy(match -> assertThat(metrics.lines().filter(line -> line.startsWith(match.group(1) + "{")))
                        .anyMatch(line -> line.contains("le=\"" + match.group(2) + "\"")));
    }
}

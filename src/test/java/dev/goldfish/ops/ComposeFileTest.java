package dev.goldfish.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Checks that docker-compose.yml, the Dockerfile and the Prometheus configuration are consistent. */
class ComposeFileTest {
    private final ComposeFile composeFile = ComposeFile.load();
    private final Dockerfile dockerfile = Dockerfile.load();

    ComposeFileTest() throws IOException {}

    /** Returns the elements of every array named {@code fieldName} at any depth below {@code parent}. */
    private static Stream<String> findArrayElements(JsonNode parent, String fieldName) {
        return parent.findValues(fieldName).stream()
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asString);
    }

    @Test
    void publishesPortsOnLoopbackOnlyAndNoDatabasePort() {
        assertThat(findArrayElements(composeFile.services(), "ports"))
                .isNotEmpty()
                .allMatch(port -> port.startsWith("127.0.0.1:"));
        assertThat(findArrayElements(composeFile.services().get("postgres"), "ports"))
                .isEmpty();
    }

    @Test
    void everyBindMountSourceExists() {
        assertThat(findArrayElements(composeFile.services(), "volumes").filter(mount -> mount.startsWith("./")))
                .isNotEmpty()
                .allSatisfy(mount -> assertThat(Path.of(mount.split(":", 2)[0])).exists());
    }

    @Test
    void storesDataOnVolumeAndRunsAsNonRootUser() {
        assertThat(findArrayElements(composeFile.services().get("goldfish"), "volumes"))
                .contains("goldfish:" + dockerfile.getEnvironment().get("GOLDFISH_DATA"));
        assertThat(dockerfile.findArguments("USER")).singleElement().isNotIn("0", "root");
    }

    @Test
    void prometheusScrapesEveryNodeByTrustedHostName() throws IOException {
        List<String> nodes = composeFile.services().propertyNames().stream()
                .filter(name -> composeFile.services().get(name).has("build"))
                .toList();
        String port = dockerfile.getEnvironment().get("SERVER_PORT");
        assertThat(findArrayElements(ComposeFile.readYaml("ops/prometheus/prometheus.yml"), "targets"))
                .containsExactlyElementsOf(
                        nodes.stream().map(node -> node + ":" + port).toList());
        assertThat(nodes)
                .allSatisfy(node -> assertThat(composeFile
                                .getEnvironment(node)
                                .get("GOLDFISH_TRUSTED_HOSTS")
                                .split(","))
                        .contains(node));
    }
}

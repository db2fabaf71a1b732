package dev.goldfish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.goldfish.service.ServiceProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the commands and examples of the README and docs/ against the packaged jars. */
class DocumentationIT {
    private static final Path ROOT = Path.of(".");
    private static final Path README = Path.of("README.md");
    private static final ServiceProcess SERVICE = new ServiceProcess();

    @BeforeAll
    static void startService() {
        SERVICE.start();
    }

    @AfterAll
    static void stopService() {
        SERVICE.close();
    }

    static List<Path> listPages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(README), docs.filter(Files::isRegularFile).sorted())
                    .toList();
        }
    }

    @Test
    void readmeCommandsReturnPolicyAndExactValue() throws IOException {
        String responses = runCurlCommands(README);

        assertThat(findMatches(responses, "(\"status\":\"finished\").*?\"method\":\"exact\".*?\"probabilities\""))
                .hasSize(2);
        assertThat(responses)
                .contains(findMatches(Files.readString(README), "(memoryless policy \\([0-9.]+\\))")
                        .getFirst());
    }

    @ParameterizedTest
    @MethodSource("listPages")
    void everyCurlCommandSucceeds(Path page) throws IOException {
        assertThat(runCurlCommands(page)).doesNotContain("\"status\":\"failed\"", "curl: (");
    }

    @ParameterizedTest
    @MethodSource("listPages")
    void everyRelativeLinkResolves(Path page) throws IOException {
        assertThat(findMatches(Files.readString(page), "]\\((?!http|#)([^)#]+)"))
                .allSatisfy(link -> assertThat(page.resolveSibling(link)).exists());
    }

    @Test
    void libraryExampleRunsWithoutSpring(@TempDir Path directory) throws IOException {
        Path program = Files.writeString(
                directory.resolve("Learn.java"),
                findCodeBlocks(Path.of("docs/architecture.md"), "java").getFirst());
        String libraries = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> entry.endsWith(".jar") && !entry.contains("spring") && !entry.contains("goldfish.jar"))
                .collect(Collectors.joining(File.pathSeparator));

        String output = ProcessRunner.runCommand(
                ROOT,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                "target/goldfish-core.jar" + File.pathSeparator + libraries,
                program.toString(),
                "examples/maintenance.pomdp");

        assertThat(output).containsPattern("(Average|Discounted|Total) cost");
    }

    private static String runCurlCommands(Path page) throws IOException {
        assumeTrue(ProcessRunner.isInstalled("curl"));
        String commands = findCodeBlocks(page, "sh").stream()
                .filter(block -> block.contains("curl "))
                .collect(Collectors.joining())
                .replace("localhost:8080", "localhost:" + SERVICE.getClient().port());
        String strictPreamble = "set -e; curl() { command curl -sS --fail --noproxy localhost \"$@\"; }\n";
        return ProcessRunner.runCommand(ROOT, "sh", "-c", strictPreamble + commands);
    }

    private static List<String> findCodeBlocks(Path page, String language) throws IOException {
        return findMatches(Files.readString(page), "(?s)```" + language + "\n(.*?)```");
    }

    private static List<String> findMatches(String text, String pattern) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}

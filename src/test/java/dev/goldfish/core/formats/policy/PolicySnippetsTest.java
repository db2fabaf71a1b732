package dev.goldfish.core.formats.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.goldfish.ProcessRunner;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.problems.BuiltInProblemType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** Runs the code snippets and JSON examples of docs/policies.md, unmodified. */
class PolicySnippetsTest {
    private static final int SAMPLE_COUNT = 2000;

    @TempDir
    private Path workingDirectory;

    @Test
    void pythonSnippetSamplesActionsFromPolicy() throws Exception {
        assumeTrue(ProcessRunner.isInstalled("python3"));
        assertSamplesFromPolicy("python3", writeSnippet("python", "act.py"));
    }

    @Test
    void javaSnippetSamplesActionsFromPolicy() throws Exception {
        String javaExecutable =
                Path.of(System.getProperty("java.home"), "bin", "java").toString();
        assertSamplesFromPolicy(
                javaExecutable, "-cp", System.getProperty("java.class.path"), writeSnippet("java", "Act.java"));
    }

    @Test
    void jsonExamplesAreValidTigerPolicies() throws IOException {
        Problem tiger = BuiltInProblemType.TIGER.createProblem(Map.of(), Limits.DEFAULT);

        assertThat(extractCodeBlocks("json"))
                .map(json -> JsonMapper.shared()
                        .readValue(json, PolicyDocument.class)
                        .toPolicy(tiger, Limits.DEFAULT))
                .map(policy -> policy.getMemory().getClass().getSimpleName())
                .containsExactly("Memoryless", "FiniteStateController", "ObservationWindow");
    }

    private void assertSamplesFromPolicy(String... command) throws Exception {
        Spaces spaces = new Spaces(NameIndex.of("red", "green"), NameIndex.of("stop", "go", "honk"), true);
        Policy policy = new Policy(new Memoryless(spaces), new double[] {1, 0, 0, 0, 0.8, 0.2});
        JsonMapper.shared().writeValue(workingDirectory.resolve("policy.json"), PolicyDocument.of(policy, 1L, null));

        byte[] observations = ("red\n" + "green\n".repeat(SAMPLE_COUNT)).getBytes(UTF_8);
        List<String> actions = ProcessRunner.runWithInput(
                        new ProcessBuilder(command).directory(workingDirectory.toFile()), observations)
                .lines()
                .toList();

        assertThat(actions).hasSize(1 + SAMPLE_COUNT).startsWith("stop");
        assertThat(actions.subList(1, 1 + SAMPLE_COUNT)).containsOnly("go", "honk");
        // The snippets are unseeded, so the tolerance is 11 standard deviations.
        assertThat(Collections.frequency(actions, "go") / (double) SAMPLE_COUNT).isCloseTo(0.8, within(0.1));
    }

    private String writeSnippet(String language, String fileName) throws IOException {
        return Files.writeString(
                        workingDirectory.resolve(fileName),
                        extractCodeBlocks(language).getFirst())
                .toString();
    }

    private static List<String> extractCodeBlocks(String language) throws IOException {
        return Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("docs", "policies.md")))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}

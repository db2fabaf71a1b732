package dev.goldfish.core.formats.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.goldfish.ProcessRunner;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.text.StringEscapeUtils;
import org.junit.jupiter.api.Test;

class PolicyExportTest {
    private static final List<String> SPECIAL_CHARACTER_NAMES =
            List.of("arrêt 止", "say \"hi\", then", "\\N \\n end\\", "\"]; x -> y [label=\"", "<b>&lt;</b>", "node");
    private static final Spaces SPACES = new Spaces(NameIndex.of("obs"), NameIndex.of("a", "b"), true);

    @Test
    void csvHasOneRowPerAgentStateAndJointAction() throws IOException {
        assertThat(exportCsvRows(new Memoryless(SPACES)))
                .containsExactly("observation|action|probability", "obs|a|0.5", "obs|b|0.5");
        assertThat(exportCsvRows(new FiniteStateController(SPACES, 2)))
                .hasSize(9)
                .startsWith("node|observation|action|next|probability", "0|obs|a|0|0.25", "0|obs|a|1|0.25");
        assertThat(exportCsvRows(new ObservationWindow(SPACES, 2)))
                .containsExactly(
                        "observation-1|observation|action|probability",
                        "|obs|a|0.5",
                        "|obs|b|0.5",
                        "obs|obs|a|0.5",
                        "obs|obs|b|0.5");
    }

    @Test
    void csvEscapesFormulasButNotNumbers() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (CsvWriter csv = new CsvWriter(out, SPECIAL_CHARACTER_NAMES)) {
            csv.writeRow("=1+1", "+1", "-A1", "@SUM(A1)", " =1", "\tx", "a=b", "two\nlines", -1.5, null);
        }

        assertThat(parseCsvRows(out))
                .containsExactly(
                        String.join("|", SPECIAL_CHARACTER_NAMES),
                        "'=1+1|'+1|'-A1|'@SUM(A1)|' =1|'\tx|a=b|two\nlines|-1.5|");
    }

    @Test
    void graphvizRendersSpecialCharactersVerbatim() throws Exception {
        assumeTrue(ProcessRunner.isInstalled("dot"));
        Spaces spaces = new Spaces(NameIndex.of(SPECIAL_CHARACTER_NAMES), NameIndex.of("a\\", "b"), true);

        assertThat(renderLabels(new Memoryless(spaces)))
                .containsAll(SPECIAL_CHARACTER_NAMES)
                .contains("a\\", "0.5");
        assertThat(renderLabels(new ObservationWindow(spaces, 2))).containsAll(SPECIAL_CHARACTER_NAMES);
        assertThat(renderLabels(new FiniteStateController(spaces, 2)))
                .containsAll(SPECIAL_CHARACTER_NAMES.stream()
                        .map(name -> name + ": a\\ (0.25)")
                        .toList());
    }

    @Test
    void graphvizRendersLongNamesAndLargeRuleSets() throws Exception {
        assumeTrue(ProcessRunner.isInstalled("dot"));
        Spaces longNameSpaces = new Spaces(NameIndex.of("止".repeat(20_000), "nul\0"), NameIndex.of("a"), true);
        Spaces largeSpaces = new Spaces(NameIndex.ofNumbered(5000), NameIndex.of("a"), true);

        assertThat(renderLabels(new Memoryless(longNameSpaces))).contains("止".repeat(200) + "…");
        assertThat(renderLabels(new FiniteStateController(largeSpaces, 1))).contains("0: a", "4999: a");
    }

    private static List<String> exportCsvRows(PolicyMemory memory) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PolicyCsvWriter.write(PolicyDocument.of(Policy.createUniform(memory), null, null), out);
        return parseCsvRows(out);
    }

    private static List<String> parseCsvRows(ByteArrayOutputStream out) throws IOException {
        assertThat(out.toString(UTF_8)).startsWith("\uFEFF");
        try (var parser =
                CSVFormat.EXCEL.parse(new StringReader(out.toString(UTF_8).substring(1)))) {
            return parser.stream()
                    .map(CSVRecord::toList)
                    .map(cells -> String.join("|", cells))
                    .toList();
        }
    }

    /** Renders the uniform policy to SVG with Graphviz and returns the content of each text element. */
    private static List<String> renderLabels(PolicyMemory memory) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PolicyDotWriter.write(PolicyDocument.of(Policy.createUniform(memory), null, null), out);
        return Pattern.compile("<text[^>]*>([^<]*)</text>")
                .matcher(ProcessRunner.runWithInput(new ProcessBuilder("dot", "-Tsvg"), out.toByteArray()))
                .results()
                .map(match -> StringEscapeUtils.unescapeXml(match.group(1)))
                .toList();
    }
}

package dev.goldfish.service.experiments;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.ProcessRunner;
import dev.goldfish.service.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("system")
class PaperReproductionTest {
    private static final String REGENERATION_HINT =
            "run examples/reproduce_1998.py --figure docs/images/reproduction-1998.svg, and copy its table";

    @Test
    void documentedTableAndFigureMatchScriptOutput(@TempDir Path outputDirectory) throws IOException {
        Path figurePath = outputDirectory.resolve("figure.svg");
        String url = TestService.getSharedInstance().getClient().resolveUri("").toString();
        String output = ProcessRunner.runCommand(
                Path.of("."), "python3", "examples/reproduce_1998.py", "--url", url, "--figure", figurePath.toString());

        List<String> tableLines =
                output.lines().filter(line -> line.startsWith("|")).toList();
        assertThat(tableLines).hasSize(6);
        assertThat(Files.readAllLines(Path.of("docs/papers.md")))
                .as(REGENERATION_HINT)
                .containsSequence(tableLines);
        assertThat(figurePath)
                .as(REGENERATION_HINT)
                .hasSameTextualContentAs(Path.of("docs/images/reproduction-1998.svg"));
    }
}

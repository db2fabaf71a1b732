package dev.goldfish.core.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The Jazzer target. Any input must either be rejected or produce a model whose JSON export round-trips. */
public final class ModelFuzzer {
    /** Low limits bound the time per input. */
    private static final Limits LIMITS = new Limits(100, 2_000, 1_000);

    private ModelFuzzer() {}

    /** Writes one seed file per format to the corpus directory {@code arguments[0]}. */
    public static void main(String[] arguments) throws IOException {
        Path corpusDirectory = Files.createDirectories(Path.of(arguments[0]));
        for (String file : ModelFileFixtures.ALL) {
            Files.write(corpusDirectory.resolve("seed-" + ModelFileFixtures.ALL.indexOf(file)), file.getBytes(UTF_8));
        }
    }

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
        Model model;
        try {
            model = ModelFileFixtures.parseModel(bytes, false, LIMITS).model();
        } catch (InvalidInputException _) {
            return;
        }
        ExportFormatTest.assertRoundTrip(model, ExportFormat.JSON);
    }
}

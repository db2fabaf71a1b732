package dev.goldfish.core.formats;

import static dev.goldfish.core.formats.ModelFileFixtures.assertRejected;
import static dev.goldfish.core.formats.ModelFileFixtures.describeModel;
import static dev.goldfish.core.formats.ModelFileFixtures.parseModel;
import static dev.goldfish.core.formats.ModelFileFixtures.replaceOnce;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.Limits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Behaviour common to all formats: encodings, whitespace, warnings and error messages. */
class ModelFormatsTest {
    private static final String ALL_FORMATS = "dev.goldfish.core.formats.ModelFileFixtures#ALL";
    private static final List<String> EXPECTED_DESCRIPTION = List.of(
            "[cold, warm] [wait, stir] [low, high]",
            "0.9 reward unobserved",
            "start [0=0.25, 1=0.75]",
            "forbidden []",
            "T 0 0 [0=1.0]",
            "O 0 0 [0=1.0]",
            "R 0 0 [-1.0]",
            "T 0 1 [1=1.0]",
            "O 0 1 [0=1.0]",
            "R 0 1 [-1.0]",
            "forbidden []",
            "T 1 0 [0=0.2, 1=0.8]",
            "O 1 0 [0=1.0]",
            "R 1 0 [0.0, 3.0, 3.0]",
            "T 1 1 [0=0.5, 1=0.5]",
            "O 1 1 [0=0.4, 1=0.6]",
            "R 1 1 [0.0, 0.0, 0.0]");

    @ParameterizedTest
    @FieldSource(ALL_FORMATS)
    void allFormatsProduceIdenticalModel(String file) {
        assertThat(describeModel(parseModel(file).model())).isEqualTo(EXPECTED_DESCRIPTION);
        assertThat(parseModel(file).warnings()).isEmpty();
    }

    @ParameterizedTest
    @FieldSource(ALL_FORMATS)
    void ignoresByteOrderMarkWhitespaceAndNumberNotation(String file) {
        Stream.of(
                        "\uFEFF" + file,
                        "\uFEFF\r\n  \n" + file,
                        file.replace("\n", "\r\n"),
                        file.replace('\n', '\r'),
                        file.replace(' ', '\t'),
                        file.strip(),
                        file.replace("0.2", ".2")
                                .replace("0.75", "+0.75")
                                .replace("0.8", "+.8")
                                .replace("-1", "-1."),
                        file.replace("0.25", "2.5E-1").replace("0.8", "0.80000"))
                .forEach(variant -> assertThat(describeModel(parseModel(variant).model()))
                        .as(variant)
                        .isEqualTo(EXPECTED_DESCRIPTION));
    }

    @ParameterizedTest
    @FieldSource(ALL_FORMATS)
    void acceptsNonAsciiNames(String file) {
        ParsedModel parsed = parseModel(file.replace("cold", "kühl").replace("warm", "温かい🔥"));
        assertThat(parsed.model().getStates()).containsExactly("kühl", "温かい🔥");
        assertThat(parsed.warnings()).isEmpty();
    }

    @ParameterizedTest
    @FieldSource(ALL_FORMATS)
    void normalisesRoundedRowWithWarning(String file) {
        ParsedModel parsed = parseModel(file.replace("0.25", "0.333").replace("0.75", "0.666"));
        assertThat(parsed.model().getStartDistribution().getValue(0)).isEqualTo(0.333 / (0.333 + 0.666));
        assertThat(parsed.warnings()).singleElement().asString().contains("normalised", "0.999");
        assertRejected(file.replace("0.25", "0.248")).contains("sums to 0.998");
    }

    @ParameterizedTest
    @FieldSource(ALL_FORMATS)
    void reportsDecimalComma(String file) {
        assertRejected(file.replace("0.9", "0,9")).contains("line", "decimal point");
    }

    @Test
    void reportsLetterCaseMismatch() {
        Stream.of(
                        replaceOnce(ModelFileFixtures.TEXT, "T: stir", "T: Stir"),
                        replaceOnce(ModelFileFixtures.JSON, "n\": \"stir", "n\": \"Stir"),
                        replaceOnce(ModelFileFixtures.POMDPX, ">stir cold", ">Stir cold"))
                .forEach(file ->
                        assertRejected(file).contains("\"Stir\". Names are case-sensitive: did you mean \"stir\"?"));
    }

    @Test
    void reportsUnicodeNormalisationMismatch() {
        Stream.of(ModelFileFixtures.TEXT, ModelFileFixtures.JSON, ModelFileFixtures.POMDPX)
                .forEach(file -> assertRejected(replaceOnce(file.replace("cold", "kühl"), "kühl", "ku\u0308hl"))
                        .contains("Unicode normalisation"));
    }

    @Test
    void reportsLineNumberForEveryLineSeparator() {
        for (String lineSeparator : List.of("\n", "\r\n", "\r")) {
            assertRejected(("\n\n" + replaceOnce(ModelFileFixtures.TEXT, "0.9", "x")).replace("\n", lineSeparator))
                    .startsWith("line 3:");
            assertRejected(("\n\n" + replaceOnce(ModelFileFixtures.JSON, "0.9", "x")).replace("\n", lineSeparator))
                    .startsWith("line 3:");
            assertRejected(("\n\n" + replaceOnce(ModelFileFixtures.POMDPX, "0.9", "x")).replace("\n", lineSeparator))
                    .startsWith("line 5:");
            assertRejected(("\n\n" + replaceOnce(ModelFileFixtures.POMDPX, "0.9", "<")).replace("\n", lineSeparator))
                    .startsWith("line 5:");
        }
    }

    @Test
    void ignoresInvalidUtf8InCommentAndWarnsInName() {
        for (String file : List.of(
                "# Größe\n" + ModelFileFixtures.TEXT,
                replaceOnce(ModelFileFixtures.POMDPX, "?>", "?><!-- Größe -->"))) {
            assertThat(describeModel(parseModel(file.getBytes(ISO_8859_1)).model()))
                    .isEqualTo(EXPECTED_DESCRIPTION);
        }
        for (String file : ModelFileFixtures.ALL) {
            assertThat(parseModel(file.replace("cold", "kühl").getBytes(ISO_8859_1))
                            .warnings())
                    .singleElement()
                    .asString()
                    .contains("k\uFFFDhl", "UTF-8");
        }
    }

    @ParameterizedTest
    @FieldSource(ALL_FORMATS)
    void rejectsBinaryAndUtf16Content(String file) throws IOException {
        ByteArrayOutputStream zip = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(zip)) {
            out.putNextEntry(new ZipEntry("model"));
            out.write(file.getBytes(UTF_8));
        }
        for (byte[] bytes : List.of(
                file.getBytes(UTF_16),
                file.getBytes(UTF_16LE),
                zip.toByteArray(),
                ("{\\rtf1 " + file).getBytes(UTF_8))) {
            assertRejected(InvalidInputException.Kind.CONTENT, () -> parseModel(bytes))
                    .contains("not plain text", "UTF-8");
        }
    }

    @Test
    void reportsLineBreaksRemovedByCurl() {
        Stream.of(
                        ModelFileFixtures.TEXT,
                        "# a comment\n" + ModelFileFixtures.TEXT,
                        replaceOnce(ModelFileFixtures.TEXT.replace("\n", " \n"), "R: stir", "# a comment\nR: stir"))
                .forEach(file -> assertRejected(file.replace("\n", "")).contains("--data-binary"));
        assertThat(describeModel(
                        parseModel(ModelFileFixtures.TEXT.replace('\n', ' ')).model()))
                .isEqualTo(EXPECTED_DESCRIPTION);
    }

    @Test
    void rejectsModelInsideCommentCodeFenceOrArray() {
        Stream.of(
                        "// a comment\n" + ModelFileFixtures.JSON,
                        "```json\n" + ModelFileFixtures.JSON + "```",
                        "[" + ModelFileFixtures.JSON + "]")
                .forEach(file -> assertRejected(file).contains("Remove the comment, code fence, list"));
    }

    @Test
    void rejectsFileNameAndHtmlPage() {
        assertRejected("my models/Tiger.POMDP").contains("Prefix the name with @");
        assertRejected("\n\n<!DOCTYPE html>\n<html lang=\"en\">").contains("HTML page");
    }

    @ParameterizedTest
    @ValueSource(strings = {"// A comment\npomdp\n", "\uFEFF\r\nmdp\r\n", "pomdp ", "const int N = 2;\n", ""})
    void namesPrismAsUnsupported(String preamble) {
        assertRejected(preamble + "module door\n  s : [0..1] init 0;\n  [go] s=0 -> (s'=1);\nendmodule\n")
                .contains("PRISM");
    }

    @Test
    void prismKeywordsAreValidNames() {
        String file = "states:\nmodule door endmodule\nactions: pomdp\nT: * identity\n";
        assertThat(parseModel(file).model().getStates()).containsExactly("module", "door", "endmodule");
    }

    @Test
    void rejectsEmptyFile() {
        assertRejected("").contains("empty");
        assertRejected("\uFEFF \n").contains("empty");
    }

    @ParameterizedTest
    @FieldSource(ALL_FORMATS)
    void observeStartRequiresActionIndependentEmissions(String file) {
        assertRejected(InvalidInputException.Kind.CONTENT, () -> parseModel(file.getBytes(UTF_8), true, Limits.DEFAULT))
                .contains("observeStart");
        byte[] actionIndependentFile =
                file.replace("0.4", "1").replace("0.6", "0").getBytes(UTF_8);
        assertThat(parseModel(actionIndependentFile, true, Limits.DEFAULT)
                        .model()
                        .getSpaces()
                        .isStartObserved())
                .isTrue();
    }

    @ParameterizedTest
    @FieldSource(ALL_FORMATS)
    void propagatesStreamIoException(String file) {
        IOException failure = new IOException("Connection reset");
        InputStream failingStream = new InputStream() {
            @Override
            public int read() throws IOException {
                throw failure;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                throw failure;
            }
        };
        byte[] prefix = (file.substring(0, file.indexOf("0.9")) + " ".repeat(100_000)).getBytes(UTF_8);
        InputStream input = new SequenceInputStream(new ByteArrayInputStream(prefix), failingStream);
        assertThatThrownBy(() -> ModelFormats.read(input, false, Limits.DEFAULT))
                .isSameAs(failure);
    }

    @Test
    void warnsAboutUnreachableItemsAbsorbingStatesAndZeroRewards() {
        String file = """
                discount: 1 values: cost states: a absorbing unreachable actions: go observations: always never start: a
                T: go : * : absorbing 1
                O: go : * : always 1
                O: go : unreachable
                0 1
                R: go : * : * : * 2
                """;
        assertThat(parseModel(file).warnings())
                .satisfiesExactly(
                        warning ->
                                assertThat(warning).endsWith("unreachable from the start distribution: unreachable."),
                        warning -> assertThat(warning).endsWith("never occur: never."),
                        warning -> assertThat(warning)
                                .contains("Absorbing states with non-zero costs: absorbing.", "costs to 0"));
        assertThat(parseModel(replaceOnce(file, "* 2", "* 0")).warnings())
                .last()
                .asString()
                .startsWith("Every expected cost is 0");
    }

    @Test
    void exampleFilesParseWithoutWarnings() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("examples"))) {
            List<Path> models = files.filter(file -> file.toString().matches(".*\\.(pomdp|mdp|json)"))
                    .toList();
            assertThat(models).isNotEmpty();
            for (Path model : models) {
                assertThat(parseModel(Files.readAllBytes(model)).warnings())
                        .as("%s", model)
                        .isEmpty();
            }
        }
    }
}

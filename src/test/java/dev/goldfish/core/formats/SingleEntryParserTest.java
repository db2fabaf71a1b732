package dev.goldfish.core.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.NameCollector;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The fast path for single-entry statements must not affect the result. A no-break space after a colon disables it. */
class SingleEntryParserTest {
    private static final List<String> NAMES = List.of("T", "s", "s1", "s12", "1st", "état", "a-name-of-many-letters");
    private static final List<String> ITEMS = List.of("*", "0", "1", "006", "T", "s", "s1", "s12", "1st", "état");
    private static final List<String> SEPARATORS = List.of("", " ", " ", " ", " ", " ", "\t", "   ");
    private static final List<String> TERMINATORS =
            List.of("\n", "\n", "\n", "\r\n", "\r", " \n\n", " ", "# T: s : s : s 1\n");
    private static final List<String> EDGE_CASE_TOKENS = List.of(
            "",
            ":",
            "7",
            "-1",
            "0.5x",
            "1e999",
            "s123",
            "S1",
            "\n",
            "uniform",
            "0".repeat(NameCollector.MAX_NAME_LENGTH + 1));
    private static final String HEADER = """
            states: %1$s
            actions: %1$s
            observations: %1$s
            T: * uniform
            O: * uniform
            """.formatted(String.join(" ", NAMES));

    @Property(seed = "12", tries = 400)
    void fastPathAndTokenizerProduceSameModelOrError(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> tokens = generateStatementTokens(random);
        boolean isValid = random.nextBoolean();
        if (!isValid) {
            tokens.set(random.nextInt(tokens.size()), " " + sampleElement(EDGE_CASE_TOKENS, random) + " ");
        }
        String statements = String.join("", tokens);
        List<String> actual = describeParseResult(HEADER + statements);
        assertThat(actual).isEqualTo(describeParseResult(HEADER + statements.replace(":", ":\u00A0")));
        if (isValid) {
            assertThat(actual).hasSizeGreaterThan(1);
        }
    }

    /**
     * Generates statements that mostly share a prefix with the previous one, and occasional row statements. T and O
     * statements come in pairs whose second restores the entry, so rows still sum to 1.
     */
    private static List<String> generateStatementTokens(Random random) {
        List<String> tokens = new ArrayList<>();
        String[] items = {"s", "s", "s", "s"};
        String separator = " ";
        for (int remainingCount = 1 + random.nextInt(1_000); remainingCount > 0; remainingCount--) {
            items[random.nextInt(items.length)] = sampleElement(random.nextInt(9) == 0 ? NAMES : ITEMS, random);
            separator = random.nextInt(9) == 0 ? sampleElement(SEPARATORS, random) : separator;
            String keyword = sampleElement(List.of("T", "O", "R", "R", "R"), random);
            boolean isReward = keyword.equals("R");
            if (random.nextInt(20) == 0) {
                tokens.add("R: %s : %s : %s\n".formatted(items[1], items[0], items[3]) + "5 ".repeat(NAMES.size()));
            }
            for (double value : isReward ? List.of(random.nextInt(999) / -8.0) : List.of(0.0, 1.0 / NAMES.size())) {
                tokens.add(keyword);
                for (int dimension = 0; dimension < (isReward ? 4 : 3); dimension++) {
                    tokens.addAll(List.of(separator, ":", separator, items[dimension]));
                }
                tokens.addAll(List.of(" " + separator, String.valueOf(value), sampleElement(TERMINATORS, random)));
            }
        }
        return tokens;
    }

    private static String sampleElement(List<String> elements, Random random) {
        return elements.get(random.nextInt(elements.size()));
    }

    private static List<String> describeParseResult(String file) {
        try {
            ParsedModel parsed = ModelFileFixtures.parseModel(file);
            List<String> lines = ModelFileFixtures.describeModel(parsed.model());
            lines.addAll(parsed.warnings());
            return lines;
        } catch (InvalidInputException exception) {
            return List.of(exception.getMessage());
        }
    }

    @Test
    void rowStatementDoesNotCorruptCachedPrefix() {
        String file = "states: 1 actions: 2 observations: 2 T: * identity O: * uniform\n"
                + "R: 0 : 0 : 0 : 0 1\nR: 1 : 0 : 0\n2 3\nR: 0 : 0 : 0 : 1 5";
        assertThat(describeParseResult(file)).contains("R 0 0 [1.0, 5.0]", "R 1 0 [2.0, 3.0]");
    }

    @Test
    void rejectsOverlongItemName() {
        ModelFileFixtures.assertRejected(HEADER + "T: " + "w".repeat(NameCollector.MAX_NAME_LENGTH + 1) + " : 0 : 0 1")
                .startsWith("line 6: a token exceeds");
    }

    @Test
    void ignoresCommentAtEveryBufferBoundary() {
        String comment = ": 0 : 0 : 0 : 0 9 ".repeat(1_000);
        List<String> expected = describeParseResult(HEADER + "R: * : * : * : * 1");
        assertThat(IntStream.range(0, 18).mapToObj(" "::repeat))
                .allSatisfy(padding -> assertThat(
                                describeParseResult(HEADER + "R #" + padding + comment + "\n: * : * : * : * 1"))
                        .isEqualTo(expected));
    }
}

package dev.goldfish.core.formats.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.goldfish.core.formats.table.DecimalParser;
import dev.goldfish.core.formats.table.ErrorLocator;
import dev.goldfish.core.formats.table.NameCollector;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.RuleIndex;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Tokenization must not depend on the position of buffer boundaries. */
class TokenizerTest {
    private static final Pattern LEXEME_PATTERN = Pattern.compile("\r\n|[\r\n:]|#[^\r\n]*|[^\\s\u00A0:#]+");
    private static final List<String> TEXT_FRAGMENTS = List.of(
            " ", " ", " : ", ":", "\n", "\r", "\r\n", "\t", "\u00A0", "#", "T", "état", "12", "0.5", "-", "e", "1e-3");

    private static Tokenizer createTokenizer(String text, int maxCharactersPerRead) throws IOException {
        return new Tokenizer(new LexerBuffer(new StringReader(text) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                return super.read(buffer, offset, Math.min(length, maxCharactersPerRead));
            }
        }));
    }

    @Property(seed = "4", tries = 100)
    void tokensMatchRegexReference(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder();
        for (int remainingCount = random.nextInt(5_000); remainingCount > 0; remainingCount--) {
            text.append(TEXT_FRAGMENTS.get(random.nextInt(TEXT_FRAGMENTS.size())));
            if (random.nextInt(500) == 0) {
                text.append(
                        random.nextBoolean()
                                ? "#" + "c".repeat(20_000)
                                : " " + "w".repeat(NameCollector.MAX_NAME_LENGTH) + " ");
            }
        }
        List<String> actual = new ArrayList<>();
        for (Tokenizer tokenizer = createTokenizer(text.toString(), 1 << random.nextInt(16));
                !tokenizer.isEndOfInput();
                tokenizer.skipToken()) {
            if (random.nextBoolean()) {
                tokenizer.isNextTokenColon();
            }
            actual.add(tokenizer.getLineNumber() + " " + tokenizer.getTokenText() + " " + tokenizer.peekNumber() + " "
                    + tokenizer.isAfterColon());
        }
        assertThat(actual).isEqualTo(tokenizeWithRegex(text));
    }

    private static List<String> tokenizeWithRegex(CharSequence text) {
        List<String> tokens = new ArrayList<>();
        int line = 1;
        boolean isAfterColon = false;
        for (String lexeme :
                LEXEME_PATTERN.matcher(text).results().map(MatchResult::group).toList()) {
            if (lexeme.isBlank()) {
                line++;
            } else if (!lexeme.startsWith("#")) {
                tokens.add(line + " " + lexeme + " " + DecimalParser.parseDouble(lexeme) + " " + isAfterColon);
                isAfterColon = lexeme.equals(":");
            }
        }
        return tokens;
    }

    @Test
    void rejectsOverlongTokenAtEveryOffset() throws IOException {
        for (int offset = 0; offset < 8 * NameCollector.MAX_NAME_LENGTH; offset += 250) {
            Tokenizer tokenizer = createTokenizer(
                    "a b\n" + " ".repeat(offset) + "w".repeat(NameCollector.MAX_NAME_LENGTH + 1), Integer.MAX_VALUE);
            tokenizer.skipToken();
            tokenizer.skipToken();
            assertThatThrownBy(tokenizer::skipToken).hasMessageStartingWith("line 2: a token exceeds");
        }
    }

    @Test
    void readsMaxLengthTokensAtEveryOffset() throws IOException {
        String name = "w".repeat(NameCollector.MAX_NAME_LENGTH);
        String number = "0." + "5".repeat(NameCollector.MAX_NAME_LENGTH - 2);
        for (int offset = 0; offset < 3 * NameCollector.MAX_NAME_LENGTH; offset++) {
            Tokenizer tokenizer =
                    createTokenizer(" ".repeat(offset) + (name + ":" + number + "\r\n").repeat(4), Integer.MAX_VALUE);
            for (int line = 1; line <= 4; line++, tokenizer.skipToken()) {
                assertThat(tokenizer.getTokenText()).isEqualTo(name);
                tokenizer.skipToken();
                assertThat(tokenizer.skipColon() && tokenizer.isAfterColon()).isTrue();
                assertThat(tokenizer.peekNumber()).isEqualTo(5.0 / 9);
                assertThat(tokenizer.getLineNumber()).isEqualTo(line);
                assertThat(tokenizer.matchesNextToken(name)).isEqualTo(line < 4);
            }
            assertThat(tokenizer.isEndOfInput()).isTrue();
        }
    }

    @Test
    void looksAheadAcrossSeparatorLongerThanBuffer() throws IOException {
        for (String separator : List.of(" ".repeat(50_000), "\r\n".repeat(25_000), "#" + "c".repeat(50_000) + "\n")) {
            Tokenizer tokenizer =
                    createTokenizer("first" + separator + ":" + separator + "-1.5" + separator, Integer.MAX_VALUE);
            assertThat(tokenizer.matchesToken("first") && tokenizer.isNextTokenColon())
                    .isTrue();
            tokenizer.skipToken();
            assertThat(tokenizer.matchesToken(':') && tokenizer.isNextTokenNumber())
                    .isTrue();
            tokenizer.skipToken();
            assertThat(tokenizer.getTokenText()).isEqualTo("-1.5");
        }
    }

    @Test
    void singleEntryParserStopsAtFirstUnsupportedStatement() throws IOException {
        Tokenizer tokenizer =
                createTokenizer("R: a : b 1\nR:a:a\t2 # two\r\nR : * : 1  3\nR:\u00A0a : b 4", Integer.MAX_VALUE);
        TableDimension dimension = new TableDimension("item", NameIndex.of("a", "b"));
        WildcardRules rules = new WildcardRules(
                "R", List.of(dimension, dimension), ErrorLocator.BY_LINE_NUMBER, new ParseBudget(Limits.DEFAULT));
        ItemScanner[] scanners = {new ItemScanner(dimension.itemNames()), new ItemScanner(dimension.itemNames())};
        assertThat(new SingleEntryParser('R', tokenizer.buffer, rules, scanners, false).parseStatements())
                .isEqualTo(3);
        assertThat(tokenizer.getLineNumber() + tokenizer.getTokenText()).isEqualTo("4R");
        RuleIndex ruleIndex = new RuleIndex(rules);
        assertThat(List.of(
                        ruleIndex.getValue(new int[] {0, 0}),
                        ruleIndex.getValue(new int[] {0, 1}),
                        ruleIndex.getValue(new int[] {1, 0})))
                .containsExactly(2.0, 3.0, 0.0);
    }

    @Test
    void resolvesNamesWithCollidingKeys() throws IOException {
        // Keys use base 129, so adding 1 to one character and subtracting 129 from the next preserves the key.
        List<String> names = IntStream.range(0, 20)
                .mapToObj(i -> "" + (char) ('a' + i) + (char) ('語' - 129 * i))
                .toList();
        assertThat(names.stream().map(NameKeys::computeKey).distinct()).hasSize(1);
        ItemScanner scanner = new ItemScanner(NameIndex.of(names.subList(0, 19)));
        for (int index = 0; index < 19; index++) {
            assertThat(createTokenizer(names.get(index), 1).consumeItem(scanner))
                    .isEqualTo(index);
        }
        assertThat(createTokenizer(names.get(19), 1).consumeItem(scanner)).isEqualTo(ItemScanner.UNKNOWN);
    }

    @Test
    void resolvesMoreNamesThanHashTableSlots() throws IOException {
        List<String> names =
                IntStream.range(0, 300_000).mapToObj(i -> "state" + i).toList();
        ItemScanner scanner = new ItemScanner(NameIndex.of(names));
        int[] actual = new int[2 * names.size()];
        Tokenizer tokenizer = createTokenizer((String.join(" ", names) + " ").repeat(2), Integer.MAX_VALUE);
        for (int i = 0; i < actual.length; i++) {
            actual[i] = tokenizer.consumeItem(scanner);
        }
        assertThat(IntStream.range(0, actual.length).filter(i -> actual[i] != i % names.size()))
                .isEmpty();
        assertThat(createTokenizer("*", 1).consumeItem(scanner)).isEqualTo(WildcardRules.WILDCARD);
    }
}

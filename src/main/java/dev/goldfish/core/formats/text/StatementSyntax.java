package dev.goldfish.core.formats.text;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.pomdp.NameIndex;
import java.io.IOException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Detects statement boundaries in the token stream. */
final class StatementSyntax {
    private static final String[] TABLE_KEYWORDS = {"T", "O", "R"};
    private static final String[] HEADER_KEYWORDS = {"discount", "values", "states", "actions", "observations", "start"
    };

    private StatementSyntax() {}

    /** Returns whether a T, O or R statement starts at the current token. */
    static boolean isTableStatementStart(Tokenizer tokenizer) throws IOException {
        return (tokenizer.matchesToken('T') || tokenizer.matchesToken('O') || tokenizer.matchesToken('R'))
                && tokenizer.isNextTokenColon()
                && !tokenizer.isAfterColon();
    }

    /** Returns the keyword of the header statement that starts at the current token, or null. */
    static @Nullable String peekHeaderKeyword(Tokenizer tokenizer) throws IOException {
        if (tokenizer.isAfterColon()) {
            return null;
        }
        if (tokenizer.isNextTokenColon()) {
            return Stream.of(HEADER_KEYWORDS)
                    .filter(tokenizer::matchesToken)
                    .findFirst()
                    .orElse(null);
        }
        return tokenizer.matchesToken("start")
                        && (tokenizer.matchesNextToken("include") || tokenizer.matchesNextToken("exclude"))
                ? "start"
                : null;
    }

    static boolean isStatementEnd(Tokenizer tokenizer) throws IOException {
        return tokenizer.isEndOfInput() || isTableStatementStart(tokenizer) || peekHeaderKeyword(tokenizer) != null;
    }

    /**
     * Returns whether the current token continues a list or a row. Rejects a word before a colon as a misspelled
     * keyword.
     */
    static boolean hasMoreOperands(Tokenizer tokenizer) throws IOException {
        if (isStatementEnd(tokenizer)) {
            return false;
        }
        if (tokenizer.matchesToken(':') || tokenizer.isNextTokenColon()) {
            throw createUnexpectedTokenError(tokenizer);
        }
        return true;
    }

    /** Creates the error for a token at a position where a statement must start. */
    static InvalidInputException createUnexpectedTokenError(Tokenizer tokenizer) throws IOException {
        if (tokenizer.matchesToken(':') || !tokenizer.isNextTokenColon() || tokenizer.isNumber()) {
            return tokenizer.createError(
                    "unexpected token %s: a statement begins with a keyword and a colon, such as \"states:\", and a comment with #."
                            .formatted(tokenizer.describeToken()));
        }
        if (tokenizer.isAfterColon()) {
            return tokenizer.createError(
                    "the statement before %s is empty, or has an extra colon.".formatted(tokenizer.describeToken()));
        }
        NameIndex keywords = NameIndex.of(
                Stream.of(TABLE_KEYWORDS, HEADER_KEYWORDS).flatMap(Stream::of).toList());
        return tokenizer.createError(
                new TableDimension("statement", keywords).describeUnknownName(tokenizer.getTokenText()));
    }
}

package dev.goldfish.core.formats.text;

import static dev.goldfish.core.formats.text.TokenBounds.findNumberEnd;
import static dev.goldfish.core.formats.text.TokenBounds.findTokenEnd;
import static dev.goldfish.core.formats.text.TokenBounds.isWordCharacter;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.DecimalParser;
import dev.goldfish.core.formats.table.DecimalScanner;
import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.NameCollector;
import java.io.IOException;

/**
 * Iterates over the tokens (colons and words) of a text. Methods refer to the current token unless their name contains
 * {@code Next}. Words are classified on demand, so a word of the expected type is scanned only once.
 */
final class Tokenizer {
    /**
     * {@link SingleEntryParser} also advances the buffer, but only between statement starts, where
     * {@link #isAfterColon} is false.
     */
    final LexerBuffer buffer;

    private final char[] text;
    private final DecimalScanner decimalScanner = new DecimalScanner();
    private boolean isAfterColon;

    Tokenizer(LexerBuffer buffer) throws IOException {
        this.buffer = buffer;
        this.text = buffer.characters;
        checkTokenLengths();
    }

    void skipToken() throws IOException {
        if (!skipColon()) {
            advancePastWord(findTokenEnd(text, buffer.getTokenStart()));
        }
    }

    /** Consumes the current token if it is a colon, and returns whether it was. */
    boolean skipColon() throws IOException {
        int start = buffer.getTokenStart();
        if (text[start] != ':') {
            return false;
        }
        isAfterColon = true;
        buffer.advancePast(start + 1);
        return true;
    }

    /**
     * Consumes an item and returns its index. For any other token, returns {@link ItemScanner#UNKNOWN} without
     * advancing.
     */
    int consumeItem(ItemScanner scanner) throws IOException {
        int end = scanner.scanItem(text, buffer.getTokenStart());
        if (scanner.getItemIndex() != ItemScanner.UNKNOWN) {
            advancePastWord(end);
        }
        return scanner.getItemIndex();
    }

    /**
     * Consumes and returns a number that is {@linkplain DecimalParser#isInRange in range}. Otherwise returns NaN
     * without advancing.
     */
    double consumeNumber(boolean isProbability) throws IOException {
        int end = findNumberEnd(decimalScanner, text, buffer.getTokenStart());
        if (end == buffer.getTokenStart() || !DecimalParser.isInRange(decimalScanner.getValue(), isProbability)) {
            return Double.NaN;
        }
        advancePastWord(end);
        return decimalScanner.getValue();
    }

    private void advancePastWord(int end) throws IOException {
        checkTokenLength(end - buffer.getTokenStart(), getLineNumber());
        isAfterColon = false;
        buffer.advancePast(end);
    }

    private static void checkTokenLength(int length, int line) {
        if (length > NameCollector.MAX_NAME_LENGTH) {
            throw InvalidInputException.atLine(line, MessageText.TOKEN_TOO_LONG_MESSAGE);
        }
    }

    /**
     * Rejects the current or next token if it is too long, which is the likely cause of any other error at this
     * position.
     */
    void checkTokenLengths() throws IOException {
        checkTokenLength(findTokenEnd(text, buffer.getTokenStart()) - buffer.getTokenStart(), getLineNumber());
        int nextStart = buffer.findNextTokenStart();
        checkTokenLength(findTokenEnd(text, nextStart) - nextStart, buffer.findNextTokenLineNumber());
    }

    int getLineNumber() {
        return buffer.getLineNumber();
    }

    boolean isEndOfInput() {
        return text[buffer.getTokenStart()] == '\n';
    }

    boolean isAfterColon() {
        return isAfterColon;
    }

    boolean matchesToken(char character) {
        int start = buffer.getTokenStart();
        return text[start] == character && (character == ':' || !isWordCharacter(text[start + 1]));
    }

    boolean isNextTokenColon() throws IOException {
        return text[buffer.findNextTokenStart()] == ':';
    }

    boolean matchesToken(String word) {
        return TokenBounds.matchesWordAt(text, buffer.getTokenStart(), word);
    }

    boolean matchesNextToken(String word) throws IOException {
        return TokenBounds.matchesWordAt(text, buffer.findNextTokenStart(), word);
    }

    boolean isNumber() {
        return findNumberEnd(decimalScanner, text, buffer.getTokenStart()) > buffer.getTokenStart();
    }

    boolean isNextTokenNumber() throws IOException {
        int start = buffer.findNextTokenStart();
        return findNumberEnd(decimalScanner, text, start) > start;
    }

    /** Returns the value of the current token, or NaN if it is not a number. */
    double peekNumber() {
        return isNumber() ? decimalScanner.getValue() : Double.NaN;
    }

    String getTokenText() {
        int start = buffer.getTokenStart();
        return new String(text, start, findTokenEnd(text, start) - start);
    }

    String describeToken() {
        return isEndOfInput() ? "the end of the file" : MessageText.quoteText(getTokenText());
    }

    InvalidInputException createError(String message) {
        return InvalidInputException.atLine(getLineNumber(), message);
    }
}

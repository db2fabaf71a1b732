package dev.goldfish.core.formats.text;

import static dev.goldfish.core.formats.text.TokenBounds.findTokenEnd;
import static dev.goldfish.core.formats.text.TokenBounds.isTokenStart;

import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.NameCollector;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * A sliding buffer that advances from token to token, skips whitespace and comments, and counts lines. The current
 * token is completely in the buffer unless it exceeds {@link NameCollector#MAX_NAME_LENGTH}.
 */
final class LexerBuffer {
    private static final int CAPACITY = 6 * NameCollector.MAX_NAME_LENGTH;

    /** Has a line feed at {@link #limit} as a sentinel, so that loops over words and comments need no limit check. */
    final char[] characters = new char[CAPACITY + 1];

    private final Reader reader;
    private final @Nullable Directives directives;
    private int tokenStart;
    /** The start of the last token found, which is the current token or the next one. */
    private int lookaheadStart;

    private int limit = 1;
    /** A token that starts at or after this offset may be incomplete. */
    private int refillThreshold;

    private int lineNumber = 1;
    private int lookaheadLineNumber = 1;
    private boolean isReaderExhausted;
    private boolean hasColonInComment;

    LexerBuffer(Reader reader) throws IOException {
        this(reader, null);
    }

    /** @param directives receives the comments that are directives; if null, they are skipped like other comments */
    LexerBuffer(Reader reader, @Nullable Directives directives) throws IOException {
        this.reader = reader;
        this.directives = directives;
        characters[limit] = '\n';
        advancePast(limit);
    }

    /**
     * Returns whether the text from the current token to {@code end} is short enough to be completely in the buffer.
     */
    boolean isWithinMaxTokenLength(int end) {
        return end - tokenStart < NameCollector.MAX_NAME_LENGTH;
    }

    /** Returns the offset of the current token. At the end of the input, this is the offset of the sentinel. */
    int getTokenStart() {
        return tokenStart;
    }

    /** Returns the offset of the next token. A refill during the search changes the offset of the current token. */
    int findNextTokenStart() throws IOException {
        return lookaheadStart > tokenStart ? lookaheadStart : seekNextToken(findTokenEnd(characters, tokenStart));
    }

    /** Returns the line of the current token or, at the end of the input, of the last token. */
    int getLineNumber() {
        return lineNumber;
    }

    int findNextTokenLineNumber() throws IOException {
        findNextTokenStart();
        return lookaheadLineNumber;
    }

    /** Advances to the first token at or after the offset {@code end}. */
    void advancePast(int end) throws IOException {
        tokenStart = lookaheadStart >= end ? lookaheadStart : seekNextToken(end);
        lineNumber = tokenStart < limit ? lookaheadLineNumber : lineNumber;
    }

    /** Has a fast path without a loop for the most common separators, a space and a line feed. */
    private int seekNextToken(int end) throws IOException {
        int offset = characters[end] == ' ' ? end + 1 : end;
        if (characters[offset] == '\n' && offset < refillThreshold) {
            lookaheadLineNumber++;
            offset++;
        }
        lookaheadStart = isTokenStart(characters[offset]) && offset < refillThreshold
                ? offset
                : skipWhitespaceAndComments(offset);
        return lookaheadStart;
    }

    private int skipWhitespaceAndComments(int start) throws IOException {
        int offset = start;
        while (true) {
            char c = characters[offset];
            if (offset >= refillThreshold && !isReaderExhausted) {
                offset = refill(offset);
            } else if (isTokenStart(c) || offset == limit) {
                return offset;
            } else if (c == '#') {
                offset = skipComment(offset);
            } else {
                if (c == '\r' || (c == '\n' && characters[offset - 1] != '\r')) {
                    lookaheadLineNumber++;
                }
                offset++;
            }
        }
    }

    private int skipComment(int start) throws IOException {
        int textStart = start + 1;
        while (characters[textStart] != '\n'
                && characters[textStart] != '\r'
                && MessageText.isWhitespace(characters[textStart])) {
            textStart++;
        }
        if (directives == null || !Directives.isDirectiveAt(characters, textStart)) {
            return skipToLineEnd(start, null);
        }
        StringBuilder text = new StringBuilder();
        int end = skipToLineEnd(textStart, text);
        directives.addComment(lookaheadLineNumber, text.toString());
        return end;
    }

    /** Appends up to {@link Directives#MAX_LENGTH} of the skipped characters to {@code skippedText}. */
    private int skipToLineEnd(int start, @Nullable StringBuilder skippedText) throws IOException {
        int offset = start;
        while (true) {
            int segmentStart = offset;
            for (; characters[offset] != '\n' && characters[offset] != '\r'; offset++) {
                hasColonInComment |= characters[offset] == ':';
            }
            if (skippedText != null) {
                skippedText.append(
                        characters,
                        segmentStart,
                        Math.min(offset - segmentStart, Directives.MAX_LENGTH - skippedText.length()));
            }
            if (offset < limit || isReaderExhausted) {
                return offset;
            }
            offset = refill(offset);
        }
    }

    /**
     * Compacts the buffer to the current token and the text from {@code resumeOffset}, then reads more input. The text
     * between the two is replaced by one uncounted line break: a CR if it ended with a CR, which may be the first half
     * of a CRLF.
     *
     * @return the new offset of the character that was at {@code resumeOffset}
     */
    private int refill(int resumeOffset) throws IOException {
        int retainedLength =
                Math.min(findTokenEnd(characters, tokenStart) - tokenStart, NameCollector.MAX_NAME_LENGTH + 1);
        char separator = characters[resumeOffset - 1] == '\r' ? '\r' : '\n';
        System.arraycopy(characters, tokenStart, characters, 0, retainedLength);
        System.arraycopy(characters, resumeOffset, characters, retainedLength + 1, limit - resumeOffset);
        characters[retainedLength] = separator;
        tokenStart = 0;
        limit += retainedLength + 1 - resumeOffset;
        while (!isReaderExhausted && limit < CAPACITY - NameCollector.MAX_NAME_LENGTH) {
            int readCount = reader.read(characters, limit, CAPACITY - limit);
            isReaderExhausted = readCount < 0;
            limit += Math.max(0, readCount);
        }
        characters[limit] = '\n';
        refillThreshold = isReaderExhausted ? limit : limit - NameCollector.MAX_NAME_LENGTH;
        return retainedLength + 1;
    }

    /** Returns whether the input is a single line. This consumes input, so no token may be read afterwards. */
    boolean isSingleLine() throws IOException {
        return findNextTokenLineNumber() == 1 && skipToLineEnd(findNextTokenStart(), null) == limit;
    }

    boolean hasColonInComment() {
        return hasColonInComment;
    }
}

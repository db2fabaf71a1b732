package dev.goldfish.core.formats.text;

import static dev.goldfish.core.formats.text.TokenBounds.findNumberEnd;

import dev.goldfish.core.formats.table.DecimalParser;
import dev.goldfish.core.formats.table.DecimalScanner;
import dev.goldfish.core.formats.table.NameCollector;
import dev.goldfish.core.formats.table.WildcardRules;
import java.io.IOException;
import java.util.Arrays;

/**
 * A fast path that bypasses {@link Tokenizer} for the statements that dominate large files: valid single-entry
 * statements on one line. It consumes no other statement and therefore reports no syntax errors. An instance handles
 * one keyword.
 */
final class SingleEntryParser {
    private static final int NO_MATCH = -1;

    private final char keyword;
    private final LexerBuffer buffer;
    private final WildcardRules rules;
    private final ItemScanner[] scanners;
    private final boolean isProbabilityTable;
    private final DecimalScanner decimalScanner = new DecimalScanner();
    private final int[] indices;

    // The previous statement through its last colon. Files are usually sorted, so statements often share a prefix.
    private final char[] prefix = new char[NameCollector.MAX_NAME_LENGTH];
    private final int[] colonOffsets;
    private int prefixLength;

    SingleEntryParser(
            char keyword, LexerBuffer buffer, WildcardRules rules, ItemScanner[] scanners, boolean isProbabilityTable) {
        this.keyword = keyword;
        this.buffer = buffer;
        this.rules = rules;
        this.scanners = scanners;
        this.isProbabilityTable = isProbabilityTable;
        this.indices = new int[rules.getDimensions().size()];
        this.colonOffsets = new int[indices.length];
    }

    /** Parses consecutive single-entry statements. Returns the line of the last one, or 0 if there was none. */
    int parseStatements() throws IOException {
        int lastLine = 0;
        for (int line = buffer.getLineNumber(); tryParseStatement(buffer.characters); line = buffer.getLineNumber()) {
            lastLine = line;
        }
        return lastLine;
    }

    private boolean tryParseStatement(char[] text) throws IOException {
        int start = buffer.getTokenStart();
        if (text[start] != keyword) {
            return false;
        }
        int commonPrefixLength = Arrays.mismatch(text, start, text.length, prefix, 0, prefixLength);
        prefixLength = 0; // Invalidates the prefix, because a failed scan leaves indices that do not match it.
        int numberStart = scanIndices(text, start, commonPrefixLength);
        if (numberStart == NO_MATCH) {
            return false;
        }
        int end = findNumberEnd(decimalScanner, text, numberStart);
        if (end == numberStart
                || !buffer.isWithinMaxTokenLength(end)
                || !DecimalParser.isInRange(decimalScanner.getValue(), isProbabilityTable)) {
            return false;
        }
        prefixLength = colonOffsets[colonOffsets.length - 1] + 1;
        if (commonPrefixLength < prefixLength) {
            System.arraycopy(text, start, prefix, 0, prefixLength);
        }
        rules.putValue(indices, decimalScanner.getValue(), buffer.getLineNumber());
        buffer.advancePast(end);
        return true;
    }

    /**
     * Resolves the indices that are not within the common prefix. Returns the offset of the next token, or
     * {@link #NO_MATCH}.
     */
    private int scanIndices(char[] text, int start, int commonPrefixLength) {
        int dimension = 0;
        while (dimension + 1 < colonOffsets.length && colonOffsets[dimension + 1] < commonPrefixLength) {
            dimension++;
        }
        int offset = dimension == 0 ? skipSpacesAndTabs(text, start + 1) : start + colonOffsets[dimension];
        for (; dimension < indices.length; dimension++) {
            if (text[offset] != ':') {
                return NO_MATCH;
            }
            colonOffsets[dimension] = offset - start;
            ItemScanner scanner = scanners[dimension];
            offset = skipSpacesAndTabs(text, scanner.scanItem(text, skipSpacesAndTabs(text, offset + 1)));
            indices[dimension] = scanner.getItemIndex();
            if (indices[dimension] == ItemScanner.UNKNOWN) {
                return NO_MATCH;
            }
        }
        return offset;
    }

    /**
     * Handles a single space, the most common separator, before the loop, where it would cost several times as much.
     */
    private static int skipSpacesAndTabs(char[] text, int start) {
        int offset = text[start] == ' ' ? start + 1 : start;
        while (text[offset] == ' ' || text[offset] == '\t') {
            offset++;
        }
        return offset;
    }
}

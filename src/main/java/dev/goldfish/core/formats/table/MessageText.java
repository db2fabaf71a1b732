package dev.goldfish.core.formats.table;

import java.math.BigDecimal;
import java.math.MathContext;

/** Formats tokens and numbers for error messages, and defines the whitespace that separates tokens. */
public final class MessageText {
    public static final String TOKEN_TOO_LONG_MESSAGE = "a token exceeds " + NameCollector.MAX_NAME_LENGTH
            + " characters; shorten it, or separate names and numbers with whitespace.";

    private static final int MAX_QUOTED_LENGTH = 60;

    private MessageText() {}

    /**
     * Includes no-break spaces, which occur in pasted text, and byte order marks, which occur inside concatenated
     * files.
     */
    public static boolean isWhitespace(char c) {
        return (c <= ' ' || c > '~')
                && (c == ' ' || Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF');
    }

    /**
     * Quotes {@code text}, truncated to {@link #MAX_QUOTED_LENGTH} code points and with control characters replaced.
     */
    public static String quoteText(String text) {
        boolean isTruncated = text.codePointCount(0, text.length()) > MAX_QUOTED_LENGTH;
        String excerpt = isTruncated ? text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_LENGTH)) + "…" : text;
        return '"' + excerpt.replaceAll("\\p{Cntrl}", "\uFFFD") + '"';
    }

    /** Formats {@code number} with at most six significant digits. */
    public static String formatNumber(double number) {
        BigDecimal rounded = new BigDecimal(number, new MathContext(6)).stripTrailingZeros();
        return Math.abs(rounded.scale()) < 12 ? rounded.toPlainString() : rounded.toString();
    }

    public static String formatCount(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}

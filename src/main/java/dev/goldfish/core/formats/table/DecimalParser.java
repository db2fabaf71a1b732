package dev.goldfish.core.formats.table;

import java.util.regex.Pattern;

/**
 * Parses and validates the numbers in model files: decimals such as {@code 1}, {@code +1.}, {@code .5} and
 * {@code -1e-1}.
 */
public final class DecimalParser {
    /** Sums and squares of larger values could overflow. */
    private static final double MAX_MAGNITUDE = 1e100;

    private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?[\\d.]*,\\d+([eE][-+]?\\d+)?");
    private static final Pattern FRACTION = Pattern.compile("[-+]?[\\d.]+(%|/[\\d.]+)");

    private DecimalParser() {}

    /** Returns the value of {@code text}, or NaN if it is not a decimal number. */
    public static double parseDouble(String text) {
        char[] terminatedText = new char[text.length() + 1];
        text.getChars(0, text.length(), terminatedText, 0);
        DecimalScanner scanner = new DecimalScanner();
        return !text.isEmpty() && scanner.scanNumber(terminatedText, 0) == text.length()
                ? scanner.getValue()
                : Double.NaN;
    }

    /**
     * Returns whether {@code number} is a valid probability or, if {@code isProbability} is false, a valid reward. NaN
     * is invalid.
     */
    public static boolean isInRange(double number, boolean isProbability) {
        return isProbability ? number >= 0 && number <= 1 : Math.abs(number) <= MAX_MAGNITUDE;
    }

    /** Returns the error message for {@code text} that is not a number or fails {@link #isInRange}. */
    public static String describeError(String text, boolean isProbability) {
        String quotedText = MessageText.quoteText(text);
        if (!Double.isNaN(parseDouble(text))) {
            return quotedText
                    + (isProbability
                            ? " is outside the range [0, 1]."
                            : " is outside the range [-1e100, 1e100]; rescale the values.");
        }
        if (DECIMAL_COMMA.matcher(text).matches()) {
            return quotedText + " contains a comma; use a decimal point instead of a decimal comma, as in 0.5, and no"
                    + " thousands separator.";
        }
        if (FRACTION.matcher(text).matches()) {
            return quotedText
                    + " is not a decimal number; write a fraction or a percentage as a decimal, such as 0.25.";
        }
        if (text.contains(",") || text.contains(";")) {
            return quotedText + " is not a number; separate numbers with whitespace, not with commas or semicolons.";
        }
        if (text.startsWith("−") || text.startsWith("–")) {
            return quotedText + " begins with a typographic dash; expected the ASCII minus sign, -.";
        }
        return quotedText + " is not a number; expected a decimal such as 1, 0.5 or -1e-3.";
    }
}

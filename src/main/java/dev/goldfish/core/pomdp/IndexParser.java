package dev.goldfish.core.pomdp;

/** Parses indices written as ASCII decimal digits, without a sign. Leading zeros are accepted. */
public final class IndexParser {
    private IndexParser() {}

    /**
     * Returns the value of {@code text}, saturated at {@link Integer#MAX_VALUE}, or -1 unless it is one or more digits.
     */
    public static int parseIndex(String text) {
        char[] terminatedText = new char[text.length() + 1];
        text.getChars(0, text.length(), terminatedText, 0);
        long scanResult = scanDigits(terminatedText, 0, Integer.MAX_VALUE);
        int end = getEndOffset(scanResult);
        while (isDigit(terminatedText[end])) { // The scan stops early when the value saturates.
            end++;
        }
        return end > 0 && end == text.length() ? getValue(scanResult) : -1;
    }

    /**
     * Consumes digits from {@code start} until a non-digit follows or the value reaches {@code bound}. The last element
     * of {@code text} must be a non-digit.
     *
     * @return the end offset and the value, packed to avoid an allocation; see {@link #getEndOffset} and
     *     {@link #getValue}
     */
    public static long scanDigits(char[] text, int start, int bound) {
        int end = start;
        long value = 0;
        for (char c = text[end]; isDigit(c) && value < bound; c = text[++end]) {
            value = 10 * value + (c - '0');
        }
        return (long) end << Integer.SIZE | Math.min(value, bound);
    }

    /** Returns the offset after the last digit consumed. */
    public static int getEndOffset(long scanResult) {
        return (int) (scanResult >>> Integer.SIZE);
    }

    /** Returns the value of the digits consumed, saturated at the scan's {@code bound}. */
    public static int getValue(long scanResult) {
        return (int) scanResult;
    }

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}

package dev.goldfish.core.formats.table;

import static dev.goldfish.core.pomdp.IndexParser.isDigit;

import tools.jackson.core.io.NumberInput;

/** Finds the end of a decimal number in a character buffer and computes its value in the same pass. */
public final class DecimalScanner {
    private static final int MAX_EXACT_DIGIT_COUNT = 15;
    private static final double[] POWERS_OF_TEN = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private double value;

    /**
     * Scans the longest number at {@code start}. The last element of {@code text} must be a character that cannot occur in
     * a number.
     *
     * @return the offset after the number, or {@code start} if there is no number
     */
    public int scanNumber(char[] text, int start) {
        int digitsStart = isSign(text[start]) ? start + 1 : start;
        int offset = digitsStart;
        long mantissa = 0;
        for (char c = text[offset]; isDigit(c); c = text[++offset]) {
            mantissa = 10 * mantissa + (c - '0');
        }
        int integerDigitCount = offset - digitsStart;
        int fractionDigitCount = 0;
        if (text[offset] == '.') {
            int pointOffset = offset++;
            for (char c = text[offset]; isDigit(c); c = text[++offset]) {
                mantissa = 10 * mantissa + (c - '0');
            }
            fractionDigitCount = offset - pointOffset - 1;
        }
        if (integerDigitCount + fractionDigitCount == 0) {
            return start;
        }
        int end = text[offset] == 'e' || text[offset] == 'E' ? findExponentEnd(text, offset) : offset;
        if (end > offset || integerDigitCount + fractionDigitCount > MAX_EXACT_DIGIT_COUNT) {
            value = NumberInput.parseDouble(text, start, end - start, true);
        } else {
            // Both operands are exact doubles, so the quotient is correctly rounded (Clinger, 1990).
            double magnitude =
                    fractionDigitCount == 0 ? (double) mantissa : mantissa / POWERS_OF_TEN[fractionDigitCount];
            value = text[start] == '-' ? -magnitude : magnitude;
        }
        return end;
    }

    /** Returns the value of the last number scanned. */
    public double getValue() {
        return value;
    }

    private static int findExponentEnd(char[] text, int exponentStart) {
        int digitsStart = isSign(text[exponentStart + 1]) ? exponentStart + 2 : exponentStart + 1;
        int offset = digitsStart;
        while (isDigit(text[offset])) {
            offset++;
        }
        return offset > digitsStart ? offset : exponentStart;
    }

    private static boolean isSign(char c) {
        return c == '-' || c == '+';
    }
}

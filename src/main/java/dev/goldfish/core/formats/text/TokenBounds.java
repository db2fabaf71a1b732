package dev.goldfish.core.formats.text;

import dev.goldfish.core.formats.table.DecimalScanner;
import dev.goldfish.core.formats.table.MessageText;

/** Finds token boundaries in a buffer that ends with whitespace. A token is a colon or a word. */
final class TokenBounds {
    private static final boolean[] IS_WORD_CHARACTER = new boolean[Character.MAX_VALUE + 1];

    static {
        for (int c = 0; c < IS_WORD_CHARACTER.length; c++) {
            IS_WORD_CHARACTER[c] = c != ':' && c != '#' && !MessageText.isWhitespace((char) c);
        }
    }

    private TokenBounds() {}

    static boolean isWordCharacter(char c) {
        return IS_WORD_CHARACTER[c];
    }

    /** Returns the end offset of the token at {@code start} if it is a number, and otherwise {@code start}. */
    static int findNumberEnd(DecimalScanner decimalScanner, char[] text, int start) {
        int end = text[start] <= '9' ? decimalScanner.scanNumber(text, start) : start;
        return isWordCharacter(text[end]) ? start : end;
    }

    static boolean matchesWordAt(char[] text, int start, String word) {
        for (int i = 0; i < word.length(); i++) {
            if (text[start + i] != word.charAt(i)) {
                return false;
            }
        }
        return !isWordCharacter(text[start + word.length()]);
    }

    static boolean isTokenStart(char c) {
        return isWordCharacter(c) || c == ':';
    }

    static int findTokenEnd(char[] text, int start) {
        int end = start;
        while (isWordCharacter(text[end])) {
            end++;
        }
        return text[start] == ':' ? start + 1 : end;
    }
}

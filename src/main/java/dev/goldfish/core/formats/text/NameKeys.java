package dev.goldfish.core.formats.text;

/** Encodes a name as a non-zero long. A positive key identifies its name uniquely; a negative key is a hash. */
final class NameKeys {
    static final long INITIAL_KEY = 1;

    private static final int ASCII_LIMIT = 128;
    /**
     * The length up to which an ASCII name is encoded exactly, as digits in {@link #BASE}. The base is odd so that longer
     * names hash well.
     */
    private static final int MAX_EXACT_LENGTH = 8;

    private static final int BASE = ASCII_LIMIT + 1;

    private NameKeys() {}

    static long computeKey(String name) {
        long key = INITIAL_KEY;
        int characterBits = 0;
        for (int i = 0; i < name.length(); i++) {
            key = appendCharacter(key, name.charAt(i));
            characterBits |= name.charAt(i);
        }
        return finalizeKey(key, name.length(), characterBits);
    }

    static long appendCharacter(long key, char c) {
        return BASE * key + c;
    }

    /** {@code characterBits} is the bitwise OR of the name's characters. */
    static long finalizeKey(long key, int length, int characterBits) {
        return length <= MAX_EXACT_LENGTH && characterBits < ASCII_LIMIT ? key : key | Long.MIN_VALUE;
    }
}

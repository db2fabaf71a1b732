package dev.goldfish.core.formats.pomdpx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;

/**
 * Detects a UTF-8 file that declares ISO-8859-1, as most POMDPX files do. Such a file decodes é as Ã©: a non-ASCII
 * character followed by one in the range of UTF-8 continuation bytes, which is rare in real ISO-8859-1 text.
 */
final class EncodingMismatchDetector {
    private final String encoding;
    private boolean mismatchDetected;

    EncodingMismatchDetector(String encoding) {
        this.encoding = encoding;
    }

    /** Inspects {@code next}, the character that follows {@code tokenPrefix}. */
    void inspectCharacter(CharSequence tokenPrefix, char next) {
        if (next >= 0x80 && next <= 0xBF && !tokenPrefix.isEmpty()) {
            char previous = tokenPrefix.charAt(tokenPrefix.length() - 1);
            // A lead byte of 0xE0 or more has at least two continuation bytes, and is detected at the second.
            mismatchDetected |= previous >= 0x80 && previous < 0xE0;
        }
    }

    Optional<String> getAdvice() {
        return mismatchDetected && !encoding.equals(UTF_8.name())
                ? Optional.of(
                        "The file seems to be saved as UTF-8 but declares %s, so its names are decoded incorrectly; set encoding=\"UTF-8\" in the XML declaration."
                                .formatted(encoding))
                : Optional.empty();
    }
}

package dev.goldfish.service.live.streams;

import java.util.regex.Pattern;

/** The syntax of stream names. A name must be usable as a path segment in the request that closes the stream. */
public final class StreamNames {
    /** In code points. */
    public static final int MAX_LENGTH = 200;

    private static final Pattern VALID_NAME =
            Pattern.compile("(?!\\.\\.?$)[^/\\\\;%\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]{1," + MAX_LENGTH + "}");

    private StreamNames() {}

    public static boolean isValid(String name) {
        return VALID_NAME.matcher(name).matches();
    }
}

package dev.goldfish.core.error;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Invalid user input. The message is shown to the user, and states the location, the cause and the fix. */
public final class InvalidInputException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final double SCIENTIFIC_NOTATION_THRESHOLD = 1e18;

    /** The error category, which the service maps to an HTTP status. */
    public enum Kind {
        /** A request setting. */
        SETTING,
        /** The content of a model or a policy. */
        CONTENT,
        /** A size that exceeds a limit. */
        LIMIT
    }

    private final Kind kind;
    private final @Nullable Integer line;
    private final transient List<String> unusedSettings;

    private InvalidInputException(Kind kind, String message, @Nullable Integer line) {
        this(kind, message, line, List.of());
    }

    private InvalidInputException(Kind kind, String message, @Nullable Integer line, List<String> unusedSettings) {
        super(message);
        this.kind = kind;
        this.line = line;
        this.unusedSettings = unusedSettings;
    }

    public static InvalidInputException ofSetting(String message) {
        return new InvalidInputException(Kind.SETTING, message, null);
    }

    /** For keys of {@code field} that {@code consumer}, such as an algorithm, does not use. Reports the first key. */
    public static InvalidInputException ofUnusedSettings(
            String field, List<String> unusedKeys, String consumer, List<String> knownKeys) {
        List<String> paths = unusedKeys.stream().map(key -> field + "." + key).toList();
        String suggestion = knownKeys.isEmpty()
                ? "It has no parameters."
                : NameSuggester.suggestName(unusedKeys.getFirst(), knownKeys);
        return new InvalidInputException(
                Kind.SETTING,
                "%s is not used by %s. %s".formatted(paths.getFirst(), consumer, suggestion),
                null,
                paths);
    }

    public static InvalidInputException ofContent(String message) {
        return new InvalidInputException(Kind.CONTENT, message, null);
    }

    public static InvalidInputException atLine(int line, String message) {
        return new InvalidInputException(Kind.CONTENT, "line " + line + ": " + message, line);
    }

    /** The message is "{@code subject size unit}, and the limit is {@code limit} ({@code setting})." */
    public static InvalidInputException ofExceededLimit(
            String subject, double size, String unit, long limit, String setting) {
        String formattedSize =
                String.format(Locale.ROOT, size < SCIENTIFIC_NOTATION_THRESHOLD ? "%,.0f" : "%.1e", size);
        String message = String.format(
                Locale.ROOT, "%s %s %s, and the limit is %,d (%s).", subject, formattedSize, unit, limit, setting);
        return new InvalidInputException(Kind.LIMIT, message, null);
    }

    /** Returns a copy whose message is prefixed with {@code location}, a part of a larger request. */
    public InvalidInputException withLocation(String location) {
        return new InvalidInputException(kind, location + ": " + getMessage(), line, unusedSettings);
    }

    /** Returns a copy with {@code advice} appended to the message. */
    public InvalidInputException withAdvice(String advice) {
        return new InvalidInputException(kind, getMessage() + " " + advice, line, unusedSettings);
    }

    /** Returns the paths, such as {@code parameters.decay}, whose removal would resolve this error. */
    public List<String> getUnusedSettings() {
        return unusedSettings;
    }

    public Kind getKind() {
        return kind;
    }

    public @Nullable Integer getLine() {
        return line;
    }
}

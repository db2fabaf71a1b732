package dev.goldfish.service.platform.errors;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Formats type mismatch messages for JSON fields and query parameters, using JSON type names. */
final class TypeMismatchMessages {
    private static final int MAX_QUOTED_LENGTH = 60;

    private TypeMismatchMessages() {}

    static String formatTypeMismatch(String subject, @Nullable Class<?> expectedType, String actual) {
        return subject + " " + formatReason(expectedType, actual) + ".";
    }

    static String formatReason(@Nullable Class<?> expectedType, String actual) {
        String expected = expectedType == null ? "of another type" : describeType(expectedType);
        return "must be %s, not %s".formatted(expected, actual);
    }

    static String quoteValue(@Nullable Object value) {
        return '"' + abbreviateText(String.valueOf(value)).replace("\0", "\\u0000") + '"';
    }

    static String abbreviateText(String text) {
        return StringUtils.abbreviate(text, "…", MAX_QUOTED_LENGTH);
    }

    private static String describeType(Class<?> declaredType) {
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(declaredType);
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(", ", "one of ", ""));
        }
        if (type.isArray() || Collection.class.isAssignableFrom(type)) {
            return "an array";
        }
        return switch (type.getSimpleName()) {
            case "Integer" -> "a 32-bit integer";
            case "Long" -> "a 64-bit integer";
            case "Double" -> "a finite number";
            case "Boolean" -> "true or false";
            case "String" -> "a string";
            case "Instant" -> "a timestamp such as 2030-01-31T12:00:00Z";
            default -> "an object";
        };
    }
}

package dev.goldfish.service.platform.errors;

import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.service.platform.json.UnexpectedValueException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Converts Jackson exceptions to messages that name JSON paths and types instead of Java classes. */
public final class JsonErrorMapper {
    private static final Pattern DIGIT_INSTEAD_OF_KEY =
            Pattern.compile("Unexpected character \\('\\d'.* property name");

    private JsonErrorMapper() {}

    /** Returns the path of the invalid field, such as {@code policy.rules[2].node}, or "" for the root value. */
    static String getFieldPath(JacksonException exception) {
        StringBuilder path = new StringBuilder();
        for (JacksonException.Reference segment : exception.getPath()) {
            if (segment.getPropertyName() != null) {
                path.append(path.isEmpty() ? "" : ".")
                        .append(TypeMismatchMessages.abbreviateText(segment.getPropertyName()));
            } else if (segment.getIndex() >= 0) {
                path.append('[').append(segment.getIndex()).append(']');
            }
        }
        return path.toString();
    }

    public static String describeError(JacksonException exception) {
        String path = getFieldPath(exception);
        String subject = path.isEmpty() ? "The body" : path;
        return switch (exception) {
            case UnrecognizedPropertyException unknownField -> describeUnknownField(subject, unknownField);
            case InvalidNullException _ -> subject + " needs a value; it is missing or null.";
            case UnexpectedValueException mismatch ->
                "%s must be %s, not %s."
                        .formatted(subject, mismatch.getExpectedDescription(), describeActualValue(mismatch));
            case MismatchedInputException mismatch -> describeMismatch(subject, mismatch);
            case StreamConstraintsException _ -> describeExceededLimit(exception.getOriginalMessage());
            default ->
                "The body is not valid JSON%s%s: %s."
                        .formatted(
                                formatLocation(exception),
                                formatJsonPointer(exception),
                                describeSyntaxError(exception));
        };
    }

    private static String describeUnknownField(String subject, UnrecognizedPropertyException exception) {
        List<String> knownNames = Objects.requireNonNullElse(exception.getKnownPropertyIds(), List.of()).stream()
                .map(Object::toString)
                .sorted()
                .toList();
        return "%s is not a known field. %s"
                .formatted(subject, NameIndex.of(knownNames).suggestName(exception.getPropertyName()));
    }

    private static String describeMismatch(String subject, MismatchedInputException exception) {
        if (exception.getOriginalMessage().startsWith("Trailing token")) {
            return "The body has trailing content%s; expected a single JSON value."
                    .formatted(formatLocation(exception));
        }
        return TypeMismatchMessages.formatTypeMismatch(
                subject, getExpectedType(exception), describeActualValue(exception));
    }

    /** For an invalid element of a primitive array, Jackson reports the array type instead of the element type. */
    private static @Nullable Class<?> getExpectedType(MismatchedInputException exception) {
        Class<?> type = exception.getTargetType();
        boolean isElement = getFieldPath(exception).endsWith("]");
        return isElement && type != null && type.isArray() ? type.getComponentType() : type;
    }

    private static String describeActualValue(MismatchedInputException exception) {
        JsonToken token = exception.getCurrentToken();
        Object value = exception instanceof InvalidFormatException invalidFormat ? invalidFormat.getValue() : null;
        return switch (token) {
            case null -> "empty";
            case START_OBJECT, PROPERTY_NAME, END_OBJECT -> "an object";
            case START_ARRAY, END_ARRAY -> "an array";
            case VALUE_STRING -> value == null ? "a string" : TypeMismatchMessages.quoteValue(value);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                value == null ? "a number" : TypeMismatchMessages.abbreviateText(value.toString());
            default -> token.asString();
        };
    }

    private static String describeExceededLimit(String message) {
        String setting = message.contains("nesting") ? " (goldfish.limits.json-depth)" : "";
        return "The JSON body exceeds a limit%s: %s.".formatted(setting, message.replaceAll(", from `.*`", ""));
    }

    private static String describeSyntaxError(JacksonException exception) {
        if (DIGIT_INSTEAD_OF_KEY.matcher(exception.getOriginalMessage()).lookingAt()) {
            return "expected a key but found a digit; numbers use a decimal point, as in 0.5, and keys use double quotes";
        }
        return exception instanceof UnexpectedEndOfInputException
                ? "unexpected end of input"
                : exception.getOriginalMessage().replaceAll("(?s)(: enable `| \\(for | \\(not recognized as ).*", "");
    }

    /** Supplements the column number, which is hard to use in a long single-line body such as an inline model. */
    private static String formatJsonPointer(JacksonException exception) {
        String pointer = exception.processor() instanceof JsonParser parser
                ? parser.streamReadContext().pathAsPointer().toString()
                : "";
        return pointer.isEmpty() ? "" : ", near " + TypeMismatchMessages.abbreviateText(pointer);
    }

    private static String formatLocation(JacksonException exception) {
        TokenStreamLocation location = exception.getLocation();
        return location == null ? "" : " at line %d, column %d".formatted(location.getLineNr(), location.getColumnNr());
    }
}

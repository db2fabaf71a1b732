package dev.goldfish.core.formats.json;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.DecimalParser;
import dev.goldfish.core.formats.table.MessageText;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.SerializableString;
import tools.jackson.core.TokenStreamContext;

/**
 * A JSON token stream whose errors include the JSON path, such as {@code transitions[3].to}. No token is skipped, so
 * nesting deeper than the model schema allows is rejected at its first token.
 */
final class JsonInput {
    private final JsonParser parser;

    JsonInput(JsonParser parser) {
        this.parser = parser;
    }

    boolean isArray() {
        return parser.hasToken(JsonToken.START_ARRAY);
    }

    boolean isObject() {
        return parser.hasToken(JsonToken.START_OBJECT);
    }

    boolean isNull() {
        return parser.hasToken(JsonToken.VALUE_NULL);
    }

    boolean isNumber() {
        return parser.currentToken().isNumeric();
    }

    /** Advances to the next array element. Returns false at the end of the array. */
    boolean nextElement() {
        return parser.nextToken() != JsonToken.END_ARRAY;
    }

    /** Advances to the value of the next field and returns its key, or null at the end of the object. */
    @Nullable
    String nextKey() {
        parser.nextName();
        return consumeKey();
    }

    /** Equivalent to {@link #nextKey()}, but faster if the key equals {@code predictedKey}. */
    @Nullable
    String nextKey(SerializableString predictedKey) {
        parser.nextName(predictedKey);
        return consumeKey();
    }

    private @Nullable String consumeKey() {
        if (!parser.hasToken(JsonToken.PROPERTY_NAME)) {
            return null;
        }
        String key = parser.currentName();
        parser.nextToken();
        return key;
    }

    /** Reads a string, or an integer as the name of a numbered item. */
    String readName() {
        requireToken(parser.hasToken(JsonToken.VALUE_STRING) || parser.hasToken(JsonToken.VALUE_NUMBER_INT), "a name");
        return parser.getString();
    }

    String readString() {
        requireToken(parser.hasToken(JsonToken.VALUE_STRING), "a string");
        return parser.getString();
    }

    boolean readBoolean() {
        requireToken(parser.currentToken().isBoolean(), "true or false");
        return parser.getBooleanValue();
    }

    double readDouble(boolean isProbability) {
        requireToken(isNumber(), "a number");
        double number = parser.getDoubleValue();
        if (!DecimalParser.isInRange(number, isProbability)) {
            throw createError(DecimalParser.describeError(parser.getString(), isProbability));
        }
        return number;
    }

    void requireToken(boolean isValid, String expected) {
        if (!isValid) {
            throw createError("expected %s, but found %s.".formatted(expected, describeCurrentToken()));
        }
    }

    private String describeCurrentToken() {
        return switch (parser.currentToken()) {
            case START_ARRAY -> "an array";
            case START_OBJECT -> "an object";
            case VALUE_STRING -> "the string " + MessageText.quoteText(parser.getString());
            default -> parser.getString();
        };
    }

    /** Creates an error at the path of the current value, or of the array or object that just ended. */
    InvalidInputException createError(String message) {
        TokenStreamContext context = parser.streamReadContext();
        return InvalidInputException.ofContent(
                formatPath(isArray() || isObject() ? context.getParent() : context) + ": " + message);
    }

    InvalidInputException createDuplicateKeyError() {
        return createError("duplicate key in this object; remove one occurrence.");
    }

    private static String formatPath(TokenStreamContext context) {
        if (context.inRoot()) {
            return "";
        }
        String parentPath = formatPath(context.getParent());
        return context.inArray()
                ? parentPath + "[" + context.getCurrentIndex() + "]"
                : parentPath + (parentPath.isEmpty() ? "" : ".") + context.currentName();
    }
}

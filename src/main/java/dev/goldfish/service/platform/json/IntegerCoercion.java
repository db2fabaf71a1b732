package dev.goldfish.service.platform.json;

import dev.goldfish.core.pomdp.AcceptsInteger;
import java.util.Arrays;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads the values of properties that have {@link AcceptsInteger}. */
public final class IntegerCoercion {
    private static final int INITIAL_CAPACITY = 256;

    private IntegerCoercion() {}

    /** Reads a string without NUL, or an integer as its decimal representation. */
    public static String readName(JsonParser parser) {
        String name = parser.hasToken(JsonToken.VALUE_NUMBER_INT)
                ? parser.getString()
                : StrictScalarModule.readString(parser);
        if (name == null) {
            throw new UnexpectedValueException(parser, "a string or an integer");
        }
        return name;
    }

    static boolean readFlag(JsonParser parser) {
        if (parser.currentToken().isBoolean()) {
            return parser.hasToken(JsonToken.VALUE_TRUE);
        }
        double value = parser.currentToken().isNumeric() ? parser.getDoubleValue() : -1;
        if (value != 0 && value != 1) {
            throw new UnexpectedValueException(parser, "true or false (or 1 or 0)");
        }
        return value == 1;
    }

    static boolean[] readFlags(JsonParser parser) {
        if (!parser.isExpectedStartArrayToken()) {
            throw new UnexpectedValueException(parser, "an array");
        }
        boolean[] flags = new boolean[INITIAL_CAPACITY];
        int flagCount = 0;
        try {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                if (flagCount == flags.length) {
                    flags = Arrays.copyOf(flags, 2 * flagCount);
                }
                flags[flagCount] = readFlag(parser);
                flagCount++;
            }
        } catch (JacksonException e) {
            throw e.prependPath(flags, flagCount);
        }
        return Arrays.copyOf(flags, flagCount);
    }
}

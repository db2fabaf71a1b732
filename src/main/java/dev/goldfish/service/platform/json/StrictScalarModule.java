package dev.goldfish.service.platform.json;

import dev.goldfish.core.pomdp.AcceptsInteger;
import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.StdScalarDeserializer;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.module.SimpleModule;

/**
 * Scalar deserializers without coercion. An integer may be written as {@code 1e6} but not as {@code 1.5}, a double must
 * be finite, and a string must not contain NUL. {@link AcceptsInteger} selects the readers of {@link IntegerCoercion}.
 */
final class StrictScalarModule extends SimpleModule {
    private static final long serialVersionUID = 1;

    StrictScalarModule() {
        registerReader(parser -> readInteger(parser, BigDecimal::intValueExact), Integer.class, int.class);
        registerReader(parser -> readInteger(parser, BigDecimal::longValueExact), Long.class, long.class);
        registerReader(StrictScalarModule::readFiniteDouble, Double.class, double.class);
        registerCoercibleReader(String.class, StrictScalarModule::readString, IntegerCoercion::readName);
        registerCoercibleReader(Boolean.class, StrictScalarModule::readBoolean, IntegerCoercion::readFlag);
        // Jackson's deserializer of a primitive array ignores the one of its elements.
        addDeserializer(boolean[].class, new StrictScalarDeserializer<>(boolean[].class, IntegerCoercion::readFlags));
    }

    private <T> void registerCoercibleReader(
            Class<T> type, Function<JsonParser, @Nullable T> reader, Function<JsonParser, @Nullable T> coercingReader) {
        addDeserializer(type, new StrictScalarDeserializer<T>(type, reader) {
            @Override
            public ValueDeserializer<?> createContextual(
                    DeserializationContext context, @Nullable BeanProperty property) {
                return property != null && property.getAnnotation(AcceptsInteger.class) != null
                        ? new StrictScalarDeserializer<>(type, coercingReader)
                        : this;
            }
        });
    }

    private <T> void registerReader(
            Function<JsonParser, @Nullable T> reader, Class<T> boxedType, Class<T> primitiveType) {
        addDeserializer(boxedType, new StrictScalarDeserializer<>(boxedType, reader));
        addDeserializer(primitiveType, new StrictScalarDeserializer<>(primitiveType, reader));
    }

    private static <T> @Nullable T readInteger(JsonParser parser, Function<BigDecimal, T> exactConversion) {
        try {
            return parser.currentToken().isNumeric() ? exactConversion.apply(parser.getDecimalValue()) : null;
        } catch (ArithmeticException | StreamReadException _) {
            return null; // The number has a fraction, or is out of range for the target type or for BigDecimal.
        }
    }

    private static @Nullable Double readFiniteDouble(JsonParser parser) {
        return parser.currentToken().isNumeric() && Double.isFinite(parser.getDoubleValue())
                ? parser.getDoubleValue()
                : null;
    }

    private static @Nullable Boolean readBoolean(JsonParser parser) {
        return parser.currentToken().isBoolean() ? parser.getBooleanValue() : null;
    }

    /** PostgreSQL cannot store the NUL character. */
    static @Nullable String readString(JsonParser parser) {
        return parser.hasToken(JsonToken.VALUE_STRING) && parser.getString().indexOf(0) < 0 ? parser.getString() : null;
    }

    /** Rejects a token for which {@code reader} returns null. */
    private static class StrictScalarDeserializer<T> extends StdScalarDeserializer<T> {
        private final Function<JsonParser, @Nullable T> reader;

        StrictScalarDeserializer(Class<T> type, Function<JsonParser, @Nullable T> reader) {
            super(type);
            this.reader = reader;
        }

        @Override
        public T deserialize(JsonParser parser, DeserializationContext context) {
            T value = reader.apply(parser);
            if (value == null) {
                throw InvalidFormatException.from(parser, "Invalid scalar value", parser.getString(), handledType());
            }
            return value;
        }
    }
}

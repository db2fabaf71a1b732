package dev.goldfish.service.platform.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import dev.goldfish.core.pomdp.NameIndex;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/**
 * Marks a {@code List<String>} property whose JSON may also be a count. A count is read as a numbered {@link NameIndex},
 * which allocates no names, and is written as a count again. It saturates at {@link Integer#MAX_VALUE}.
 */
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
@Retention(RetentionPolicy.RUNTIME)
@JacksonAnnotationsInside
@JsonDeserialize(using = NamesOrCount.NamesOrCountDeserializer.class)
@JsonSerialize(using = NamesOrCount.NamesOrCountSerializer.class)
public @interface NamesOrCount {
    final class NamesOrCountDeserializer extends ValueDeserializer<Object> {
        private final @Nullable BeanProperty property;

        NamesOrCountDeserializer() {
            this(null);
        }

        private NamesOrCountDeserializer(@Nullable BeanProperty property) {
            this.property = property;
        }

        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, BeanProperty newProperty) {
            return new NamesOrCountDeserializer(newProperty);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            if (parser.hasToken(JsonToken.START_ARRAY)) {
                return context.readPropertyValue(
                        parser, property, context.getTypeFactory().constructCollectionType(List.class, String.class));
            }
            double count = parser.currentToken().isNumeric() ? parser.getDoubleValue() : 0;
            if (count < 1 || count != Math.rint(count)) {
                throw new UnexpectedValueException(parser, "an array of names or a positive integer");
            }
            return NameIndex.ofNumbered((int) count);
        }
    }

    final class NamesOrCountSerializer extends ValueSerializer<List<String>> {
        @Override
        public void serialize(List<String> names, JsonGenerator generator, SerializationContext context) {
            if (names instanceof NameIndex nameIndex && nameIndex.isNumbered()) {
                generator.writeNumber(names.size());
            } else {
                context.writeValue(generator, names);
            }
        }
    }
}

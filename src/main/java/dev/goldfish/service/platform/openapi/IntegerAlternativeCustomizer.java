package dev.goldfish.service.platform.openapi;

import dev.goldfish.core.pomdp.AcceptsInteger;
import dev.goldfish.service.platform.json.NamesOrCount;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.oas.models.media.ArraySchema;
import io.swagger.v3.oas.models.media.BooleanSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import java.lang.annotation.Annotation;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.springdoc.core.customizers.PropertyCustomizer;
import org.springframework.stereotype.Component;

/** Adds the integer form to the schemas of properties that have {@link AcceptsInteger} or {@link NamesOrCount}. */
@Component
class IntegerAlternativeCustomizer implements PropertyCustomizer {
    @Override
    @SuppressWarnings("rawtypes") // The interface declares raw types.
    public Schema<?> customize(Schema schema, AnnotatedType type) {
        if (hasAnnotation(type, AcceptsInteger.class)) {
            addIntegerToScalars(schema);
        }
        if (hasAnnotation(type, NamesOrCount.class) && "array".equals(schema.getType())) {
            Schema<?> names = new ArraySchema().items(schema.getItems());
            schema.setItems(null);
            schema.setMinItems(1);
            replaceType(schema, names, createIntegerSchema().minimum(BigDecimal.ONE));
        }
        return schema;
    }

    private static void addIntegerToScalars(Schema<?> schema) {
        if (schema.getItems() != null) {
            addIntegerToScalars(schema.getItems());
        } else if (schema.getAdditionalProperties() instanceof Schema<?> valueSchema) {
            addIntegerToScalars(valueSchema);
        } else if ("string".equals(schema.getType())) {
            replaceType(schema, new StringSchema(), createIntegerSchema());
        } else if ("boolean".equals(schema.getType())) {
            replaceType(
                    schema,
                    new BooleanSchema(),
                    createIntegerSchema().minimum(BigDecimal.ZERO).maximum(BigDecimal.ONE));
        }
    }

    /** The other keywords of {@code schema} remain, and each applies to the alternative of its type. */
    private static void replaceType(Schema<?> schema, Schema<?> first, Schema<?> second) {
        schema.type(null).oneOf(List.of(first, second));
    }

    private static Schema<?> createIntegerSchema() {
        return new Schema<>().type("integer");
    }

    private static boolean hasAnnotation(AnnotatedType type, Class<? extends Annotation> annotationType) {
        return type.getCtxAnnotations() != null
                && Stream.of(type.getCtxAnnotations()).anyMatch(annotationType::isInstance);
    }
}

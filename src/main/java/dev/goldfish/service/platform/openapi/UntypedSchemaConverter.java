package dev.goldfish.service.platform.openapi;

import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.Schema;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/**
 * Maps {@code Object} and {@code JsonNode} to a schema without a type, which accepts any JSON value. Springdoc assigns
 * the type "object" to such a schema, so it is marked on creation and its type is removed from the final document.
 */
@Component
class UntypedSchemaConverter implements ModelConverter, OpenApiCustomizer {
    private static final String MARKER_FORMAT = "any";

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Class<?> rawClass = Json.mapper().constructType(type.getType()).getRawClass();
        if (rawClass == Object.class || JsonNode.class.isAssignableFrom(rawClass)) {
            return new Schema<>().format(MARKER_FORMAT);
        }
        return chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
    }

    @Override
    public void customise(OpenAPI document) {
        document.getComponents().getSchemas().values().forEach(UntypedSchemaConverter::removeMarkedTypes);
    }

    private static void removeMarkedTypes(@Nullable Object node) {
        if (node instanceof Schema<?> schema) {
            if (MARKER_FORMAT.equals(schema.getFormat())) {
                schema.type(null).format(null);
            }
            removeMarkedTypes(schema.getItems());
            removeMarkedTypes(schema.getAdditionalProperties());
            if (schema.getProperties() != null) {
                schema.getProperties().values().forEach(UntypedSchemaConverter::removeMarkedTypes);
            }
        }
    }
}

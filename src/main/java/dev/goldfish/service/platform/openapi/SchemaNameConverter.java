package dev.goldfish.service.platform.openapi;

import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.jackson.TypeNameResolver;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.media.Schema;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Overrides schema names from a table. A generic type's name is followed by those of its arguments: PageModel. */
final class SchemaNameConverter extends TypeNameResolver implements ModelConverter {
    private final Map<String, String> schemaNamesByClassName;

    SchemaNameConverter(Map<String, String> schemaNamesByClassName) {
        this.schemaNamesByClassName = schemaNamesByClassName;
    }

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        var javaType = Json.mapper().constructType(type.getType());
        if (schemaNamesByClassName.containsKey(javaType.getRawClass().getSimpleName())) {
            type.setName(nameForType(javaType));
        }
        return chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
    }

    @Override
    protected String getNameOfClass(Class<?> type) {
        return schemaNamesByClassName.getOrDefault(type.getSimpleName(), type.getSimpleName());
    }
}

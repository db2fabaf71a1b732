package dev.goldfish.service.platform.openapi;

import dev.goldfish.service.platform.json.RequiredFieldIntrospector;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/**
 * Marks each record component as required or nullable, consistent with {@link RequiredFieldIntrospector}. Generated
 * clients send an empty map for a property that is neither.
 */
@Component
class RequiredPropertyConverter implements ModelConverter {
    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Schema<?> resolved = chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
        Class<?> rawClass = Json.mapper().constructType(type.getType()).getRawClass();
        if (resolved != null && rawClass.isRecord()) {
            String reference = resolved.get$ref();
            markProperties(
                    rawClass,
                    reference == null ? resolved : context.getDefinedModels().get(StringUtils.getFilename(reference)));
        }
        return resolved;
    }

    private static void markProperties(Class<?> rawClass, @Nullable Schema<?> schema) {
        if (schema == null || schema.getProperties() == null) {
            return;
        }
        List<String> requiredNames = new ArrayList<>();
        for (RecordComponent component : rawClass.getRecordComponents()) {
            Schema<?> property = schema.getProperties().get(component.getName());
            if (RequiredFieldIntrospector.isRequired(rawClass, component.getAnnotatedType())) {
                requiredNames.add(component.getName());
            } else if (property != null && property.get$ref() == null) {
                property.setNullable(true);
            }
        }
        schema.setRequired(requiredNames);
    }
}

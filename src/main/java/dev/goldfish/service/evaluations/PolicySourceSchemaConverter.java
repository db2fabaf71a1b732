package dev.goldfish.service.evaluations;

import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.service.evaluations.PolicySource.SessionReference;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.media.Schema;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Declares the two forms of a {@link PolicySource}. Swagger would describe its JSON value, which is any object.
 * They are not {@code oneOf}, because a policy document has no required property, so a reference matches both. */
@Component
class PolicySourceSchemaConverter implements ModelConverter {
    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        if (Json.mapper().constructType(type.getType()).hasRawClass(PolicySource.class)) {
            return new Schema<>()
                    .type("object")
                    .addAnyOfItem(context.resolve(new AnnotatedType(PolicyDocument.class).resolveAsRef(true)))
                    .addAnyOfItem(context.resolve(new AnnotatedType(SessionReference.class).resolveAsRef(true)));
        }
        return chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
    }
}

package dev.goldfish.service.platform.openapi;

import dev.goldfish.service.platform.BuildVersion;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.info.License;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import java.lang.annotation.Annotation;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hibernate.validator.constraints.Range;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.customizers.ParameterCustomizer;
import org.springdoc.core.customizers.PropertyCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class OpenApiConfiguration {
    private static final String SECURITY_SCHEME_NAME = "apiKey";
    private static final String ERROR_SCHEMA_NAME = "ProblemDetails";

    /**
     * Released schema names by simple class name, for types that cannot use {@code @Schema(name)}: core types may not
     * depend on Swagger, and on a generic type the annotation assigns one name to all parameterizations.
     */
    private static final Map<String, String> SCHEMA_NAMES = Map.of(
            "CurvePoint", "Point",
            "NodeTransition", "Choice",
            "PageResponse", "Page",
            "PolicyValue", "Value",
            "RestartStatistics", "Spread");

    @Bean
    OpenAPI openApi() {
        Info info = new Info()
                .title("Goldfish")
                .description(
                        "Learns policies for partially observable Markov decision processes. Start with POST /sessions.")
                .version(BuildVersion.VERSION)
                .license(new License().name("Apache-2.0").url("https://www.apache.org/licenses/LICENSE-2.0"));
        SecurityScheme securityScheme = new SecurityScheme()
                .type(SecurityScheme.Type.HTTP)
                .scheme("bearer")
                .description("One of GOLDFISH_API_KEYS. Not required if no key is configured.");
        return new OpenAPI()
                .info(info)
                .components(new Components().addSecuritySchemes(SECURITY_SCHEME_NAME, securityScheme))
                .addSecurityItem(new SecurityRequirement().addList(SECURITY_SCHEME_NAME));
    }

    /** Runs after springdoc has copied the {@link OpenAPI} bean, which would evaluate the URL only once. */
    @Bean
    OpenApiCustomizer serverCustomizer() {
        return document -> document.setServers(List.of(new ContextPathServer()));
    }

    @Bean
    SchemaNameConverter schemaNameConverter() {
        return new SchemaNameConverter(SCHEMA_NAMES);
    }

    @Bean
    OpenApiCustomizer errorResponseCustomizer() {
        ApiResponse errorResponse = new ApiResponse()
                .description("An error, as RFC 9457 problem details.")
                .content(new Content()
                        .addMediaType(
                                "application/problem+json",
                                new MediaType().schema(new Schema<>().$ref(ERROR_SCHEMA_NAME))));
        return document -> {
            document.schema(ERROR_SCHEMA_NAME, createProblemDetailSchema());
            document.getPaths().values().stream()
                    .flatMap(path -> path.readOperations().stream())
                    .forEach(operation -> operation.getResponses().addApiResponse("default", errorResponse));
        };
    }

    @Bean
    ParameterCustomizer idempotencyKeyCustomizer() {
        return (parameter, _) -> parameter != null && IdempotencyKeyRepository.HEADER_NAME.equals(parameter.getName())
                ? parameter.description("Makes the request idempotent, so it is safe to retry.")
                : parameter;
    }

    /** Swagger maps the standard constraint annotations of a property to bounds, but ignores {@link Range}. */
    @Bean
    PropertyCustomizer rangeConstraintCustomizer() {
        return (schema, type) -> {
            for (Annotation annotation : Objects.requireNonNullElse(type.getCtxAnnotations(), new Annotation[0])) {
                if (annotation instanceof Range range) {
                    schema.setMinimum(BigDecimal.valueOf(range.min()));
                    schema.setMaximum(BigDecimal.valueOf(range.max()));
                }
            }
            return schema;
        };
    }

    private static Schema<?> createProblemDetailSchema() {
        ObjectSchema schema = new ObjectSchema();
        schema.addProperty("status", new IntegerSchema());
        schema.addProperty("title", new StringSchema());
        schema.addProperty(
                "detail", new StringSchema().description("The location and cause of the error, and any fix."));
        schema.addProperty("instance", new StringSchema().description("The request path."));
        schema.addProperty("field", new StringSchema().description("The invalid request field."));
        schema.addProperty("line", new IntegerSchema().description("The line number of the error in the model file."));
        schema.setRequired(List.of("status", "title", "detail"));
        schema.setAdditionalProperties(true);
        return schema;
    }
}

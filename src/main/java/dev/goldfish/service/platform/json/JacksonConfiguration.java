package dev.goldfish.service.platform.json;

import com.fasterxml.jackson.annotation.Nulls;
import dev.goldfish.service.platform.LimitProperties;
import org.springframework.boot.jackson.autoconfigure.JsonFactoryBuilderCustomizer;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.introspect.AnnotationIntrospectorPair;

/** Configures Jackson to reject duplicate keys, unknown properties, null elements and type coercion. */
@Configuration(proxyBeanMethods = false)
class JacksonConfiguration {
    @Bean
    JsonFactoryBuilderCustomizer strictParserCustomizer(LimitProperties limits) {
        return factory -> factory.enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(limits.jsonDepth())
                        .build());
    }

    @Bean
    JsonMapperBuilderCustomizer strictMapperCustomizer() {
        return mapper -> mapper.enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .changeDefaultNullHandling(nulls -> nulls.withContentNulls(Nulls.FAIL))
                .annotationIntrospector(AnnotationIntrospectorPair.create(
                        mapper.annotationIntrospector(), new RequiredFieldIntrospector()))
                .addModule(new StrictScalarModule());
    }
}

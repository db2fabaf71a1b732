package dev.goldfish.service.platform.web;

import dev.goldfish.service.platform.LimitProperties;
import jakarta.servlet.MultipartConfigElement;
import java.util.Arrays;
import org.apache.coyote.ContinueResponseTiming;
import org.springframework.boot.http.converter.autoconfigure.ServerHttpMessageConvertersCustomizer;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.convert.converter.ConverterFactory;
import org.springframework.format.FormatterRegistry;
import org.springframework.http.converter.ByteArrayHttpMessageConverter;
import org.springframework.http.converter.ResourceHttpMessageConverter;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

@Configuration(proxyBeanMethods = false)
class WebConfiguration implements WebMvcConfigurer {
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new QueryParameterInterceptor());
    }

    @Override
    public void addFormatters(FormatterRegistry registry) {
        registry.addConverterFactory(new EnumConverterFactory());
    }

    /**
     * Disables the default converters, which include every format on the classpath, such as YAML. The string and JSON
     * converters are registered separately.
     */
    @Bean
    ServerHttpMessageConvertersCustomizer messageConvertersCustomizer() {
        return converters -> converters
                .disableDefaults()
                .addCustomConverter(new ByteArrayHttpMessageConverter())
                .addCustomConverter(new ResourceHttpMessageConverter());
    }

    /** The size threshold is 0, so every multipart part is written to a temporary file. */
    @Bean
    MultipartConfigElement multipartConfig(LimitProperties limits) {
        long maxBytes = limits.modelBody().toBytes();
        return new MultipartConfigElement("", maxBytes, maxBytes, 0);
    }

    /** Defers {@code 100 Continue} until the body is read, so an oversized body is rejected before it is sent. */
    @Bean
    TomcatConnectorCustomizer continueResponseTimingCustomizer() {
        return connector ->
                connector.setProperty("continueResponseTiming", ContinueResponseTiming.ON_REQUEST_BODY_READ.toString());
    }

    /** Matches a query parameter to an enum constant by {@code toString()}, ignoring case. */
    private static final class EnumConverterFactory implements ConverterFactory<String, Enum<?>> {
        @Override
        public <T extends Enum<?>> Converter<String, T> getConverter(Class<T> type) {
            return text -> Arrays.stream(type.getEnumConstants())
                    .filter(constant -> constant.toString().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(IllegalArgumentException::new);
        }
    }
}

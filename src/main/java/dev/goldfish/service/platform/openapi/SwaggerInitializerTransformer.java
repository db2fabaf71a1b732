package dev.goldfish.service.platform.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springdoc.core.properties.SwaggerUiConfigProperties;
import org.springdoc.core.properties.SwaggerUiOAuthProperties;
import org.springdoc.core.providers.ObjectMapperProvider;
import org.springdoc.webmvc.ui.SwaggerIndexPageTransformer;
import org.springdoc.webmvc.ui.SwaggerWelcomeCommon;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.core.io.Resource;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.resource.ResourceTransformerChain;
import org.springframework.web.servlet.resource.TransformedResource;

/** Makes Swagger UI send {@code X-Requested-With}, which identifies a same-origin request behind a reverse proxy. */
@Component
@ConditionalOnBooleanProperty({"springdoc.api-docs.enabled", "springdoc.swagger-ui.enabled"})
class SwaggerInitializerTransformer extends SwaggerIndexPageTransformer {
    private static final String CONFIGURATION_START = "SwaggerUIBundle({";
    private static final String REQUEST_INTERCEPTOR = """

            showMutatedRequest: false,
            requestInterceptor: (request) => {
              request.headers["X-Requested-With"] = "fetch";
              return request;
            },""";

    SwaggerInitializerTransformer(
            SwaggerUiConfigProperties uiProperties,
            SwaggerUiOAuthProperties oauthProperties,
            SwaggerWelcomeCommon welcomeController,
            ObjectMapperProvider objectMapperProvider) {
        super(uiProperties, oauthProperties, welcomeController, objectMapperProvider);
    }

    @Override
    public Resource transform(HttpServletRequest request, Resource resource, ResourceTransformerChain chain)
            throws IOException {
        Resource transformed = super.transform(request, resource, chain);
        if (!"swagger-initializer.js".equals(resource.getFilename())) {
            return transformed;
        }
        String script = transformed
                .getContentAsString(UTF_8)
                .replace(CONFIGURATION_START, CONFIGURATION_START + REQUEST_INTERCEPTOR);
        return new TransformedResource(resource, script.getBytes(UTF_8));
    }
}

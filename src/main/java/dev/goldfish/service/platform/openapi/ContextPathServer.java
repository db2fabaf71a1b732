package dev.goldfish.service.platform.openapi;

import dev.goldfish.service.platform.CurrentRequest;
import io.swagger.v3.oas.models.servers.Server;

/**
 * A server whose URL is the context path of the current request. It is computed during serialization, because requests
 * with different path prefixes share the cached OpenAPI document.
 */
final class ContextPathServer extends Server {
    @Override
    public String getUrl() {
        String contextPath = CurrentRequest.getContextPath();
        return contextPath.isEmpty() ? "/" : contextPath;
    }
}

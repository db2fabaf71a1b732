package dev.goldfish.service.platform.security;

import java.net.InetAddress;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Fails startup, before the port opens, if a non-loopback address has neither API keys nor trusted hosts. */
@Component
class BindAddressValidator {
    private static final Logger LOG = LoggerFactory.getLogger(BindAddressValidator.class);

    private final AccessProperties accessProperties;
    private final String host;
    private final String contextPath;

    BindAddressValidator(ServerProperties serverProperties, AccessProperties accessProperties) {
        InetAddress address = serverProperties.getAddress();
        this.accessProperties = accessProperties;
        this.contextPath =
                Objects.requireNonNullElse(serverProperties.getServlet().getContextPath(), "");
        this.host = address == null ? "0.0.0.0" : address.getHostAddress();
        boolean isLoopback = address != null && address.isLoopbackAddress();
        if (!isLoopback
                && !accessProperties.requiresApiKey()
                && accessProperties.trustedHosts().isEmpty()) {
            throw new InvalidConfigurationPropertyValueException(
                    "server.address",
                    host,
                    "This address is reachable from other hosts. Set GOLDFISH_API_KEYS or, if the network"
                            + " already restricts access, GOLDFISH_TRUSTED_HOSTS.");
        }
    }

    @EventListener
    void logListenAddress(WebServerInitializedEvent event) {
        LOG.info(
                "Listening on http://{}:{} ({}); the API is at {}/swagger-ui.html",
                host,
                event.getWebServer().getPort(),
                accessProperties.requiresApiKey() ? "API key required" : "no API key required",
                contextPath);
    }
}

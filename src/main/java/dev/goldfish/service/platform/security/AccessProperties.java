package dev.goldfish.service.platform.security;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;
import org.springframework.validation.annotation.Validated;

/**
 * The comma-separated lists {@code GOLDFISH_API_KEYS} and {@code GOLDFISH_TRUSTED_HOSTS}. {@code apiKeys} must have no
 * constraint annotation, because the startup failure report prints the rejected value.
 */
@Validated
@ConfigurationProperties("goldfish")
record AccessProperties(
        @DefaultValue List<String> apiKeys, @DefaultValue List<String> trustedHosts) {
    AccessProperties {
        apiKeys = apiKeys.stream().filter(StringUtils::hasText).toList();
        trustedHosts = trustedHosts.stream().filter(StringUtils::hasText).toList();
    }

    boolean requiresApiKey() {
        return !apiKeys.isEmpty();
    }

    /** Omits the API keys, so that they cannot appear in logs. */
    @Override
    public String toString() {
        return "%d keys, trusted hosts %s".formatted(apiKeys.size(), trustedHosts);
    }
}

package dev.goldfish.service.platform.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;

/** Verifies the bearer token of a request against the configured API keys. */
final class ApiKeyVerifier {
    private static final String BEARER_PREFIX = "Bearer ";

    private final List<byte[]> keys;

    ApiKeyVerifier(List<String> keys) {
        this.keys = keys.stream().map(key -> key.getBytes(UTF_8)).toList();
    }

    /** Compares in constant time, to prevent timing attacks. */
    boolean isAuthorized(HttpServletRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (!StringUtils.startsWithIgnoreCase(header, BEARER_PREFIX)) {
            return false;
        }
        byte[] token = header.substring(BEARER_PREFIX.length()).strip().getBytes(UTF_8);
        return keys.stream().anyMatch(key -> MessageDigest.isEqual(token, key));
    }
}

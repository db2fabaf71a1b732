package dev.goldfish.service.platform.security;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Protects a service without API keys from requests by other web sites: cross-origin requests and DNS rebinding. It
 * ignores forwarded headers, because a page can set them on a request to its own, rebound host name.
 */
final class TrustedHostFilter extends OncePerRequestFilter {
    private static final Pattern SCHEME_OR_PORT = Pattern.compile("^https?://|:\\d*$");

    private final Set<String> trustedHosts = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final RequestMatcher exemptRequests;

    TrustedHostFilter(List<String> configuredHosts, RequestMatcher exemptRequests) {
        trustedHosts.addAll(List.of("localhost", "127.0.0.1", "[::1]"));
        trustedHosts.addAll(configuredHosts);
        this.exemptRequests = exemptRequests;
    }

    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return exemptRequests.matches(request);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        // The server name is only a fallback: server.forward-headers-strategy replaces it with X-Forwarded-Host.
        String host = Objects.requireNonNullElse(request.getHeader(HttpHeaders.HOST), request.getServerName());
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (!trustedHosts.contains(extractHostName(host))) {
            rejectUntrustedHost(response, HttpHeaders.HOST, host);
        } else if (origin != null && !isSameOrigin(request, origin, host)) {
            response.sendError(
                    HttpServletResponse.SC_FORBIDDEN,
                    "Cross-origin requests are not allowed; the Origin header must match the Host header. Behind a reverse"
                            + " proxy, forward the Host header as in docs/proxy.md.");
        } else if (origin != null && !trustedHosts.contains(extractHostName(origin)) && !isTlsOrigin(origin)) {
            // A proxy that replaces Host leaves Origin as the only evidence of DNS rebinding.
            rejectUntrustedHost(response, HttpHeaders.ORIGIN, origin);
        } else {
            chain.doFilter(request, response);
        }
    }

    /**
     * Returns whether the page at {@code origin} sent the request to its own origin. A proxy may replace {@code host}
     * or remove its port, so {@code Sec-Fetch-Site} takes precedence. Browsers send that header only to HTTPS and
     * loopback origins. Elsewhere the page sends {@code X-Requested-With}, which a cross-origin request can have only
     * after a CORS preflight request, and this filter rejects those.
     */
    private static boolean isSameOrigin(HttpServletRequest request, String origin, String host) {
        String fetchSite = request.getHeader("Sec-Fetch-Site");
        if (fetchSite != null) {
            return fetchSite.equals("same-origin");
        }
        return origin.equalsIgnoreCase("http://" + host)
                || origin.equalsIgnoreCase("https://" + host)
                || (!isTlsOrigin(origin) && request.getHeader("X-Requested-With") != null);
    }

    /** An HTTPS origin cannot be rebound, because the proxy has no certificate for a foreign host name. */
    private static boolean isTlsOrigin(String origin) {
        return origin.startsWith("https://");
    }

    private static String extractHostName(String hostOrOrigin) {
        return SCHEME_OR_PORT.matcher(hostOrOrigin).replaceAll("");
    }

    private static void rejectUntrustedHost(HttpServletResponse response, String headerName, String headerValue)
            throws IOException {
        response.sendError(
                HttpServletResponse.SC_FORBIDDEN,
                "The %s \"%s\" is not trusted; use localhost, or set GOLDFISH_API_KEYS or GOLDFISH_TRUSTED_HOSTS."
                        .formatted(headerName, extractHostName(headerValue)));
    }
}

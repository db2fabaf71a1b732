package dev.goldfish.service.platform.web;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/**
 * Replaces the context path with the path prefix that a reverse proxy has removed. Spring's
 * {@code ForwardedHeaderFilter} is not used because it also lets any client replace the host, scheme and address.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
class ForwardedPrefixFilter extends HttpFilter {
    private static final long serialVersionUID = 1;
    private static final String HEADER_NAME = "X-Forwarded-Prefix";

    /** Excludes empty segments, because a URL that starts with two slashes refers to another host. */
    private static final Pattern PREFIX_PATTERN = Pattern.compile("(?:/(?:[\\w.~@:+=-]|%\\p{XDigit}{2})++)*+");

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String header = request.getHeader(HEADER_NAME);
        if (header == null) {
            chain.doFilter(request, response);
            return;
        }
        // Each proxy of a chain appends its prefix to the list.
        String prefix = Arrays.stream(StringUtils.tokenizeToStringArray(header, ","))
                .map(element -> StringUtils.trimTrailingCharacter(element, '/'))
                .collect(Collectors.joining());
        if (PREFIX_PATTERN.matcher(prefix).matches()) {
            chain.doFilter(new PrefixedRequestWrapper(request, prefix), response);
        } else {
            response.sendError(
                    HttpServletResponse.SC_BAD_REQUEST,
                    "%s is \"%s\"; expected a path such as /goldfish.".formatted(HEADER_NAME, header));
        }
    }

    private static final class PrefixedRequestWrapper extends HttpServletRequestWrapper {
        private final String prefix;

        PrefixedRequestWrapper(HttpServletRequest request, String prefix) {
            super(request);
            this.prefix = prefix;
        }

        @Override
        public String getContextPath() {
            return prefix;
        }

        @Override
        public String getRequestURI() {
            return prefix
                    + super.getRequestURI().substring(super.getContextPath().length());
        }

        @Override
        public StringBuffer getRequestURL() {
            StringBuffer url = super.getRequestURL();
            return url.replace(url.length() - super.getRequestURI().length(), url.length(), getRequestURI());
        }
    }
}

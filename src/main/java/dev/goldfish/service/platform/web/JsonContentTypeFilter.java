package dev.goldfish.service.platform.web;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/**
 * Overrides the content type of every request with JSON, because {@code curl -d} declares a URL-encoded form. Multipart
 * uploads to {@code /models} are exempt.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
class JsonContentTypeFilter extends HttpFilter {
    private static final long serialVersionUID = 1;

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (MediaType.APPLICATION_JSON_VALUE.equals(request.getContentType()) || isMultipartModelUpload(request)) {
            chain.doFilter(request, response);
        } else {
            request.getInputStream(); // Prevents Tomcat from consuming the body as form parameters.
            chain.doFilter(new JsonRequestWrapper(request), response);
        }
    }

    private static boolean isMultipartModelUpload(HttpServletRequest request) {
        return request.getServletPath().equals("/models")
                && StringUtils.startsWithIgnoreCase(request.getContentType(), MediaType.MULTIPART_FORM_DATA_VALUE);
    }

    private static final class JsonRequestWrapper extends HttpServletRequestWrapper {
        JsonRequestWrapper(HttpServletRequest request) {
            super(request);
        }

        @Override
        public String getContentType() {
            return MediaType.APPLICATION_JSON_VALUE;
        }

        @Override
        public String getCharacterEncoding() {
            return "UTF-8";
        }

        @Override
        public String getHeader(String name) {
            return HttpHeaders.CONTENT_TYPE.equalsIgnoreCase(name) ? getContentType() : super.getHeader(name);
        }

        @Override
        public Enumeration<String> getHeaders(String name) {
            return HttpHeaders.CONTENT_TYPE.equalsIgnoreCase(name)
                    ? Collections.enumeration(List.of(getContentType()))
                    : super.getHeaders(name);
        }
    }
}

package dev.goldfish.service.platform.web;

import dev.goldfish.service.platform.CurrentRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/** Prepends the context path to {@code Location}, which controllers set to a route such as {@code /models/ID}. */
@ControllerAdvice("dev.goldfish")
class LocationHeaderAdvice implements ResponseBodyAdvice<Object> {
    @Override
    public boolean supports(MethodParameter returnType, Class<? extends HttpMessageConverter<?>> converterType) {
        return true;
    }

    @Override
    public @Nullable Object beforeBodyWrite(
            @Nullable Object body,
            MethodParameter returnType,
            MediaType contentType,
            Class<? extends HttpMessageConverter<?>> converterType,
            ServerHttpRequest request,
            ServerHttpResponse response) {
        String route = response.getHeaders().getFirst(HttpHeaders.LOCATION);
        if (route != null) {
            response.getHeaders().set(HttpHeaders.LOCATION, CurrentRequest.getContextPath() + route);
        }
        return body;
    }
}

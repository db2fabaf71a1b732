package dev.goldfish.service.platform.web;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.NameIndex;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.multipart.MultipartRequest;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * Rejects query parameters that are unknown, repeated or empty, or that contain NUL. Ignoring a misspelled parameter
 * would silently change the result.
 */
final class QueryParameterInterceptor implements HandlerInterceptor {
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        boolean isUpload = request instanceof MultipartRequest multipart
                && !multipart.getFileMap().isEmpty();
        if ((request.getQueryString() != null || isUpload)
                && handler instanceof HandlerMethod method
                && method.getBeanType().getName().startsWith("dev.goldfish.")) {
            List<String> knownNames = Arrays.stream(method.getMethodParameters())
                    .flatMap(QueryParameterInterceptor::getQueryParameterNames)
                    .toList();
            request.getParameterMap().forEach((name, values) -> validateParameter(name, values, knownNames));
        }
        return true;
    }

    private static Stream<String> getQueryParameterNames(MethodParameter parameter) {
        Class<?> type = parameter.getParameterType();
        if (type.isAnnotationPresent(ParameterObject.class)
                || parameter.hasParameterAnnotation(ParameterObject.class)) {
            return Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName);
        }
        RequestParam annotation = parameter.getParameterAnnotation(RequestParam.class);
        return annotation == null
                ? Stream.of()
                : Stream.of(
                        annotation.name().isEmpty() ? parameter.getParameter().getName() : annotation.name());
    }

    private static void validateParameter(String name, String[] values, List<String> knownNames) {
        if (!knownNames.contains(name)) {
            String suggestion = knownNames.isEmpty()
                    ? "This endpoint has no query parameters."
                    : NameIndex.of(knownNames).suggestName(name);
            throw InvalidInputException.ofSetting("%s is not a known query parameter. %s".formatted(name, suggestion));
        }
        if (values.length > 1) {
            throw InvalidInputException.ofSetting(
                    "%s occurs %d times; expected at most once.".formatted(name, values.length));
        }
        if (values[0].isEmpty()) {
            throw InvalidInputException.ofSetting(
                    "%s has no value; add one after \"=\", or omit the parameter.".formatted(name));
        }
        if (values[0].indexOf(0) >= 0) {
            throw InvalidInputException.ofSetting(name + " contains the NUL character, which cannot be stored.");
        }
    }
}

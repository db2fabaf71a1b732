package dev.goldfish.service.platform;

import java.time.Duration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponseException;

/** An error with an HTTP status. Validation that does not depend on HTTP throws {@code InvalidInputException}. */
public final class ApiException extends ErrorResponseException {
    private static final long serialVersionUID = 1;

    private ApiException(HttpStatus status, String detail) {
        super(status, ProblemDetail.forStatusAndDetail(status, detail), null);
    }

    /** Status 400 for a field or query parameter that violates {@code constraint}, such as "must be greater than 0". */
    public static ApiException invalidField(String field, String constraint) {
        return new ApiException(HttpStatus.BAD_REQUEST, "%s %s.".formatted(field, constraint))
                .withProperty("field", field);
    }

    /** Status 404 for a resource of type {@code resourceType}, such as "model". */
    public static ApiException notFound(String resourceType, Object id) {
        return new ApiException(HttpStatus.NOT_FOUND, "There is no %s \"%s\".".formatted(resourceType, id));
    }

    /** Status 409: the resource exists, but its current state does not allow the request. */
    public static ApiException conflict(String detail) {
        return new ApiException(HttpStatus.CONFLICT, detail);
    }

    /** Status 429: the same request may succeed after {@code retryAfter}. */
    public static ApiException tooManyRequests(String detail, Duration retryAfter) {
        return new ApiException(HttpStatus.TOO_MANY_REQUESTS, detail).withRetryAfter(retryAfter);
    }

    /** Status 503: the request may or may not have taken effect. */
    public static ApiException serviceUnavailable(String detail) {
        return new ApiException(HttpStatus.SERVICE_UNAVAILABLE, detail).withRetryAfter(Duration.ofSeconds(1));
    }

    /** Adds a machine-readable extension member to the problem details. */
    public ApiException withProperty(String property, Object value) {
        getBody().setProperty(property, value);
        return this;
    }

    private ApiException withRetryAfter(Duration delay) {
        getHeaders().set(HttpHeaders.RETRY_AFTER, Long.toString(delay.toSeconds()));
        return this;
    }
}

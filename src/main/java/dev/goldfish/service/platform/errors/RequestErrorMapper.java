package dev.goldfish.service.platform.errors;

import static dev.goldfish.service.platform.errors.ExceptionCauses.findCause;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.service.platform.CurrentRequest;
import dev.goldfish.service.platform.LimitProperties;
import dev.goldfish.service.platform.LimitProperties.BodyLimit;
import jakarta.validation.ConstraintViolation;
import java.util.Objects;
import java.util.Optional;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.springframework.beans.TypeMismatchException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.stereotype.Component;
import org.springframework.validation.BindException;
import org.springframework.validation.Errors;
import org.springframework.validation.FieldError;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.bind.MissingServletRequestParameterException;
import org.springframework.web.multipart.MaxUploadSizeExceededException;
import org.springframework.web.multipart.MultipartException;
import org.springframework.web.servlet.resource.NoResourceFoundException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamConstraintsException;

/** Maps client errors to problem details that state the location, the cause and the fix. */
@Component
class RequestErrorMapper {
    private final BodyLimit modelBodyLimit;

    RequestErrorMapper(LimitProperties limits) {
        this.modelBodyLimit = limits.toModelBodyLimit();
    }

    /** Returns empty if {@code exception} is not a client error, or already carries complete problem details. */
    Optional<ProblemDetail> toProblemDetail(Exception exception) {
        return findCause(exception, InvalidInputException.class)
                .map(RequestErrorMapper::mapInvalidInput)
                .or(() -> findCause(exception, HttpMessageNotReadableException.class)
                        .map(RequestErrorMapper::mapUnreadableBody))
                .or(() -> findCause(exception, BindException.class).map(RequestErrorMapper::mapBindingErrors))
                .or(() -> findCause(exception, TypeMismatchException.class).map(RequestErrorMapper::mapTypeMismatch))
                .or(() -> findCause(exception, MissingServletRequestParameterException.class)
                        .map(RequestErrorMapper::mapMissingParameter))
                .or(() -> findCause(exception, MultipartException.class).map(this::mapMultipartError))
                .or(() -> findCause(exception, NoResourceFoundException.class).map(_ -> createNotFound()))
                .or(() -> findCause(exception, HttpRequestMethodNotSupportedException.class)
                        .map(RequestErrorMapper::mapUnsupportedMethod))
                .or(() -> findCause(exception, InvalidParameterException.class)
                        .map(_ -> createBadRequest("The query string cannot be decoded; percent-encode it as UTF-8.")))
                .or(() -> findCause(exception, RequestRejectedException.class)
                        .map(_ -> createBadRequest("A header or a parameter contains a control character.")));
    }

    private static ProblemDetail mapInvalidInput(InvalidInputException exception) {
        HttpStatus status = switch (exception.getKind()) {
            case SETTING -> HttpStatus.BAD_REQUEST;
            case CONTENT -> HttpStatus.UNPROCESSABLE_CONTENT;
            case LIMIT -> HttpStatus.CONTENT_TOO_LARGE;
        };
        ProblemDetail problemDetail = ProblemDetail.forStatusAndDetail(status, exception.getMessage());
        if (exception.getLine() != null) {
            problemDetail.setProperty("line", exception.getLine());
        }
        return problemDetail;
    }

    private static ProblemDetail mapUnreadableBody(HttpMessageNotReadableException exception) {
        return switch (exception.getCause()) {
            case StreamConstraintsException cause ->
                ProblemDetail.forStatusAndDetail(HttpStatus.CONTENT_TOO_LARGE, JsonErrorMapper.describeError(cause));
            case JacksonException cause ->
                createBadRequest(JsonErrorMapper.getFieldPath(cause), JsonErrorMapper.describeError(cause));
            case null, default -> createBadRequest("This endpoint requires a JSON object as the request body.");
        };
    }

    private static ProblemDetail mapBindingErrors(Errors errors) {
        return errors.getFieldErrors().stream()
                .map(RequestErrorMapper::toFieldViolation)
                .min(FieldViolation.REPORTING_ORDER)
                .map(violation -> createBadRequest(violation.field(), violation.formatMessage()))
                .orElseGet(
                        () -> createBadRequest(errors.getAllErrors().getFirst().getDefaultMessage() + "."));
    }

    private static FieldViolation toFieldViolation(FieldError error) {
        if (error.contains(ConstraintViolation.class)) {
            return FieldViolation.of(error.unwrap(ConstraintViolation.class));
        }
        return new FieldViolation(
                error.getField(),
                error.contains(TypeMismatchException.class)
                        ? describeTypeMismatch(error.unwrap(TypeMismatchException.class))
                        : String.valueOf(error.getDefaultMessage()));
    }

    private static String describeTypeMismatch(TypeMismatchException exception) {
        return TypeMismatchMessages.formatReason(
                exception.getRequiredType(), TypeMismatchMessages.quoteValue(exception.getValue()));
    }

    private static ProblemDetail mapTypeMismatch(TypeMismatchException exception) {
        String name = Objects.requireNonNullElse(exception.getPropertyName(), "A parameter");
        return createBadRequest(name, name + " " + describeTypeMismatch(exception) + ".");
    }

    private static ProblemDetail mapMissingParameter(MissingServletRequestParameterException exception) {
        String name = exception.getParameterName();
        return createBadRequest(name, "This endpoint requires the query parameter %s.".formatted(name));
    }

    private ProblemDetail mapMultipartError(MultipartException exception) {
        return exception instanceof MaxUploadSizeExceededException
                ? mapInvalidInput(modelBodyLimit.createLimitException(modelBodyLimit.maxBytes() + 1))
                : createBadRequest(
                        "The multipart form cannot be parsed; send the model as its only file, or as the raw body.");
    }

    private static ProblemDetail mapUnsupportedMethod(HttpRequestMethodNotSupportedException exception) {
        String allowedMethods = String.join(", ", exception.getHeaders().getOrEmpty("Allow"));
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.METHOD_NOT_ALLOWED,
                "This path supports %s, not %s.".formatted(allowedMethods, exception.getMethod()));
    }

    private static ProblemDetail createNotFound() {
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.NOT_FOUND,
                "No endpoint matches this path; %s/swagger-ui.html lists the endpoints."
                        .formatted(CurrentRequest.getContextPath()));
    }

    private static ProblemDetail createBadRequest(String field, String detail) {
        ProblemDetail problemDetail = createBadRequest(detail);
        if (!field.isEmpty()) {
            problemDetail.setProperty("field", field);
        }
        return problemDetail;
    }

    private static ProblemDetail createBadRequest(String detail) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, detail);
    }
}

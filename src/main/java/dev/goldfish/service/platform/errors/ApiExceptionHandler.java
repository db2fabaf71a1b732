package dev.goldfish.service.platform.errors;

import static dev.goldfish.service.platform.errors.ExceptionCauses.findCause;

import dev.goldfish.service.platform.ApiException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.TransactionException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;

/** Converts every exception that a controller throws to a problem details response. */
@RestControllerAdvice
class ApiExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(ApiExceptionHandler.class);

    private final RequestErrorMapper requestErrorMapper;

    ApiExceptionHandler(RequestErrorMapper requestErrorMapper) {
        this.requestErrorMapper = requestErrorMapper;
    }

    @ExceptionHandler
    @Nullable
    ResponseEntity<ProblemDetail> handleException(Exception exception, HttpServletResponse response) throws Exception {
        boolean isHandledByTomcat = response.isCommitted() && response.getStatus() >= 400;
        if (isHandledByTomcat
                || findCause(exception, AsyncRequestNotUsableException.class).isPresent()) {
            return null; // The request was truncated, or the client has disconnected.
        }
        if (response.isCommitted()) {
            throw exception; // Tomcat aborts the connection, so the client can detect the incomplete response.
        }
        response.resetBuffer();
        ProblemDetail problemDetail =
                requestErrorMapper.toProblemDetail(exception).orElse(null);
        if (problemDetail != null) {
            return createResponse(
                    problemDetail, exception instanceof ErrorResponse error ? error.getHeaders() : HttpHeaders.EMPTY);
        }
        ErrorResponse error = findCause(exception, ErrorResponse.class).orElseGet(() -> mapServerError(exception));
        return createResponse(error.getBody(), error.getHeaders());
    }

    /** The explicit content type skips negotiation, which would return 406 if the client accepts only CSV or events. */
    private static ResponseEntity<ProblemDetail> createResponse(ProblemDetail problemDetail, HttpHeaders headers) {
        return ResponseEntity.status(problemDetail.getStatus())
                .headers(headers)
                .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                .body(problemDetail);
    }

    private static ErrorResponse mapServerError(Exception exception) {
        if (isStorageFailure(exception)) {
            LOG.warn(
                    "Storage failure: {}",
                    NestedExceptionUtils.getMostSpecificCause(exception).toString());
            return ApiException.serviceUnavailable(
                    "The storage failed, and the request may or may not have taken effect; send it again.");
        }
        LOG.error("Request failed", exception);
        if (findCause(exception, OutOfMemoryError.class).isPresent()) {
            return ApiException.serviceUnavailable(
                    "The service ran out of memory; retry the request, or increase -Xmx.");
        }
        return ErrorResponse.create(
                exception, HttpStatus.INTERNAL_SERVER_ERROR, "Internal error; see the service log for details.");
    }

    /** Excludes invalid SQL and constraint violations, which are programming errors that a retry cannot fix. */
    private static boolean isStorageFailure(Exception exception) {
        return switch (exception) {
            case InvalidDataAccessResourceUsageException _, DataIntegrityViolationException _ -> false;
            case TransactionException _, IOException _, UncheckedIOException _ -> true;
            default ->
                findCause(exception, DataAccessException.class).isPresent()
                        || findCause(exception, SQLException.class).isPresent();
        };
    }
}

package dev.goldfish.service.platform.errors;

import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Searches an exception's cause chain, because Spring and Jackson wrap the original exception. */
final class ExceptionCauses {
    private ExceptionCauses() {}

    static <T> Optional<T> findCause(Throwable exception, Class<T> type) {
        return ExceptionUtils.stream(exception)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }
}

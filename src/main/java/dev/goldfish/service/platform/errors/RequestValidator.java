package dev.goldfish.service.platform.errors;

import jakarta.validation.Validator;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Checks the constraint annotations of a request that is not a {@code @Valid} controller argument. */
@Component
public class RequestValidator {
    private final Validator validator;

    RequestValidator(Validator validator) {
        this.validator = validator;
    }

    /** Returns the violation that would be reported for a controller argument, or empty if {@code request} is valid. */
    public Optional<FieldViolation> findViolation(Object request) {
        return validator.validate(request).stream().map(FieldViolation::of).min(FieldViolation.REPORTING_ORDER);
    }
}

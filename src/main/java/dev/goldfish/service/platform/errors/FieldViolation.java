package dev.goldfish.service.platform.errors;

import jakarta.validation.ConstraintViolation;
import jakarta.validation.constraints.Size;
import java.util.Collection;
import java.util.Comparator;

/**
 * A request field that violates a constraint annotation.
 *
 * @param field the JSON path, such as {@code live.outcomeSeconds}
 * @param reason the bound and the rejected value, such as "must be at least 1, not 0"
 */
public record FieldViolation(String field, String reason) {
    /** Selects the violation to report, because Bean Validation returns violations in an unspecified order. */
    static final Comparator<FieldViolation> REPORTING_ORDER =
            Comparator.comparing(FieldViolation::field).thenComparing(FieldViolation::reason);

    /** Appends the rejected value after message interpolation, so that it is never evaluated as an expression. */
    static FieldViolation of(ConstraintViolation<?> violation) {
        return new FieldViolation(
                violation.getPropertyPath().toString(), violation.getMessage() + ", not " + describeValue(violation));
    }

    public String formatMessage() {
        return field + " " + reason + ".";
    }

    private static String describeValue(ConstraintViolation<?> violation) {
        boolean isSizeConstraint = violation.getConstraintDescriptor().getAnnotation() instanceof Size;
        return switch (violation.getInvalidValue()) {
            case Number number -> number.toString();
            case Collection<?> elements -> Integer.toString(elements.size());
            case String text when isSizeConstraint -> Integer.toString(text.length());
            case null, default -> TypeMismatchMessages.quoteValue(violation.getInvalidValue());
        };
    }
}

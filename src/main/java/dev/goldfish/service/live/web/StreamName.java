package dev.goldfish.service.live.web;

import dev.goldfish.service.live.streams.StreamNames;
import jakarta.validation.Constraint;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.jspecify.annotations.Nullable;

/**
 * The string must satisfy {@link StreamNames#isValid}. {@code @Pattern} would publish a regular expression with Unicode
 * categories in the OpenAPI document, which not every generated client can compile.
 */
@Target(ElementType.FIELD)
@Retention(RetentionPolicy.RUNTIME)
@Constraint(validatedBy = StreamName.StreamNameValidator.class)
@interface StreamName {
    String message() default
            "must be a URL path segment of 1 to " + StreamNames.MAX_LENGTH
                    + " characters (no control characters, none of / \\\\ ; %, and neither \".\" nor \"..\")";

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};

    final class StreamNameValidator implements ConstraintValidator<StreamName, String> {
        @Override
        public boolean isValid(@Nullable String name, ConstraintValidatorContext context) {
            return name == null || StreamNames.isValid(name);
        }
    }
}

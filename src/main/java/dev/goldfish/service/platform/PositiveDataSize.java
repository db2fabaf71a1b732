package dev.goldfish.service.platform;

import jakarta.validation.Constraint;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/** The {@link DataSize} must be at least 1 byte. The standard constraints do not support this type. */
@Target(ElementType.FIELD)
@Retention(RetentionPolicy.RUNTIME)
@Constraint(validatedBy = PositiveDataSize.PositiveDataSizeValidator.class)
@interface PositiveDataSize {
    String message() default "must be at least 1B";

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};

    final class PositiveDataSizeValidator implements ConstraintValidator<PositiveDataSize, DataSize> {
        @Override
        public boolean isValid(@Nullable DataSize size, ConstraintValidatorContext context) {
            return size == null || size.toBytes() > 0;
        }
    }
}

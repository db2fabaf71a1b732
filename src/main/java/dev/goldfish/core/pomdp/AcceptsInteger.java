package dev.goldfish.core.pomdp;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a JSON property, or the elements of one, for which an integer is also valid: as its decimal representation for
 * a name, and as 0 or 1 for a boolean.
 */
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
@Retention(RetentionPolicy.RUNTIME)
public @interface AcceptsInteger {}

package dev.goldfish.core.formats.table;

import dev.goldfish.core.error.InvalidInputException;

/** Creates an error for a rule's source location. Each format defines the location: a line number or a list index. */
@FunctionalInterface
public interface ErrorLocator {
    ErrorLocator BY_LINE_NUMBER = InvalidInputException::atLine;

    InvalidInputException createError(int location, String message);
}

package dev.goldfish.service.platform.json;

import tools.jackson.core.JsonParser;
import tools.jackson.databind.exc.InvalidFormatException;

/** A type mismatch whose valid JSON values do not follow from a Java type. */
public final class UnexpectedValueException extends InvalidFormatException {
    private static final long serialVersionUID = 1;

    private final String expectedDescription;

    UnexpectedValueException(JsonParser parser, String expectedDescription) {
        super(parser, "Expected " + expectedDescription, parser.getString(), Object.class);
        this.expectedDescription = expectedDescription;
    }

    /** Returns the phrase that follows "must be" in an error message. */
    public String getExpectedDescription() {
        return expectedDescription;
    }
}

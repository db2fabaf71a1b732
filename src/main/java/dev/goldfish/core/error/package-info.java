/** The exception for invalid user input. */
@NullMarked
package dev.goldfish.core.error;

import org.jspecify.annotations.NullMarked;

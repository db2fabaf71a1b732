/** The built-in problems. */
@NullMarked
package dev.goldfish.core.problems;

import org.jspecify.annotations.NullMarked;

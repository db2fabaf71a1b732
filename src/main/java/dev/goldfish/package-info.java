/** The service's entry point. */
@NullMarked
package dev.goldfish;

import org.jspecify.annotations.NullMarked;

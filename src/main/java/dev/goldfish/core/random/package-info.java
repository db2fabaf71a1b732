/** Seeded random number generation and alias sampling, reproducible across platforms. */
@NullMarked
package dev.goldfish.core.random;

import org.jspecify.annotations.NullMarked;

/** Positional binary serialization of mutable state. */
@NullMarked
package dev.goldfish.core.checkpoint;

import org.jspecify.annotations.NullMarked;

/** Reads and writes the .pomdp and .mdp text formats of Cassandra's pomdp-solve. */
@NullMarked
package dev.goldfish.core.formats.text;

import org.jspecify.annotations.NullMarked;

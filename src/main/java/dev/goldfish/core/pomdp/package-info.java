/** The agent's view of a POMDP: observation and action spaces, objectives, and resource limits. */
@NullMarked
package dev.goldfish.core.pomdp;

import org.jspecify.annotations.NullMarked;

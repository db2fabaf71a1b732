/** Sampling of experience from vectorized environments, and the interfaces of learners and policy searches. */
@NullMarked
package dev.goldfish.core.rollout;

import org.jspecify.annotations.NullMarked;

/** Simulated trajectories of a given policy. */
@NullMarked
package dev.goldfish.service.simulations;

import org.jspecify.annotations.NullMarked;

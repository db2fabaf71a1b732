/** Tabular stochastic policies and their memory: none, a finite-state controller or an observation window. */
@NullMarked
package dev.goldfish.core.policy;

import org.jspecify.annotations.NullMarked;

/** Experiments: one session per seed and cell of a parameter grid, with summary statistics per cell. */
@NullMarked
package dev.goldfish.service.experiments;

import org.jspecify.annotations.NullMarked;

/** Tabular POMDP models, their simulator, and the problem interface. Learners may not import this package. */
@NullMarked
package dev.goldfish.core.model;

import org.jspecify.annotations.NullMarked;

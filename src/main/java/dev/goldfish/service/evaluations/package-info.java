/** Evaluation of a given policy, and a problem's baselines. */
@NullMarked
package dev.goldfish.service.evaluations;

import org.jspecify.annotations.NullMarked;

/**
 * Model-free learners, which receive only observations, actions and rewards and must not import a model. This package
 * has the algorithms as published in Jaakkola, Singh and Jordan (1995) and Williams and Singh (1998); {@code jsj} has
 * the default learner.
 */
@NullMarked
package dev.goldfish.core.learning;

import org.jspecify.annotations.NullMarked;

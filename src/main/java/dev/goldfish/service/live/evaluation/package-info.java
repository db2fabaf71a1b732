/**
 * Off-policy evaluation on the recent steps of a live session, and the selection of its final policy. Every result is a
 * function of the stored steps, so it is the same on every node.
 */
@NullMarked
package dev.goldfish.service.live.evaluation;

import org.jspecify.annotations.NullMarked;

/**
 * The deterministic state machine of a live session: its streams, journal events and learner. This package does no I/O
 * and receives the time through tick events.
 */
@NullMarked
package dev.goldfish.service.live.streams;

import org.jspecify.annotations.NullMarked;

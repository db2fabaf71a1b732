/** Runs simulated sessions in time slices on any node, with checkpoints for preemption and crash recovery. */
@NullMarked
package dev.goldfish.service.sessions.work;

import org.jspecify.annotations.NullMarked;

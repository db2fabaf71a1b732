/** The HTTP endpoints through which clients send steps, outcomes and batches to a live session. */
@NullMarked
package dev.goldfish.service.live.web;

import org.jspecify.annotations.NullMarked;

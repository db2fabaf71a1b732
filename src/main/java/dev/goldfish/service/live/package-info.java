/**
 * Sessions that learn in the client's environment. The durable state is a checkpoint plus a journal of later events;
 * the in-memory state is a cache.
 */
@NullMarked
package dev.goldfish.service.live;

import org.jspecify.annotations.NullMarked;

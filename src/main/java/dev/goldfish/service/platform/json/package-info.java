/** Strict JSON deserialization of request bodies, with size and nesting limits. */
@NullMarked
package dev.goldfish.service.platform.json;

import org.jspecify.annotations.NullMarked;

/** Reads and writes models in JSON, with each table as either a list of entries or nested arrays. */
@NullMarked
package dev.goldfish.core.formats.json;

import org.jspecify.annotations.NullMarked;

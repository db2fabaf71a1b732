/** Uploaded models: storage, the cache of parsed models, and export. */
@NullMarked
package dev.goldfish.service.models;

import org.jspecify.annotations.NullMarked;

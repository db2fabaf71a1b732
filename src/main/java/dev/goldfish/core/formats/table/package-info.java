/** Code shared by the model readers: sparse tables defined by wildcard rules, their validation, and parse limits. */
@NullMarked
package dev.goldfish.core.formats.table;

import org.jspecify.annotations.NullMarked;

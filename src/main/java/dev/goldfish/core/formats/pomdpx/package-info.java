/** Reads POMDPX, the XML format for factored models, and flattens the model to a tabular one. */
@NullMarked
package dev.goldfish.core.formats.pomdpx;

import org.jspecify.annotations.NullMarked;

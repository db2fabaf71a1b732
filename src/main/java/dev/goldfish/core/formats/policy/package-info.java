/** Policy formats: JSON import and export, CSV export and Graphviz DOT export. */
@NullMarked
package dev.goldfish.core.formats.policy;

import org.jspecify.annotations.NullMarked;

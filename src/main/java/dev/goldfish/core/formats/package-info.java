/** Model import and export: format detection, parsing and linting. The subpackages implement the file formats. */
@NullMarked
package dev.goldfish.core.formats;

import org.jspecify.annotations.NullMarked;

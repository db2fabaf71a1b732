/** Built-in problems, and the resolution of a request's problem, modelId or model field. */
@NullMarked
package dev.goldfish.service.problems;

import org.jspecify.annotations.NullMarked;

/** Infrastructure shared by all features: limits, the heap budget, pagination and API errors. */
@NullMarked
package dev.goldfish.service.platform;

import org.jspecify.annotations.NullMarked;

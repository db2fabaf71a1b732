/** Spring MVC configuration: request threads, content types, message converters and query parameter validation. */
@NullMarked
package dev.goldfish.service.platform.web;

import org.jspecify.annotations.NullMarked;

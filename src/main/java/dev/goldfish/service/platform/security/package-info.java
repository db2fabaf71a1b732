/** Access control: API keys or, if none is configured, a list of trusted hosts. */
@NullMarked
package dev.goldfish.service.platform.security;

import org.jspecify.annotations.NullMarked;

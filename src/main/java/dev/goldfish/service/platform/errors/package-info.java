/** Maps exceptions and servlet container errors to RFC 9457 problem details. */
@NullMarked
package dev.goldfish.service.platform.errors;

import org.jspecify.annotations.NullMarked;

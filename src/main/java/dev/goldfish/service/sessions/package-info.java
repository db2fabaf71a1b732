/** Session requests, persistence and life cycle, common to simulated and live sessions. */
@NullMarked
package dev.goldfish.service.sessions;

import org.jspecify.annotations.NullMarked;

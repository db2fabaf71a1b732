package dev.goldfish.service.platform.storage;

import java.security.SecureRandom;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Generates ids that sort by creation time, so {@code order by id desc} lists the newest first. An id is a strictly
 * increasing timestamp followed by 40 random bits, which prevent collisions between nodes.
 */
public final class IdGenerator {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final AtomicLong LAST_MICROS = new AtomicLong();

    private IdGenerator() {}

    public static String generateId() {
        long nowMicros = ChronoUnit.MILLIS.between(Instant.EPOCH, Instant.now()) * 1000;
        long micros = LAST_MICROS.updateAndGet(last -> Math.max(last + 1, nowMicros));
        return HexFormat.of().toHexDigits(micros, 14) + HexFormat.of().toHexDigits(RANDOM.nextLong(), 10);
    }
}

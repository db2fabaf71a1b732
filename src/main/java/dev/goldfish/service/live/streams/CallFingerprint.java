package dev.goldfish.service.live.streams;

/**
 * A 64-bit hash of a request body, which distinguishes a retry from a different request with the same sequence number.
 * Hashes are stored, so the function must not change.
 */
final class CallFingerprint {
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private long hash = GOLDEN_RATIO;

    CallFingerprint add(long value) {
        hash = (hash ^ value) * GOLDEN_RATIO;
        hash ^= hash >>> 29;
        return this;
    }

    CallFingerprint add(double value) {
        return add(Double.doubleToRawLongBits(value));
    }

    long getHash() {
        return hash;
    }
}

package dev.goldfish.service.live;

/** Tracks since when this node has been continuously available, so that downtime does not count toward timeouts. */
final class UptimeTracker {
    private static final long HEARTBEAT_TIMEOUT_MILLIS = 10_000;

    private long availableSinceMillis;
    private long lastHeartbeatMillis;

    /** Records that the node is running and can reach the database at {@code nowMillis}, an epoch timestamp. */
    synchronized void recordHeartbeat(long nowMillis) {
        availableSinceMillis = getAvailableSinceMillis(nowMillis);
        lastHeartbeatMillis = nowMillis;
    }

    synchronized long getAvailableSinceMillis(long nowMillis) {
        return nowMillis - lastHeartbeatMillis > HEARTBEAT_TIMEOUT_MILLIS ? nowMillis : availableSinceMillis;
    }
}

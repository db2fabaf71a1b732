package dev.goldfish.service.live;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.NameIndex;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The live sessions in this node's memory. Restoring a session takes time proportional to its policy's size, so one
 * that exceeds the capacity moves to a victim cache, where it stays while it is in use. Both caches hold soft
 * references, so the garbage collector reclaims a session before an allocation would fail.
 */
final class LiveSessionCache {
    /** Longer than the idle timeout of a stream, so that idle streams are closed before the session is evicted. */
    private static final Duration IDLE_TIMEOUT = Duration.ofHours(2);

    private static final Duration VICTIM_IDLE_TIMEOUT = Duration.ofMinutes(1);
    private static final int SESSION_OVERHEAD_BYTES = 32 << 10;
    private static final int BYTES_PER_NAME = 100;

    /** The initial policy (8 bytes), the learner's tables (84) and a policy snapshot (24). */
    private static final int BYTES_PER_ENTRY = 116;

    private static final int BYTES_PER_AGENT_STATE = 28;
    private static final int CHECKPOINT_BYTES_PER_ENTRY = 80;

    /** The heap usage of streams, pending steps and eligibility traces, relative to their size in a checkpoint. */
    private static final int STREAM_SIZE_FACTOR = 2;

    private final long capacityKib;
    private final Cache<String, LiveSession> victims = Caffeine.newBuilder()
            .softValues()
            .expireAfterAccess(VICTIM_IDLE_TIMEOUT)
            .build();
    private final LoadingCache<String, LiveSession> sessions;

    LiveSessionCache(long capacityBytes, Function<String, LiveSession> loader) {
        capacityKib = Math.min(Integer.MAX_VALUE, capacityBytes >> 10);
        sessions = Caffeine.newBuilder()
                .executor(Runnable::run)
                .softValues()
                .maximumWeight(capacityKib)
                .<String, LiveSession>weigher((_, session) -> computeWeightKib(session))
                .expireAfterAccess(IDLE_TIMEOUT)
                .evictionListener(this::retainVictim)
                .build(id -> {
                    LiveSession victim = victims.asMap().remove(id);
                    return victim != null ? victim : loader.apply(id);
                });
    }

    LiveSession getSession(String id) {
        return sessions.get(id);
    }

    /** Excludes the victim cache, because reading a soft reference delays its collection. */
    Collection<LiveSession> getRetainedSessions() {
        return sessions.asMap().values();
    }

    void removeSession(String id) {
        sessions.invalidate(id);
        victims.invalidate(id);
    }

    /** Updates the weights and removes expired victims. Caffeine does both only on a write. */
    void runMaintenance() {
        var eviction = sessions.policy().eviction().orElseThrow();
        sessions.asMap().forEach((id, session) -> {
            if (eviction.weightOf(id).orElse(0) != computeWeightKib(session)) {
                sessions.asMap().replace(id, session, session);
            }
        });
        victims.cleanUp();
    }

    static long estimateHeapBytes(LiveSession session) {
        PolicyMemory memory = session.getConfig().getMemory();
        long entryCount = memory.getEntryCount();
        long agentStateBytes = (long) BYTES_PER_AGENT_STATE * memory.getAgentStateCount();
        long streamCheckpointBytes =
                session.getCheckpointSizeInBytes() - CHECKPOINT_BYTES_PER_ENTRY * entryCount - agentStateBytes;
        return SESSION_OVERHEAD_BYTES
                + estimateNameBytes(memory.spaces().getObservations())
                + estimateNameBytes(memory.spaces().getActions())
                + estimateTableBytes(memory)
                + STREAM_SIZE_FACTOR * Math.max(0, streamCheckpointBytes);
    }

    private static long estimateTableBytes(PolicyMemory memory) {
        return (long) BYTES_PER_ENTRY * memory.getEntryCount()
                + (long) BYTES_PER_AGENT_STATE * memory.getAgentStateCount();
    }

    private static long estimateNameBytes(NameIndex names) {
        return names.isNumbered() ? 0 : (long) BYTES_PER_NAME * names.size();
    }

    /** A session above the capacity is retained as the only entry, so that its timeouts are still processed. */
    private int computeWeightKib(LiveSession session) {
        return (int) Math.min(capacityKib, estimateHeapBytes(session) >> 10);
    }

    private void retainVictim(@Nullable String id, @Nullable LiveSession session, RemovalCause cause) {
        if (cause == RemovalCause.SIZE && id != null && session != null) {
            victims.put(id, session);
        }
    }
}

package dev.goldfish.service.live.streams;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The streams of a session, each with a distinct environment index of the learner. A closed stream retains its index
 * until it has no pending steps.
 */
final class StreamRegistry implements Checkpointable {
    private static final long IDLE_TIMEOUT_MILLIS = Duration.ofHours(1).toMillis();

    private final LiveConfig config;
    private final ExperienceBuffer experienceBuffer;
    private final Map<String, LiveStream> streamsByName = new LinkedHashMap<>();
    private final BitSet usedEnvironmentIndices = new BitSet();

    /** The last call of each stream that was removed since the latest checkpoint. */
    final Map<String, CallRecord> closedStreams = new HashMap<>();

    private int openStreamCount;
    private int pendingStepCount;

    StreamRegistry(LiveConfig config, ExperienceBuffer experienceBuffer) {
        this.config = config;
        this.experienceBuffer = experienceBuffer;
    }

    @Nullable
    LiveStream findByName(String name) {
        return streamsByName.get(name);
    }

    void forEachStream(BiConsumer<String, LiveStream> action) {
        streamsByName.forEach(action);
    }

    int getOpenStreamCount() {
        return openStreamCount;
    }

    int getPendingStepCount() {
        return pendingStepCount;
    }

    /** Applies {@code call} to the named stream, creating or reopening the stream if necessary. */
    void dispatchCall(String name, long nowMillis, Consumer<LiveStream> call) {
        if (!streamsByName.containsKey(name)) {
            addStream(name, usedEnvironmentIndices.nextClearBit(0));
        }
        updateStream(name, stream -> {
            stream.open = true;
            stream.lastCallMillis = nowMillis;
            call.accept(stream);
        });
    }

    void closeStream(String name, long nowMillis) {
        updateStream(name, stream -> {
            stream.open = false;
            stream.truncateTrajectory(nowMillis);
        });
    }

    /**
     * Applies {@code update}, maintains the counts, and removes the stream if it is closed and has no pending steps.
     */
    void updateStream(String name, Consumer<LiveStream> update) {
        LiveStream stream = streamsByName.get(name);
        if (stream == null) {
            return;
        }
        adjustCounts(stream, -1);
        update.accept(stream);
        adjustCounts(stream, 1);
        if (!stream.open && stream.getPendingStepCount() == 0) {
            streamsByName.remove(name);
            usedEnvironmentIndices.clear(stream.environmentIndex);
            closedStreams.put(name, stream.lastCall);
        }
    }

    boolean hasOverdueStream(long nowMillis) {
        return streamsByName.values().stream().anyMatch(stream -> isOverdue(stream, nowMillis));
    }

    /** Closes idle streams and completes the steps whose outcome timeout has expired. */
    void processTimeouts(long nowMillis) {
        List<String> overdueNames = streamsByName.entrySet().stream()
                .filter(entry -> isOverdue(entry.getValue(), nowMillis))
                .map(Map.Entry::getKey)
                .toList();
        for (String name : overdueNames) {
            if (isIdle(streamsByName.get(name), nowMillis)) {
                closeStream(name, nowMillis);
            }
            updateStream(name, stream -> stream.emitCompletedSteps(nowMillis));
        }
    }

    void drainPendingSteps(long nowMillis) {
        streamsByName.values().forEach(stream -> stream.drainPendingSteps(nowMillis));
    }

    private static boolean isOverdue(LiveStream stream, long nowMillis) {
        return isIdle(stream, nowMillis) || stream.hasOverdueStep(nowMillis);
    }

    private static boolean isIdle(@Nullable LiveStream stream, long nowMillis) {
        return stream != null && stream.open && nowMillis - stream.lastCallMillis >= IDLE_TIMEOUT_MILLIS;
    }

    private LiveStream addStream(String name, int environmentIndex) {
        LiveStream stream = new LiveStream(config, experienceBuffer, environmentIndex);
        streamsByName.put(name, stream);
        usedEnvironmentIndices.set(environmentIndex);
        closedStreams.remove(name);
        return stream;
    }

    private void adjustCounts(LiveStream stream, int sign) {
        openStreamCount += stream.open ? sign : 0;
        pendingStepCount += sign * stream.getPendingStepCount();
    }

    /** Must follow {@link #serialize}, which creates the streams. */
    void serializeEvaluationState(CheckpointCodec codec, int formatVersion) {
        streamsByName.values().forEach(stream -> stream.serializeEvaluationState(codec, formatVersion));
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        int streamCount = codec.serialize(streamsByName.size());
        if (codec.isRestoring()) {
            for (int i = 0; i < streamCount; i++) {
                LiveStream stream = addStream(codec.serialize(""), codec.serialize(0));
                stream.serialize(codec);
                adjustCounts(stream, 1);
            }
            return;
        }
        streamsByName.forEach((name, stream) -> {
            codec.serialize(name);
            codec.serialize(stream.environmentIndex);
            stream.serialize(codec);
        });
    }
}

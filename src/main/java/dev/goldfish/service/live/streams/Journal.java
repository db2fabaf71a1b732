package dev.goldfish.service.live.streams;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.service.live.streams.JournalEvent.BatchEvent;
import dev.goldfish.service.live.streams.JournalEvent.OutcomeEvent;
import dev.goldfish.service.live.streams.JournalEvent.StepEvent;
import dev.goldfish.service.live.streams.JournalEvent.StreamClosedEvent;
import dev.goldfish.service.live.streams.JournalEvent.TickEvent;
import dev.goldfish.service.platform.ApiException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events of one commit, in order. */
public final class Journal implements Checkpointable {
    private static final int FORMAT_VERSION = 2;

    /** The first format that stores the data for off-policy evaluation. */
    static final int EVALUATION_FORMAT_VERSION = 2;

    /** One instance of each event type, for deserialization. The index is the stored type code: do not reorder. */
    private static final List<JournalEvent> EVENT_PROTOTYPES = List.of(
            new TickEvent(0, 0, false),
            new StepEvent("", CallRecord.NONE, 0, 0, false, (byte) 0, null),
            new OutcomeEvent("", 0, 0),
            new BatchEvent("", 0, 0, new int[0], new double[0], new double[0], new byte[0]),
            new StreamClosedEvent(""));

    private static final List<Class<?>> EVENT_TYPES =
            EVENT_PROTOTYPES.stream().<Class<?>>map(JournalEvent::getClass).toList();

    final List<JournalEvent> events = new ArrayList<>();

    public boolean isEmpty() {
        return events.isEmpty();
    }

    /** Returns the approximate length of the array that {@link #saveCheckpoint} returns. */
    public long estimateSizeInBytes() {
        return events.stream().mapToLong(JournalEvent::estimateSizeInBytes).sum();
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        int version = serializeFormatVersion(codec);
        int eventCount = codec.serialize(events.size());
        for (int i = 0; i < eventCount; i++) {
            if (codec.isRestoring()) {
                events.add(serializeEvent(EVENT_PROTOTYPES.get(codec.serialize(0)), codec, version));
            } else {
                codec.serialize(EVENT_TYPES.indexOf(events.get(i).getClass()));
                serializeEvent(events.get(i), codec, version);
            }
        }
    }

    private static JournalEvent serializeEvent(JournalEvent event, CheckpointCodec codec, int version) {
        JournalEvent result = event.serialize(codec);
        return version >= EVALUATION_FORMAT_VERSION
                        && event instanceof StepEvent source
                        && result instanceof StepEvent step
                ? step.withAvailableActions(serializeActions(source.availableActions(), codec))
                : result;
    }

    /** An empty set cannot occur, so it encodes null. */
    static @Nullable BitSet serializeActions(@Nullable BitSet actions, CheckpointCodec codec) {
        byte[] bytes = codec.serializeResizable(actions == null ? new byte[0] : actions.toByteArray());
        return bytes.length == 0 ? null : BitSet.valueOf(bytes);
    }

    /** Journals and checkpoints both start with the format version. Every earlier version can be read. */
    static int serializeFormatVersion(CheckpointCodec codec) {
        int version = codec.serialize(FORMAT_VERSION);
        if (version > FORMAT_VERSION) {
            throw ApiException.conflict(
                    "A newer release of Goldfish stored this session (format %d; expected %d); upgrade this node."
                            .formatted(version, FORMAT_VERSION));
        }
        return version;
    }
}

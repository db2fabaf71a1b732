package dev.goldfish.service.live.streams;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The states of a session's streams when it was stopped, which distinguish a retry from a new call afterwards. */
public final class FinalStreamStates implements Checkpointable {
    /** @param awaitedSequences the sequence numbers of the steps that had no outcome yet, in ascending order */
    @SuppressWarnings("ArrayRecordComponent") // The array is never modified or compared.
    record FinalStreamState(CallRecord lastCall, boolean open, long[] awaitedSequences) {
        static FinalStreamState ofClosed(CallRecord lastCall) {
            return new FinalStreamState(lastCall, false, new long[0]);
        }

        boolean wasOutcomeSettled(long sequence) {
            return sequence <= lastCall.sequence() && Arrays.binarySearch(awaitedSequences, sequence) < 0;
        }

        FinalStreamState serialize(CheckpointCodec codec) {
            int awaitedCount = codec.serialize(awaitedSequences.length);
            long[] sequences = codec.isRestoring() ? new long[awaitedCount] : awaitedSequences;
            codec.serialize(sequences);
            return new FinalStreamState(lastCall.serialize(codec), codec.serialize(open), sequences);
        }
    }

    private final Map<String, FinalStreamState> statesByName = new HashMap<>();

    /** Excludes the streams that were closed before the latest checkpoint. Call it before the learning is finished. */
    public static FinalStreamStates of(LiveState state) {
        FinalStreamStates states = new FinalStreamStates();
        state.getClosedStreams()
                .forEach((name, lastCall) -> states.statesByName.put(name, FinalStreamState.ofClosed(lastCall)));
        state.streamRegistry.forEachStream((name, stream) -> states.statesByName.put(
                name, new FinalStreamState(stream.lastCall, stream.open, stream.getAwaitedSequences())));
        return states;
    }

    Optional<FinalStreamState> findByName(String streamName) {
        return Optional.ofNullable(statesByName.get(streamName));
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        Journal.serializeFormatVersion(codec);
        int streamCount = codec.serialize(statesByName.size());
        if (codec.isRestoring()) {
            for (int i = 0; i < streamCount; i++) {
                statesByName.put(
                        codec.serialize(""),
                        FinalStreamState.ofClosed(CallRecord.NONE).serialize(codec));
            }
            return;
        }
        statesByName.forEach((name, state) -> {
            codec.serialize(name);
            state.serialize(codec);
        });
    }
}

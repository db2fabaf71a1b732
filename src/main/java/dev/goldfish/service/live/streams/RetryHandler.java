package dev.goldfish.service.live.streams;

import dev.goldfish.service.live.streams.FinalStreamStates.FinalStreamState;
import dev.goldfish.service.live.streams.JournalEvent.BatchEvent;
import dev.goldfish.service.live.streams.JournalEvent.OutcomeEvent;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.sessions.PolicySnapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Handles the commands of a stopped session. A retry gets the same response as before the stop, and any other command
 * is rejected with status 409.
 *
 * @param archivedCallLookup returns the last call of a stream that was closed before the latest checkpoint
 */
public record RetryHandler(
        String sessionId,
        FinalStreamStates streamStates,
        Function<String, Optional<CallRecord>> archivedCallLookup,
        Supplier<PolicySnapshot> finalPolicy)
        implements StreamCommands {
    @Override
    public CallRecord handleStep(StepCommand command) {
        return requireLastCall(command.stream(), command.sequence(), command.computeFingerprint());
    }

    @Override
    public PolicySnapshot handleBatch(BatchEvent batch) {
        requireLastCall(batch.stream(), batch.sequence(), batch.fingerprint());
        return finalPolicy.get();
    }

    @Override
    public int handleOutcomes(List<OutcomeEvent> outcomes) {
        requireRetry(!outcomes.isEmpty()
                && outcomes.stream()
                        .allMatch(outcome -> requireStream(outcome.stream()).wasOutcomeSettled(outcome.sequence())));
        return 0;
    }

    @Override
    public boolean closeStream(String streamName) {
        requireRetry(!requireStream(streamName).open());
        return false;
    }

    private CallRecord requireLastCall(String streamName, long sequence, long fingerprint) {
        CallRecord lastCall = requireStream(streamName).lastCall();
        requireRetry(sequence == lastCall.sequence() && fingerprint == lastCall.fingerprint());
        return lastCall;
    }

    private FinalStreamState requireStream(String streamName) {
        return streamStates
                .findByName(streamName)
                .or(() -> archivedCallLookup.apply(streamName).map(FinalStreamState::ofClosed))
                .orElseThrow(this::createConflict);
    }

    private void requireRetry(boolean isRetry) {
        if (!isRetry) {
            throw createConflict();
        }
    }

    private ApiException createConflict() {
        return ApiException.conflict(
                "Session %s is finished; only a running or paused session accepts a request that is not a retry."
                        .formatted(sessionId));
    }
}

package dev.goldfish.service.live.streams;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.policy.BehaviorPolicy;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.service.live.streams.JournalEvent.BatchEvent;
import dev.goldfish.service.live.streams.JournalEvent.OutcomeEvent;
import dev.goldfish.service.live.streams.JournalEvent.StepEvent;
import dev.goldfish.service.live.streams.JournalEvent.StreamClosedEvent;
import dev.goldfish.service.live.streams.JournalEvent.TickEvent;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.sessions.PolicySnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Handles the commands of one group commit. A command is either rejected without side effects, or converted to events
 * that are appended to the journal and applied to the state.
 */
public final class CommandHandler implements StreamCommands {
    private final LiveState state;
    private final TickEvent tick;
    private final StreamLimits streamLimits;
    private final Function<String, Optional<CallRecord>> archivedCallLookup;
    private final Journal journal = new Journal();

    /** {@code archivedCallLookup} returns the last call of a stream that was closed before the latest checkpoint. */
    public CommandHandler(
            LiveState state,
            TickEvent tick,
            StreamLimits streamLimits,
            Function<String, Optional<CallRecord>> archivedCallLookup) {
        this.state = state;
        this.tick = tick;
        this.streamLimits = streamLimits;
        this.archivedCallLookup = archivedCallLookup;
        if (state.isTickDue(tick)) {
            recordEvent(tick);
        }
    }

    @Override
    public CallRecord handleStep(StepCommand command) {
        CallRecord lastCall = findLastCall(command.stream());
        long fingerprint = command.computeFingerprint();
        if (isRetry(command.stream(), lastCall, command.sequence(), fingerprint)) {
            return lastCall;
        }
        checkOpenStreamLimit(command.stream());
        StepEvent event = command.stepType() == RolloutBuffer.CONTINUING
                ? sampleActionEvent(command, fingerprint)
                : createFinalStepEvent(command, fingerprint);
        recordEvent(event);
        return event.callRecord();
    }

    @Override
    public PolicySnapshot handleBatch(BatchEvent batch) {
        if (!isRetry(batch.stream(), findLastCall(batch.stream()), batch.sequence(), batch.fingerprint())) {
            checkOpenStreamLimit(batch.stream());
            recordEvent(batch);
        }
        return state.getPolicySnapshot();
    }

    @Override
    public int handleOutcomes(List<OutcomeEvent> outcomes) {
        outcomes.forEach(this::checkStepExists);
        int acceptedCount = 0;
        for (OutcomeEvent outcome : outcomes) {
            LiveStream stream = state.streamRegistry.findByName(outcome.stream());
            if (stream != null && stream.isAwaitingOutcome(outcome.sequence())) {
                recordEvent(outcome);
                acceptedCount++;
            }
        }
        return acceptedCount;
    }

    @Override
    public boolean closeStream(String streamName) {
        if (findLastCall(streamName).sequence() < 0) {
            throw ApiException.notFound("stream", streamName);
        }
        boolean wasOpen = isStreamOpen(streamName);
        if (wasOpen) {
            recordEvent(new StreamClosedEvent(streamName));
        }
        return wasOpen;
    }

    /** Returns the events that must be durable before any response of this commit is sent. */
    public Journal getJournal() {
        return journal;
    }

    private StepEvent sampleActionEvent(StepCommand command, long fingerprint) {
        LiveStream stream = state.streamRegistry.findByName(command.stream());
        // A closed or expired stream may report a reward. It is ignored, because the previous step was discarded.
        boolean startsEpisode = command.sequence() == 0 || (stream != null && stream.open && !stream.isInEpisode());
        if (startsEpisode && command.reward() != 0) {
            throw InvalidInputException.ofSetting(
                    "reward must be omitted or 0 on a stream's first call and after episodeEnd or truncated,"
                            + " because there is no previous action to attribute it to.");
        }
        checkPendingStepLimit();
        PolicyMemory memory = state.config.getMemory();
        BehaviorPolicy policy = state.experienceBuffer.learner.getBehaviorPolicy();
        int agentState = stream == null
                ? memory.getInitialAgentState(command.input())
                : stream.computeAgentState(command.input());
        long seed = Seeds.deriveSeed(state.config.seed(), state.getStatistics().getStepCount());
        Policy.JointActionSample sample =
                policy.sampleJointAction(agentState, command.availableActions(), Seeds.createGenerator(seed));
        int entryIndex = agentState * memory.getJointActionCount() + sample.jointAction();
        boolean onlyAvailableAction = command.availableActions() != null && sample.probability() == 1;
        return createStepEvent(
                command,
                new CallRecord(
                        command.sequence(), fingerprint, entryIndex, sample.probability(), state.getPolicyVersion()),
                onlyAvailableAction ? 0 : policy.getProbabilities()[entryIndex]);
    }

    private StepEvent createFinalStepEvent(StepCommand command, long fingerprint) {
        return createStepEvent(
                command,
                new CallRecord(command.sequence(), fingerprint, CallRecord.NO_ENTRY_INDEX, 0, state.getPolicyVersion()),
                0);
    }

    private static StepEvent createStepEvent(StepCommand command, CallRecord callRecord, double behaviorProbability) {
        return new StepEvent(
                command.stream(),
                callRecord,
                behaviorProbability,
                command.reward(),
                command.overridden(),
                command.stepType(),
                command.stepType() == RolloutBuffer.CONTINUING ? command.availableActions() : null);
    }

    /** The tick is recorded lazily, so a commit with only rejected commands and retries writes nothing. */
    private void recordEvent(JournalEvent event) {
        if (journal.isEmpty() && !(event instanceof TickEvent)) {
            recordEvent(tick);
        }
        journal.events.add(event);
        state.applyEvent(event);
    }

    private CallRecord findLastCall(String streamName) {
        LiveStream stream = state.streamRegistry.findByName(streamName);
        CallRecord lastCall = stream != null ? stream.lastCall : state.streamRegistry.closedStreams.get(streamName);
        return lastCall != null
                ? lastCall
                : archivedCallLookup.apply(streamName).orElse(CallRecord.NONE);
    }

    private boolean isStreamOpen(String streamName) {
        LiveStream stream = state.streamRegistry.findByName(streamName);
        return stream != null && stream.open;
    }

    /** Returns true for a retry of the last call and false for the next call; throws a conflict for any other. */
    private static boolean isRetry(String streamName, CallRecord lastCall, long sequence, long fingerprint) {
        boolean sameSequence = sequence == lastCall.sequence();
        long expectedSequence = lastCall.sequence() + 1;
        if (sameSequence ? fingerprint == lastCall.fingerprint() : sequence == expectedSequence) {
            return sameSequence;
        }
        String reason = sameSequence ? "was already used with a different request body" : "is out of order";
        throw ApiException.conflict("Stream \"%s\": sequence %d %s; expected sequence %d."
                        .formatted(streamName, sequence, reason, expectedSequence))
                .withProperty("expectedSequence", expectedSequence);
    }

    private void checkStepExists(OutcomeEvent outcome) {
        if (outcome.sequence() > findLastCall(outcome.stream()).sequence()) {
            throw InvalidInputException.ofContent(
                    "Stream \"%s\" has no call with sequence %d; use the sequence of the step that caused the outcome."
                            .formatted(outcome.stream(), outcome.sequence()));
        }
    }

    private void checkOpenStreamLimit(String streamName) {
        int openStreamCount = state.streamRegistry.getOpenStreamCount();
        if (openStreamCount >= streamLimits.maxOpenStreamCount() && !isStreamOpen(streamName)) {
            throw InvalidInputException.ofExceededLimit(
                    "Close a stream first: the session would have",
                    openStreamCount + 1,
                    "open streams",
                    streamLimits.maxOpenStreamCount(),
                    "goldfish.limits.streams");
        }
    }

    private void checkPendingStepLimit() {
        int pendingStepCount = state.streamRegistry.getPendingStepCount();
        if (state.config.outcomeTimeout() != null && pendingStepCount >= streamLimits.maxPendingStepCount()) {
            throw ApiException.tooManyRequests(
                    "%d steps have pending outcomes, which is the limit (goldfish.limits.waiting-steps); retry later."
                            .formatted(pendingStepCount),
                    Duration.ofSeconds(1));
        }
    }
}

package dev.goldfish.service.live.streams;

import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.service.live.streams.JournalEvent.BatchEvent;
import dev.goldfish.service.live.streams.JournalEvent.OutcomeEvent;
import dev.goldfish.service.live.streams.JournalEvent.TickEvent;
import dev.goldfish.service.live.streams.LiveConfig.OutcomeTimeout;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** An in-memory live session with a fake clock. It assigns the sequence numbers of each stream. */
final class LiveFixture {
    static final double MISSING_REWARD = -1;

    final LiveState state;
    StreamLimits streamLimits = new StreamLimits(10_000, 250_000);
    boolean paused;
    Consumer<Journal> journalListener = _ -> {};

    private final Map<String, Long> nextSequenceByStream = new HashMap<>();
    private long nowMillis = 1;
    private long availableSinceMillis;

    LiveFixture(LiveConfig config) {
        state = new LiveState(config);
    }

    static PolicyMemory createMemoryless(int observationCount, int actionCount) {
        return new Memoryless(createSpaces(observationCount, actionCount));
    }

    static Spaces createSpaces(int observationCount, int actionCount) {
        return new Spaces(NameIndex.ofNumbered(observationCount), NameIndex.ofNumbered(actionCount), true);
    }

    static LiveFixture ofContinuingTask(int observationCount, int actionCount, long seed) {
        return of(Policy.createUniform(createMemoryless(observationCount, actionCount)), false, null, seed);
    }

    /** A null {@code outcomeTimeout} creates a session without delayed rewards. */
    static LiveFixture of(Policy initialPolicy, boolean episodic, Duration outcomeTimeout, long seed) {
        OutcomeTimeout timeout =
                outcomeTimeout == null ? null : new OutcomeTimeout(outcomeTimeout.toMillis(), MISSING_REWARD);
        return new LiveFixture(
                new LiveConfig(initialPolicy, false, ObjectiveSense.REWARD, episodic, timeout, Map.of(), seed));
    }

    <T> T executeCommand(Function<CommandHandler, T> command) {
        CommandHandler handler = new CommandHandler(state, createTick(), streamLimits, _ -> Optional.empty());
        try {
            return command.apply(handler);
        } finally {
            journalListener.accept(handler.getJournal());
        }
    }

    TickEvent createTick() {
        return state.createTick(nowMillis, availableSinceMillis, paused);
    }

    void advanceClock(Duration duration) {
        nowMillis += duration.toMillis();
        executeCommand(CommandHandler::getJournal);
    }

    void simulateDowntime(Duration duration) {
        availableSinceMillis = nowMillis + duration.toMillis();
        advanceClock(duration);
    }

    long getNextSequence(String stream) {
        return nextSequenceByStream.getOrDefault(stream, 0L);
    }

    CallRecord sendCommand(StepCommand command) {
        CallRecord callRecord = executeCommand(handler -> handler.handleStep(command));
        nextSequenceByStream.put(command.stream(), command.sequence() + 1);
        return callRecord;
    }

    /** Returns the sampled action. */
    int sendStep(String stream, int observation, double reward) {
        PolicyMemory memory = state.config.getMemory();
        CallRecord callRecord = sendCommand(new StepCommand(
                stream, getNextSequence(stream), observation, reward, null, false, RolloutBuffer.CONTINUING));
        return memory.getAction(callRecord.entryIndex() % memory.getJointActionCount());
    }

    CallRecord endTrajectory(String stream, double reward, byte stepType) {
        return sendCommand(new StepCommand(stream, getNextSequence(stream), -1, reward, null, false, stepType));
    }

    /** Returns the number of accepted outcomes, 0 or 1. */
    int sendOutcome(String stream, long sequence, double reward) {
        return executeCommand(handler -> handler.handleOutcomes(List.of(new OutcomeEvent(stream, sequence, reward))));
    }

    void sendBatch(String stream, int[] initialEntryIndices, double[] probabilities, double[] rewards) {
        sendBatch(stream, initialEntryIndices, probabilities, rewards, new byte[initialEntryIndices.length]);
    }

    void sendBatch(
            String stream, int[] initialEntryIndices, double[] probabilities, double[] rewards, byte[] stepTypes) {
        executeCommand(handler -> handler.handleBatch(BatchEvent.of(
                stream, getNextSequence(stream), initialEntryIndices, probabilities, rewards, stepTypes)));
        nextSequenceByStream.put(stream, getNextSequence(stream) + 1);
    }

    void closeStream(String stream) {
        executeCommand(handler -> handler.closeStream(stream));
    }

    LiveResult stopSession() {
        return state.finishLearning(createTick());
    }

    double getProbability(int agentState, int jointAction) {
        return state.getPolicySnapshot().policy().getProbability(agentState, jointAction);
    }
}

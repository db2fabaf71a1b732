package dev.goldfish.service.live.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.GoldenFiles;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Golden-byte tests of live checkpoint and journal format 2 and of the migration from format 1, on a scripted sequence of calls with a fake clock. */
class LiveCheckpointFormatTest {
    private static final int CALL_COUNT = 700;
    private static final int JOURNALED_CALL_COUNT = 100;

    record LiveCase(String name, Policy initialPolicy, boolean episodic, Duration outcomeTimeout) {
        LiveFixture createFixture() {
            return LiveFixture.of(initialPolicy, episodic, outcomeTimeout, 7);
        }
    }

    static List<LiveCase> createCases() {
        Policy controller = Policy.createRandom(
                new FiniteStateController(LiveFixture.createSpaces(3, 2), 2), 0.5, Seeds.createGenerator(7));
        return List.of(
                new LiveCase("memoryless", Policy.createUniform(LiveFixture.createMemoryless(3, 2)), false, null),
                new LiveCase("episodic-controller", controller, true, null),
                new LiveCase(
                        "window-with-outcomes",
                        Policy.createUniform(new ObservationWindow(LiveFixture.createSpaces(3, 2), 2)),
                        false,
                        Duration.ofSeconds(2)));
    }

    @ParameterizedTest
    @MethodSource("createCases")
    void checkpointAndJournalMatchGoldenBytes(LiveCase liveCase) {
        LiveFixture fixture = liveCase.createFixture();
        sendCalls(fixture, liveCase, CALL_COUNT);
        sendRestrictedSteps(fixture, "before");
        byte[] checkpoint = fixture.state.saveCheckpoint();
        Journal journal = new Journal();
        fixture.journalListener = commit -> journal.events.addAll(commit.events);
        sendCalls(fixture, liveCase, JOURNALED_CALL_COUNT);
        sendRestrictedSteps(fixture, "after");

        String prefix = "live-2/" + liveCase.name();
        byte[] goldenCheckpoint = GoldenFiles.readOrCreate(prefix + "-checkpoint.bin", () -> checkpoint);
        byte[] goldenJournal = GoldenFiles.readOrCreate(prefix + "-journal.bin", journal::saveCheckpoint);
        assertThat(checkpoint).isEqualTo(goldenCheckpoint);
        assertThat(journal.saveCheckpoint()).isEqualTo(goldenJournal);

        LiveState restored = liveCase.createFixture().state;
        restored.restoreCheckpoint(goldenCheckpoint);
        restored.replayJournal(goldenJournal);
        assertThat(restored.saveCheckpoint()).isEqualTo(fixture.state.saveCheckpoint());
        LiveResult actual = restored.finishLearning(fixture.createTick());
        LiveResult expected = fixture.stopSession();
        assertThat(actual.value()).isEqualTo(expected.value());
        assertThat(actual.snapshot().toBytes()).isEqualTo(expected.snapshot().toBytes());
    }

    @ParameterizedTest
    @MethodSource("createCases")
    void formatOneRestoresAndReplaysToSameLearner(LiveCase liveCase) throws IOException {
        LiveFixture fixture = liveCase.createFixture();
        sendCalls(fixture, liveCase, CALL_COUNT);
        sendCalls(fixture, liveCase, JOURNALED_CALL_COUNT);
        Path directory = Path.of("src", "test", "resources", "golden", "live-1");

        LiveState migrated = liveCase.createFixture().state;
        migrated.restoreCheckpoint(Files.readAllBytes(directory.resolve(liveCase.name() + "-checkpoint.bin")));
        migrated.replayJournal(Files.readAllBytes(directory.resolve(liveCase.name() + "-journal.bin")));
        LiveState restored = liveCase.createFixture().state;
        restored.restoreCheckpoint(migrated.saveCheckpoint());

        assertThat(restored.experienceBuffer.learner.saveCheckpoint())
                .isEqualTo(fixture.state.experienceBuffer.learner.saveCheckpoint());
        assertThat(restored.getPolicySnapshot().toBytes())
                .isEqualTo(fixture.state.getPolicySnapshot().toBytes());
        assertThat(restored.getStatistics().getStepCount())
                .isEqualTo(fixture.state.getStatistics().getStepCount());
        assertThat(restored.finishLearning(fixture.createTick()).value())
                .isEqualTo(migrated.finishLearning(fixture.createTick()).value());
    }

    /** Leaves one step with {@code available} emitted and one pending. */
    private static void sendRestrictedSteps(LiveFixture fixture, String stream) {
        BitSet availableActions = BitSet.valueOf(new long[] {0b10});
        for (int sequence = 0; sequence < 2; sequence++) {
            fixture.sendCommand(
                    new StepCommand(stream, sequence, 0, sequence, availableActions, false, RolloutBuffer.CONTINUING));
        }
    }

    /** Sends every type of journal event: ticks, steps, outcomes, a batch and the closing of a stream. */
    private static void sendCalls(LiveFixture fixture, LiveCase liveCase, int callCount) {
        Random random = new Random(callCount);
        for (int call = 0; call < callCount; call++) {
            String stream = callCount + "-" + random.nextInt(3);
            long sequence = fixture.getNextSequence(stream);
            fixture.advanceClock(Duration.ofMillis(random.nextInt(40)));
            int action = fixture.sendStep(stream, random.nextInt(3), 0);
            double reward = action + random.nextDouble();
            if (liveCase.outcomeTimeout() == null) {
                fixture.sendStep(stream, action, reward);
            } else if (random.nextInt(4) > 0) {
                fixture.sendOutcome(stream, sequence, reward);
            }
            if (random.nextInt(10) == 0) {
                fixture.endTrajectory(
                        stream,
                        reward,
                        liveCase.episodic() && random.nextBoolean()
                                ? RolloutBuffer.TERMINATED
                                : RolloutBuffer.TRUNCATED);
            }
        }
        double[] probabilities = new double[5];
        Arrays.fill(probabilities, 0.25);
        fixture.sendBatch("batch", new int[] {0, 3, 4, 1, 2}, probabilities, new double[] {1, 0, 2, 0.5, -1});
        fixture.closeStream(callCount + "-0");
    }
}

package dev.goldfish.service.live.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.service.platform.ApiException;
import java.time.Duration;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CommandHandlerTest {
    private static final Duration ONE_MINUTE = Duration.ofMinutes(1);
    private static final Policy SINGLE_ACTION_POLICY = Policy.createUniform(LiveFixture.createMemoryless(1, 1));

    @Test
    void idleStreamExpiresAndRetryOfLastCallIsIdempotent() {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 2, 1);
        fixture.streamLimits = new StreamLimits(1, 1);
        StepCommand command = new StepCommand("old", 0, 0, 0, null, false, RolloutBuffer.CONTINUING);
        CallRecord expectedRecord = fixture.sendCommand(command);
        fixture.advanceClock(ONE_MINUTE.multipliedBy(59));
        fixture.simulateDowntime(Duration.ofDays(3));
        assertThatThrownBy(() -> fixture.sendStep("new", 0, 0)).hasMessageContaining("goldfish.limits.streams");

        fixture.advanceClock(ONE_MINUTE);
        fixture.sendStep("new", 0, 0);
        assertThat(fixture.sendCommand(command)).isEqualTo(expectedRecord);
        assertThat(fixture.state.getStatistics().getStepCount()).isEqualTo(2);
    }

    @Test
    void reopenedStreamStartsNewTrajectory() {
        LiveFixture fixture = LiveFixture.of(SINGLE_ACTION_POLICY, false, null, 1);
        fixture.sendStep("s", 0, 0);
        fixture.closeStream("s");
        fixture.sendStep("s", 0, 100);
        fixture.sendStep("s", 0, 1);
        assertThat(getValueEstimate(fixture)).isEqualTo(1);
    }

    @Test
    void stepReceivesMissingRewardAfterOutcomeTimeout() {
        LiveFixture fixture = LiveFixture.of(SINGLE_ACTION_POLICY, false, ONE_MINUTE, 1);
        fixture.sendStep("s", 0, 0);
        fixture.sendStep("s", 0, 0);
        assertThat(fixture.sendOutcome("s", 1, 5)).isOne();
        assertThat(fixture.sendOutcome("s", 1, 5)).isZero();
        fixture.simulateDowntime(Duration.ofHours(5));
        assertThat(getValueEstimate(fixture)).isNull();

        fixture.advanceClock(ONE_MINUTE);
        assertThat(getValueEstimate(fixture)).isEqualTo((5 + LiveFixture.MISSING_REWARD) / 2);
        assertThat(fixture.sendOutcome("s", 0, 7)).isZero();
    }

    @Test
    void acceptsOutcomeAfterStreamExpires() {
        LiveFixture fixture = LiveFixture.of(SINGLE_ACTION_POLICY, false, Duration.ofDays(1), 1);
        fixture.sendStep("s", 0, 0);
        fixture.advanceClock(Duration.ofHours(20));
        assertThat(fixture.state.streamRegistry.getOpenStreamCount()).isZero();
        assertThat(fixture.sendOutcome("s", 0, 3)).isOne();
        assertThat(getValueEstimate(fixture)).isEqualTo(3);
        assertThat(fixture.state.getClosedStreams()).containsOnlyKeys("s");
    }

    @Test
    void enforcesPendingStepLimit() {
        LiveFixture fixture = LiveFixture.of(SINGLE_ACTION_POLICY, false, ONE_MINUTE, 1);
        fixture.streamLimits = new StreamLimits(1, 2);
        fixture.sendStep("s", 0, 0);
        fixture.sendStep("s", 0, 0);
        assertThatThrownBy(() -> fixture.sendStep("s", 0, 0)).hasMessageContaining("goldfish.limits.waiting-steps");
        fixture.sendOutcome("s", 0, 1);
        fixture.sendStep("s", 0, 0);
    }

    @Test
    void finishLearningDiscardsStepsWithPendingOutcomes() {
        LiveFixture fixture = LiveFixture.of(SINGLE_ACTION_POLICY, false, ONE_MINUTE, 1);
        for (int step = 0; step < 3; step++) {
            fixture.sendStep("s", 0, 0);
        }
        fixture.sendOutcome("s", 1, 4);
        assertThat(fixture.state
                        .finishLearning(fixture.createTick())
                        .snapshot()
                        .qValues()
                        .getVisitCount(0, 0))
                .isOne();
        assertThat(getValueEstimate(fixture)).isEqualTo(4);
    }

    @Test
    void overriddenActionReceivesNoCredit() {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 2, 1);
        int action = fixture.sendStep("s", 0, 0);
        for (int step = 1; step < 1000; step++) {
            action = fixture.sendCommand(
                            new StepCommand("s", step, 0, action, null, action == 1, RolloutBuffer.CONTINUING))
                    .entryIndex();
        }
        QValues qValues = fixture.state.getPolicySnapshot().qValues();
        assertThat(qValues.getVisitCount(0, 0)).isPositive();
        assertThat(qValues.getVisitCount(0, 1)).isZero();
        assertThat(fixture.getProbability(0, 1)).isCloseTo(0.5, within(0.1));
    }

    @Test
    void truncatedClosedAndExpiredEpisodesCountInProgress() {
        LiveFixture fixture = LiveFixture.of(SINGLE_ACTION_POLICY, true, null, 1);
        fixture.endTrajectory("s", 50, RolloutBuffer.TERMINATED);
        assertThat(getValueEstimate(fixture)).as("an episode without an action").isNull();

        fixture.sendStep("s", 0, 0);
        fixture.endTrajectory("s", 100, RolloutBuffer.TRUNCATED);
        fixture.closeStream("s");
        assertThat(getValueEstimate(fixture)).isEqualTo(100);

        fixture.sendStep("s", 0, 0);
        fixture.sendStep("s", 0, 200);
        fixture.closeStream("s");
        assertThat(getValueEstimate(fixture)).isEqualTo(150);

        fixture.sendStep("s", 0, 0);
        fixture.sendStep("s", 0, 0);
        fixture.advanceClock(Duration.ofHours(1));
        assertThat(getValueEstimate(fixture)).isEqualTo(100);

        fixture.sendStep("s", 0, 0);
        fixture.sendStep("s", 0, 8);
        fixture.endTrajectory("s", 12, RolloutBuffer.TERMINATED);
        assertThat(getValueEstimate(fixture)).isEqualTo(80);

        fixture.sendStep("s", 0, 0);
        fixture.sendStep("s", 0, 1000);
        fixture.stopSession();
        assertThat(getValueEstimate(fixture)).as("an episode in progress").isEqualTo(80);
    }

    /** Every step has reward -1, so treating truncation as termination would make action 0 appear optimal. */
    @Test
    void truncationIsNotTreatedAsTermination() {
        LiveFixture fixture = LiveFixture.of(Policy.createUniform(LiveFixture.createMemoryless(1, 2)), true, null, 1);
        Random random = new Random(1);
        int action = fixture.sendStep("s", 0, 0);
        for (int step = 0; step < 100_000; step++) {
            if (action == 0 || random.nextInt(5) == 0) {
                fixture.endTrajectory("s", -1, action == 0 ? RolloutBuffer.TRUNCATED : RolloutBuffer.TERMINATED);
                action = fixture.sendStep("s", 0, 0);
            } else {
                action = fixture.sendStep("s", 0, -1);
            }
        }
        assertThat(fixture.getProbability(0, 1)).isGreaterThan(0.9);
    }

    @Test
    void pausedSessionSamplesActionsWithoutLearning() {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 2, 1);
        fixture.paused = true;
        int action = 0;
        for (int step = 0; step < 1000; step++) {
            action = fixture.sendStep("s", 0, action);
        }
        assertThat(fixture.state.getPolicyVersion()).isZero();

        fixture.paused = false;
        for (int step = 0; step < 3000; step++) {
            action = fixture.sendStep("s", 0, action);
        }
        assertThat(fixture.getProbability(0, 1)).isGreaterThan(0.9);
    }

    @Test
    void incompatibleLearnerCheckpointFallsBackToStoredPolicy() {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 2, 1);
        int action = 0;
        for (int step = 0; step < 3000; step++) {
            action = fixture.sendStep("s", 0, action);
        }
        byte[] checkpoint = fixture.state.saveCheckpoint();
        // The learner checkpoint is the last field and starts with its format version, a big-endian long.
        int learnerOffset = checkpoint.length - fixture.state.experienceBuffer.learner.saveCheckpoint().length;
        checkpoint[learnerOffset + Long.BYTES - 1]++;

        LiveState restored = new LiveState(fixture.state.config);
        restored.restoreCheckpoint(checkpoint);
        assertThat(restored.getStatistics().getStepCount()).isEqualTo(3000);
        assertThat(restored.getPolicySnapshot().qValues().isVisited(0)).isFalse();
        assertThat(restored.getPolicySnapshot().policy().getProbability(0, 1)).isGreaterThan(0.95);
    }

    @Property(seed = "5", tries = 60)
    void replicaIsBitIdenticalAndRejectedCommandsHaveNoEffect(
            @ForAll long seed, @ForAll boolean episodic, @ForAll boolean delayedRewards) {
        LiveFixture fixture = LiveFixture.of(
                Policy.createUniform(new FiniteStateController(LiveFixture.createSpaces(2, 2), 2)),
                episodic,
                delayedRewards ? ONE_MINUTE : null,
                seed);
        fixture.streamLimits = new StreamLimits(4, 40);
        Random random = new Random(seed);
        LiveState[] replica = {new LiveState(fixture.state.config)};
        fixture.journalListener = journal -> replica[0].replayJournal(journal.saveCheckpoint());
        for (int i = 0; i < 600; i++) {
            try {
                applyRandomOperation(fixture, random);
            } catch (InvalidInputException | ApiException _) {
                assertThat(fixture.state.saveCheckpoint()).isEqualTo(replica[0].saveCheckpoint());
            }
            if (random.nextInt(50) == 0) {
                byte[] checkpoint = replica[0].saveCheckpoint();
                replica[0] = new LiveState(fixture.state.config);
                replica[0].restoreCheckpoint(checkpoint);
            }
        }
        assertThat(fixture.state.getPolicyVersion()).isPositive();
        assertThat(replica[0].saveCheckpoint()).isEqualTo(fixture.state.saveCheckpoint());
    }

    private static void applyRandomOperation(LiveFixture fixture, Random random) {
        String stream = "é" + random.nextInt(5);
        switch (random.nextInt(16)) {
            case 0 -> fixture.advanceClock(Duration.ofSeconds(1L << random.nextInt(13)));
            case 1 -> fixture.closeStream(stream);
            case 2 ->
                fixture.endTrajectory(
                        stream,
                        1,
                        fixture.state.config.episodic() && random.nextBoolean()
                                ? RolloutBuffer.TERMINATED
                                : RolloutBuffer.TRUNCATED);
            case 3 ->
                fixture.sendBatch(
                        stream,
                        new int[] {1, 6, 3},
                        new double[] {0.2, 0.3, 1},
                        random.doubles(3).toArray());
            case 4 -> fixture.paused = random.nextInt(5) == 0;
            case 5, 6, 7 ->
                fixture.sendOutcome(stream, fixture.getNextSequence(stream) - random.nextInt(4), random.nextDouble());
            default -> fixture.sendStep(stream, random.nextInt(2), random.nextInt(2));
        }
    }

    private static Double getValueEstimate(LiveFixture fixture) {
        return fixture.state.getStatistics().toProgress(null).estimate();
    }
}

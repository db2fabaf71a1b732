package dev.goldfish.service.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.service.TestService;
import dev.goldfish.service.live.streams.JournalEvent.OutcomeEvent;
import dev.goldfish.service.live.streams.StepCommand;
import dev.goldfish.service.live.streams.StreamCommands;
import dev.goldfish.service.platform.storage.Database;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("system")
class LiveSessionSoakTest {
    private static final int STREAM_COUNT = 1000;
    private static final int OUTCOME_DELAY_STEPS = 5;

    /**
     * Storage and heap usage of one phase of the test.
     *
     * @param storedBytes the peak over all commits, because the journal grows and is truncated periodically
     * @param heapBytes the used heap at the end of the phase
     */
    private record ResourceUsage(long storedBytes, long heapBytes) {}

    @Test
    void resourceUsageIsConstantFromOneToTenMillionSteps() {
        try (TestService service = TestService.start()) {
            LiveSessionClient client = LiveSessionClient.createSession(
                    service.getClient(),
                    "{'live': {" + LiveSessionClient.SPACES_JSON + ", 'outcomeSeconds': 3600, 'missingReward': 0}}");
            LiveSession session = service.getBean(LiveSessionBackend.class)
                    .getSession(client.get("").getId());
            Database database = service.getBean(Database.class);

            ResourceUsage initialUsage = sendStepsAndMeasureUsage(session, database, 0, 1000);
            ResourceUsage finalUsage = sendStepsAndMeasureUsage(session, database, 1000, 10_000);

            System.out.printf("After 1 million steps: %s; after 10 million: %s%n", initialUsage, finalUsage);
            assertThat(client.getStepCount()).isEqualTo(10_000_000);
            assertThat(finalUsage.storedBytes()).isLessThan(initialUsage.storedBytes() * 21 / 20);
            assertThat(finalUsage.heapBytes())
                    .as("heap growth must be below 0.5 bytes per step")
                    .isLessThan(initialUsage.heapBytes() + 4_000_000);
        }
    }

    private static ResourceUsage sendStepsAndMeasureUsage(
            LiveSession session, Database database, int startSequence, int endSequence) {
        long peakStoredBytes = 0;
        for (int first = startSequence; first < endSequence; first = computeCommitEndSequence(first)) {
            IntStream sequences = IntStream.range(first, computeCommitEndSequence(first));
            session.executeCommand(handler -> {
                sequences.forEach(sequence -> sendStepToAllStreams(handler, sequence));
                return handler;
            });
            peakStoredBytes = Math.max(peakStoredBytes, queryStoredBytes(database));
        }
        ManagementFactory.getMemoryMXBean().gc();
        return new ResourceUsage(
                peakStoredBytes,
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }

    private static long queryStoredBytes(Database database) {
        return database.getReadClient().sql("""
                select (select coalesce(sum(length(journal)), 0) from live_log)
                     + (select coalesce(sum(length(content)), 0) from chunks)""").query(Long.class).single();
    }

    /**
     * Of every 250 sequence numbers, the first 25 are committed individually, to exercise journal truncation. The rest
     * are committed in groups of 45, to reduce disk writes.
     */
    private static int computeCommitEndSequence(int firstSequence) {
        return firstSequence + (firstSequence % 250 < 25 ? 1 : 45);
    }

    private static void sendStepToAllStreams(StreamCommands handler, int sequence) {
        for (int stream = 0; stream < STREAM_COUNT; stream++) {
            handler.handleStep(new StepCommand(
                    "s" + stream, sequence, (stream + sequence) % 2, 0, null, false, RolloutBuffer.CONTINUING));
            if (sequence >= OUTCOME_DELAY_STEPS) {
                handler.handleOutcomes(List.of(
                        new OutcomeEvent("s" + stream, sequence - OUTCOME_DELAY_STEPS, (stream + sequence) % 3)));
            }
        }
    }
}

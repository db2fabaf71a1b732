package dev.goldfish.service.live;

import dev.goldfish.service.live.streams.CallRecord;
import dev.goldfish.service.live.streams.JournalEvent.BatchEvent;
import dev.goldfish.service.live.streams.JournalEvent.OutcomeEvent;
import dev.goldfish.service.live.streams.LiveConfig;
import dev.goldfish.service.live.streams.StepCommand;
import dev.goldfish.service.live.streams.StreamCommands;
import dev.goldfish.service.live.streams.StreamNames;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.sessions.PolicySnapshot;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Executes commands on live sessions and records their latency. A command is durable when its method returns. */
@Service
public class LiveSessionService {
    /** Powers of two from 0.25 ms to 4 s, and the threshold of the alert GoldfishLiveCallsSlow. */
    private static final Duration[] LATENCY_BUCKETS = Stream.concat(
                    IntStream.range(0, 15).mapToObj(exponent -> Duration.ofNanos(250_000L << exponent)),
                    Stream.of(Duration.ofMillis(100)))
            .sorted()
            .toArray(Duration[]::new);

    private final LiveSessionBackend backend;
    private final Timer stepTimer;
    private final Timer outcomeTimer;
    private final Timer batchTimer;

    LiveSessionService(LiveSessionBackend backend, MeterRegistry meterRegistry) {
        this.backend = backend;
        stepTimer = registerLatencyTimer("steps", meterRegistry);
        outcomeTimer = registerLatencyTimer("outcomes", meterRegistry);
        batchTimer = registerLatencyTimer("batches", meterRegistry);
    }

    public LiveConfig getConfig(String sessionId) {
        return backend.getSession(sessionId).getConfig();
    }

    public CallRecord takeStep(String sessionId, StepCommand command) {
        return executeTimedCommand(sessionId, stepTimer, handler -> handler.handleStep(command));
    }

    /** Returns the number of accepted outcomes. */
    public int reportOutcomes(String sessionId, List<OutcomeEvent> outcomes) {
        return executeTimedCommand(sessionId, outcomeTimer, handler -> handler.handleOutcomes(outcomes));
    }

    /** Returns the behavior policy after the batch is applied. */
    public PolicySnapshot applyBatch(String sessionId, BatchEvent batch) {
        return executeTimedCommand(sessionId, batchTimer, handler -> handler.handleBatch(batch));
    }

    public void closeStream(String sessionId, String streamName) {
        backend.getSession(sessionId); // Throws unless the session exists and is live.
        if (!StreamNames.isValid(streamName)) {
            throw ApiException.notFound("stream", streamName);
        }
        backend.callWithSession(
                sessionId, session -> session.executeCommand(handler -> handler.closeStream(streamName)));
    }

    /** Rejected and failed commands are not recorded in {@code timer}. */
    private <T> T executeTimedCommand(String sessionId, Timer timer, Function<StreamCommands, T> command) {
        Timer.Sample sample = Timer.start();
        T result = backend.callWithSession(sessionId, session -> session.executeCommand(command));
        sample.stop(timer);
        return result;
    }

    private static Timer registerLatencyTimer(String endpoint, MeterRegistry meterRegistry) {
        return Timer.builder("goldfish.live.calls")
                .description("Latency of a live call, from the parsed request to the durable commit")
                .tag("call", endpoint)
                .serviceLevelObjectives(LATENCY_BUCKETS)
                .register(meterRegistry);
    }
}

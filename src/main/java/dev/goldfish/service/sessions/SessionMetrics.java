package dev.goldfish.service.sessions;

import dev.goldfish.core.training.Algorithm;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Session metrics. Gauges come from the database and are equal on all nodes; counters and timers are per node. */
@Component
public class SessionMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(SessionMetrics.class);
    private static final int MAX_SESSIONS_WITH_GAUGES = 100;
    private static final Duration[] HISTOGRAM_BUCKETS = IntStream.range(0, 14)
            .mapToObj(exponent -> Duration.ofMillis(1L << (2 * exponent)))
            .toArray(Duration[]::new);

    private interface GaugeValueExtractor {
        @Nullable
        Double extractValue(SessionProgress progress);
    }

    private final MeterRegistry registry;
    private final SessionRepository repository;
    private final MultiGauge sessionCountGauge;
    private final Map<MultiGauge, GaugeValueExtractor> progressGauges = new HashMap<>();
    private final Timer queueWaitTimer;
    private final Timer runTimeTimer;
    private final Timer checkpointTimer;
    private final Counter failureCounter;

    SessionMetrics(MeterRegistry registry, SessionRepository repository) {
        this.registry = registry;
        this.repository = repository;
        sessionCountGauge = registerGauge("goldfish.sessions", "Stored sessions");
        progressGauges.put(
                registerGauge("goldfish.session.estimate", "The learner's estimate of its objective"),
                SessionProgress::estimate);
        progressGauges.put(
                registerGauge("goldfish.session.entropy", "The policy's mean entropy in bits"),
                SessionProgress::entropy);
        progressGauges.put(
                registerGauge("goldfish.session.steps.per.second", "Steps per second of worker time"),
                SessionProgress::stepsPerSecond);
        queueWaitTimer =
                registerHistogram("goldfish.queue.wait", "Time from enqueueing a session until a worker starts it");
        runTimeTimer = registerHistogram("goldfish.run.time", "Learning time of finished sessions");
        checkpointTimer = Timer.builder("goldfish.checkpoints")
                .description("Time to write a checkpoint")
                .register(registry);
        failureCounter = Counter.builder("goldfish.failures")
                .description("Failed sessions")
                .register(registry);
        Stream.of(Algorithm.values()).forEach(this::getStepCounter);
    }

    public Counter getStepCounter(Algorithm algorithm) {
        return Counter.builder("goldfish.steps")
                .description("Training steps")
                .tag("algorithm", algorithm.toString())
                .register(registry);
    }

    public Timer getQueueWaitTimer() {
        return queueWaitTimer;
    }

    public Timer getRunTimeTimer() {
        return runTimeTimer;
    }

    public Timer getCheckpointTimer() {
        return checkpointTimer;
    }

    public Counter getFailureCounter() {
        return failureCounter;
    }

    @Scheduled(fixedDelay = 2, timeUnit = TimeUnit.SECONDS)
    synchronized void refreshGauges() {
        try {
            sessionCountGauge.register(
                    Stream.of(SessionStatus.values())
                            .map(status -> createRow("status", status, repository.countByStatus(status)))
                            .toList(),
                    true);
            List<Session> sessionsInProgress = repository.findInProgress(MAX_SESSIONS_WITH_GAUGES);
            progressGauges.forEach(
                    (gauge, extractor) -> gauge.register(createProgressRows(sessionsInProgress, extractor), true));
        } catch (DataAccessException exception) {
            LOG.debug("Gauge refresh failed; the gauges retain their previous values.", exception);
        }
    }

    private static List<MultiGauge.Row<?>> createProgressRows(List<Session> sessions, GaugeValueExtractor extractor) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        for (Session session : sessions) {
            Double value = extractor.extractValue(session.getProgress());
            if (value != null) {
                rows.add(createRow("session", session.getId(), value));
            }
        }
        return rows;
    }

    private static MultiGauge.Row<Number> createRow(String labelName, Object labelValue, Number value) {
        return MultiGauge.Row.of(Tags.of(labelName, labelValue.toString()), value);
    }

    private MultiGauge registerGauge(String name, String description) {
        return MultiGauge.builder(name).description(description).register(registry);
    }

    private Timer registerHistogram(String name, String description) {
        return Timer.builder(name)
                .description(description)
                .serviceLevelObjectives(HISTOGRAM_BUCKETS)
                .register(registry);
    }
}

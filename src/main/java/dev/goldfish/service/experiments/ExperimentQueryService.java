package dev.goldfish.service.experiments;

import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.PageRequest;
import dev.goldfish.service.platform.PageResponse;
import dev.goldfish.service.sessions.LongPollService;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionRepository;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Reads experiments, either immediately or by long polling until their sessions are inactive. */
@Service
class ExperimentQueryService {
    private final ExperimentRepository experimentRepository;
    private final SessionRepository sessionRepository;
    private final LongPollService longPollService;
    private final HeapBudget heapBudget;

    ExperimentQueryService(
            ExperimentRepository experimentRepository,
            SessionRepository sessionRepository,
            LongPollService longPollService,
            HeapBudget heapBudget) {
        this.experimentRepository = experimentRepository;
        this.sessionRepository = sessionRepository;
        this.longPollService = longPollService;
        this.heapBudget = heapBudget;
    }

    PageResponse<ExperimentResponse> listExperiments(PageRequest pageRequest) {
        return experimentRepository
                .findPage(pageRequest)
                .map(experiment -> ExperimentResponse.ofSummary(
                        experiment, sessionRepository.countStatusesByExperimentId(experiment.id())));
    }

    /** Returns the experiment once none of its sessions is queued or running, or after {@code timeout}. */
    ExperimentResponse awaitInactive(String id, Duration timeout) {
        awaitSessionsInactive(id, Instant.now().plus(timeout));
        // The design has an entry for each run, so its length also bounds the size of the session rows.
        heapBudget.reserveForResponse(
                "The experiment", Experiment.HEAP_BYTES_PER_JSON_CHARACTER * experimentRepository.getDesignLength(id));
        // Reading the sessions first makes a concurrent deletion a 404, never an experiment without sessions.
        List<Session> sessions = sessionRepository.findByExperimentId(id);
        return ExperimentResponse.ofDetails(
                experimentRepository.getById(id), experimentRepository.getDesign(id), sessions);
    }

    /** Sessions run approximately in creation order, so waiting for the last active one minimizes the number of wake-ups. */
    private void awaitSessionsInactive(String id, Instant deadline) {
        Optional<String> sessionId;
        do {
            sessionId = sessionRepository.findLastActiveByExperimentId(id).map(Session::getId);
        } while (sessionId.isPresent()
                && longPollService.awaitInactive(sessionId.get(), Duration.between(Instant.now(), deadline)));
    }
}

package dev.goldfish.service.experiments;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.service.experiments.Experiment.ExperimentCell;
import dev.goldfish.service.experiments.Experiment.ExperimentDesign;
import dev.goldfish.service.experiments.Experiment.ExperimentRun;
import dev.goldfish.service.experiments.GridExpander.ExpandedCell;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.LimitProperties;
import dev.goldfish.service.platform.errors.RequestValidator;
import dev.goldfish.service.platform.storage.Database;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository;
import dev.goldfish.service.problems.ProblemResolver;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionRepository;
import dev.goldfish.service.sessions.SessionRequest;
import dev.goldfish.service.sessions.SessionService;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.json.JsonMapper;

/** Creates, stops and deletes an experiment together with its sessions. Each operation is one transaction. */
@Service
class ExperimentService {
    private final ExperimentRepository experimentRepository;
    private final SessionRepository sessionRepository;
    private final IdempotencyKeyRepository idempotencyKeyRepository;
    private final SessionService sessionService;
    private final ProblemResolver problemResolver;
    private final Database database;
    private final LimitProperties limits;
    private final HeapBudget heapBudget;
    private final JsonMapper jsonMapper;
    private final RequestValidator validator;

    ExperimentService(
            ExperimentRepository experimentRepository,
            SessionRepository sessionRepository,
            IdempotencyKeyRepository idempotencyKeyRepository,
            SessionService sessionService,
            ProblemResolver problemResolver,
            Database database,
            LimitProperties limits,
            HeapBudget heapBudget,
            JsonMapper jsonMapper,
            RequestValidator validator) {
        this.experimentRepository = experimentRepository;
        this.sessionRepository = sessionRepository;
        this.idempotencyKeyRepository = idempotencyKeyRepository;
        this.sessionService = sessionService;
        this.problemResolver = problemResolver;
        this.database = database;
        this.limits = limits;
        this.heapBudget = heapBudget;
        this.jsonMapper = jsonMapper;
        this.validator = validator;
    }

    /** Returns the id of the new experiment, or of the one that was already created with {@code idempotencyKey}. */
    String createExperiment(ExperimentRequest request, @Nullable String idempotencyKey) {
        IdempotencyKeyRepository.IdempotencyKey key = idempotencyKeyRepository.createKey(
                "experiment", idempotencyKey, () -> jsonMapper.writeValueAsBytes(request));
        return key.findResourceId()
                .orElseGet(() ->
                        heapBudget.runWithReservation("The experiment", _ -> expandAndInsertExperiment(request, key)));
    }

    private String expandAndInsertExperiment(ExperimentRequest request, IdempotencyKeyRepository.IdempotencyKey key) {
        checkSessionCount(request);
        List<ExpandedCell> cells =
                new GridExpander(sessionService, jsonMapper, validator, heapBudget, request).expandGrid();
        List<ObjectiveSense> objectiveSenses = cells.stream()
                .map(cell ->
                        problemResolver.resolveProblem(cell.sessionRequest()).getObjectiveSense())
                .toList();
        List<Long> seeds =
                request.resolveSeedSpec().resolveSeeds(request.session().seed());
        List<SessionRequest> sessionRequests = cells.stream()
                .flatMap(cell -> seeds.stream().map(seed -> applySeed(cell.sessionRequest(), seed)))
                .toList();
        return sessionService.createExperiment(
                sessionRequests,
                key,
                (id, sessionIds) -> experimentRepository.insertExperiment(
                        new Experiment(
                                id,
                                request.name(),
                                Instant.now(),
                                cells.getFirst().getObjective()),
                        new ExperimentDesign(
                                toStoredRequest(request),
                                toStoredCells(cells, objectiveSenses, seeds, sessionIds.iterator()))));
    }

    void stopExperiment(String id) {
        database.runInTransaction(_ -> {
            experimentRepository.getById(id); // Throws if the experiment does not exist.
            List<Session> unfinishedSessions = sessionRepository.findByExperimentId(id).stream()
                    .filter(session -> !session.getStatus().hasEnded())
                    .toList();
            if (unfinishedSessions.isEmpty()) {
                throw ApiException.conflict("Experiment %s has ended, so it cannot be stopped.".formatted(id));
            }
            applyToSessions(unfinishedSessions, sessionService::stopSession);
        });
    }

    void deleteExperiment(String id) {
        database.runInTransaction(_ -> {
            experimentRepository.deleteById(id);
            applyToSessions(sessionRepository.findByExperimentId(id), sessionService::deleteSession);
        });
    }

    private void checkSessionCount(ExperimentRequest request) {
        double sessionCount = request.resolveGrid().countCells()
                * (double) request.resolveSeedSpec().count();
        if (sessionCount > limits.experimentSessions()) {
            throw InvalidInputException.ofExceededLimit(
                    "The experiment has",
                    sessionCount,
                    "sessions",
                    limits.experimentSessions(),
                    "goldfish.limits.experiment-sessions");
        }
    }

    private static SessionRequest applySeed(SessionRequest request, long seed) {
        return request.withSettings(request.toSettings().withSeed(seed));
    }

    private static ExperimentRequest toStoredRequest(ExperimentRequest request) {
        return new ExperimentRequest(
                request.name(),
                request.session().withModelAndInitialPolicy(null, null),
                request.resolveSeedSpec(),
                request.resolveGrid());
    }

    /** {@code sessionIds} is ordered by cell and then by seed. */
    private static List<ExperimentCell> toStoredCells(
            List<ExpandedCell> cells,
            List<ObjectiveSense> objectiveSenses,
            List<Long> seeds,
            Iterator<String> sessionIds) {
        List<ExperimentCell> storedCells = new ArrayList<>();
        for (int i = 0; i < cells.size(); i++) {
            ExpandedCell cell = cells.get(i);
            List<ExperimentRun> runs = new ArrayList<>();
            seeds.forEach(seed -> runs.add(new ExperimentRun(seed, sessionIds.next())));
            storedCells.add(new ExperimentCell(
                    cell.settings(), List.copyOf(cell.unusedSettings().keySet()), objectiveSenses.get(i), runs));
        }
        return storedCells;
    }

    private static void applyToSessions(List<Session> sessions, Consumer<String> operation) {
        for (Session session : sessions) {
            try {
                operation.accept(session.getId());
            } catch (ApiException _) {
                // Another node ended or deleted the session concurrently, so it is already in the requested state.
            }
        }
    }
}

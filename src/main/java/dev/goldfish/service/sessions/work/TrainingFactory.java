package dev.goldfish.service.sessions.work;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.training.Training;
import dev.goldfish.service.evaluations.PolicySource;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.LimitProperties;
import dev.goldfish.service.problems.ProblemResolver;
import dev.goldfish.service.sessions.ArtifactType;
import dev.goldfish.service.sessions.PolicySnapshot;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionRepository;
import dev.goldfish.service.sessions.SessionRequest;
import dev.goldfish.service.sessions.SessionRequestRepository;
import dev.goldfish.service.sessions.work.TrainingHeapAllocator.TrainingHeap;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Creates a {@link Training} from a session's request, and restores it from the session's checkpoint. */
@Component
class TrainingFactory {
    private static final Logger LOG = LoggerFactory.getLogger(TrainingFactory.class);

    private final ProblemResolver problemResolver;
    private final SessionRequestRepository requestRepository;
    private final SessionRepository repository;
    private final HeapBudget heapBudget;
    private final LimitProperties limits;
    private final CpuPool cpuPool;

    TrainingFactory(
            ProblemResolver problemResolver,
            SessionRequestRepository requestRepository,
            SessionRepository repository,
            HeapBudget heapBudget,
            LimitProperties limits,
            CpuPool cpuPool) {
        this.problemResolver = problemResolver;
        this.requestRepository = requestRepository;
        this.repository = repository;
        this.heapBudget = heapBudget;
        this.limits = limits;
        this.cpuPool = cpuPool;
    }

    /** Validates the request against the step and heap limits, and returns it with defaults applied. */
    SessionRequest resolveRequest(SessionRequest request) {
        Long steps = request.steps();
        if (steps != null && steps > limits.steps()) {
            throw InvalidInputException.ofExceededLimit(
                    "The session requests", steps.doubleValue(), "steps", limits.steps(), "goldfish.limits.steps");
        }
        TrainingSpec spec = createSpec(request);
        SessionRequest resolvedRequest = request.withSettings(inspectInitialTraining(spec, Training::getSettings));
        heapBudget.checkCapacity(
                "The session", spec.withRequest(resolvedRequest).estimateHeapBytes());
        return resolvedRequest;
    }

    /** Returns the last saved policy, or the initial policy as version 0 if none has been saved. */
    PolicySnapshot loadPolicySnapshot(Session session) {
        if (session.getPolicyVersion() == 0) {
            TrainingSpec spec = createSpec(session);
            return inspectInitialTraining(spec, training -> spec.createPolicySnapshot(training, 0));
        }
        TrainingSpec spec = createSpec(requestRepository.loadRequestWithoutInitialPolicy(session));
        heapBudget.reserveBytes(spec.estimateSnapshotLoadingHeapBytes());
        return findSavedSnapshot(session, spec.problem()).orElseThrow();
    }

    /** The spec's request has no inline model or policy document, which are larger than their parsed forms. */
    TrainingSpec createSpec(Session session) {
        TrainingSpec spec =
                heapBudget.runWithReservation("The session", _ -> createSpec(requestRepository.loadRequest(session)));
        return spec.withRequest(spec.request().withModelAndInitialPolicy(null, null));
    }

    TrainingSpec createSpec(SessionRequest request) {
        Problem problem = problemResolver.resolveProblem(request);
        Limits coreLimits = limits.toCoreLimits();
        PolicySource initialPolicy = request.initialPolicy();
        try {
            Policy policy = initialPolicy == null
                    ? null
                    : initialPolicy.requirePolicyDocument().toPolicy(problem, coreLimits.withHeap(heapBudget));
            return new TrainingSpec(request, problem, policy, coreLimits);
        } catch (InvalidInputException exception) {
            throw exception.withLocation("In initialPolicy");
        }
    }

    Training createTraining(TrainingSpec spec, HeapAccount heapAccount) {
        return new Training(
                spec.problem(),
                spec.request().toSettings(),
                spec.initialPolicy(),
                spec.limits().withHeap(heapAccount),
                cpuPool);
    }

    /** Restores the session's checkpoint, if any. If it is unreadable, resumes from the saved policy and step count. */
    Training restoreTraining(TrainingSpec spec, Session session, HeapAccount heapAccount) {
        Optional<byte[]> checkpoint = repository.readArtifact(session, ArtifactType.CHECKPOINT);
        Training training = createTraining(spec, heapAccount);
        try {
            checkpoint.ifPresent(training::restoreCheckpoint);
            return training;
        } catch (RuntimeException exception) {
            LOG.warn(
                    "Session {} resumes from its saved policy, because its checkpoint cannot be loaded: {}",
                    session.getId(),
                    exception.toString());
            Training fallbackTraining = createTraining(spec, heapAccount);
            fallbackTraining.resumeFromPolicy(
                    findSavedSnapshot(session, spec.problem()).orElseThrow().policy(),
                    session.getProgress().steps());
            return fallbackTraining;
        }
    }

    /** Applies {@code inspector} to a temporary training at step 0. */
    private <T> T inspectInitialTraining(TrainingSpec spec, Function<Training, T> inspector) {
        return heapBudget.runWithReservation("The session", reservation -> {
            reservation.reserveBytes(spec.estimateInitialHeapBytes());
            return inspector.apply(createTraining(spec, new TrainingHeap(reservation)));
        });
    }

    private Optional<PolicySnapshot> findSavedSnapshot(Session session, Problem problem) {
        return repository
                .readArtifact(session, ArtifactType.POLICY)
                .map(bytes -> PolicySnapshot.fromBytes(bytes, problem.getSpaces(), problem.getObjectiveSense()));
    }
}

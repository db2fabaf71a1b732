package dev.goldfish.service.problems;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.problems.BuiltInProblemType;
import dev.goldfish.service.models.ModelCache;
import dev.goldfish.service.platform.HeapBudget;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.function.FailableBiFunction;
import org.springframework.stereotype.Component;

/** Resolves a {@link ProblemSource} to a built-in problem, a stored model or an inline model. */
@Component
public class ProblemResolver {
    private static final String RESERVATION_SUBJECT = "The model";

    private final ModelCache modelCache;
    private final HeapBudget heapBudget;
    private final Limits limits;

    ProblemResolver(ModelCache modelCache, HeapBudget heapBudget, Limits limits) {
        this.modelCache = modelCache;
        this.heapBudget = heapBudget;
        this.limits = limits;
    }

    /** Estimates the size of {@code problem} including its sampling tables. */
    public static double estimateSamplingHeapBytes(Problem problem) {
        return ModelCache.SAMPLING_SIZE_FACTOR * computeSizeInBytes(problem);
    }

    public static double computeSizeInBytes(Problem problem) {
        return problem.getSubmodels().stream()
                .distinct()
                .mapToDouble(Model::getSizeInBytes)
                .sum();
    }

    /** Reserves heap only while the model is parsed or built; see {@link HeapBudget#runWithReservation}. */
    public Problem resolveProblem(ProblemSource source) {
        return heapBudget.runWithReservation(RESERVATION_SUBJECT, reservation -> loadProblem(source, reservation));
    }

    /**
     * Runs {@code task} under a heap reservation that includes the problem. The task is aborted and run again if the
     * reservation cannot grow; see {@link HeapBudget#runWithReservation}.
     */
    public <T> T runWithProblem(ProblemSource source, FailableBiFunction<Problem, HeapAccount, T, IOException> task) {
        return heapBudget.runWithReservation(RESERVATION_SUBJECT, reservation -> {
            Problem problem = loadProblem(source, reservation);
            reservation.setUsedBytes(computeSizeInBytes(problem));
            return Failable.apply(task, problem, reservation);
        });
    }

    private Problem loadProblem(ProblemSource source, HeapAccount heapAccount) {
        String problemName = source.problem();
        String modelId = source.modelId();
        InlineModel inlineModel = source.model();
        if (Stream.of(problemName, modelId, inlineModel)
                        .filter(Objects::nonNull)
                        .count()
                > 1) {
            throw InvalidInputException.ofSetting("Specify only one of problem, modelId and model.");
        }
        if (problemName != null) {
            Problem problem = BuiltInProblemType.fromName(problemName)
                    .createProblem(Objects.requireNonNullElse(source.problemParameters(), Map.of()), limits);
            heapAccount.reserveBytes(problem.estimateUnbuiltSubmodelBytes());
            var _ = problem.getSubmodels(); // Builds them while the reservation is held.
            return problem;
        }
        if (source.problemParameters() != null) {
            throw InvalidInputException.ofSetting(
                    "problemParameters applies only to a built-in problem; specify problem, or omit problemParameters.");
        }
        if (modelId != null) {
            return modelCache.getStoredModel(modelId, heapAccount);
        }
        if (inlineModel != null) {
            return loadInlineModel(inlineModel, heapAccount);
        }
        throw InvalidInputException.ofSetting(
                "Specify one of problem (a name from GET /problems), modelId (from POST /models) and model (inline JSON).");
    }

    private Model loadInlineModel(InlineModel inlineModel, HeapAccount heapAccount) {
        try {
            return modelCache.getInlineModel(inlineModel.json(), inlineModel.version(), heapAccount);
        } catch (InvalidInputException e) {
            throw e.withLocation("In model");
        }
    }
}

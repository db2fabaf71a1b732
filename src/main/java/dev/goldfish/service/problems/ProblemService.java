package dev.goldfish.service.problems;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.problems.BuiltInProblemType;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.PageResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Service;

/** The catalog of built-in problems, with their default parameters. */
@Service
class ProblemService {
    private final Limits limits;

    ProblemService(Limits limits) {
        this.limits = limits;
    }

    PageResponse<ProblemResponse> listProblems() {
        List<ProblemResponse> problems = Arrays.stream(BuiltInProblemType.values())
                .map(ProblemResponse::of)
                .toList();
        return new PageResponse<>(problems, problems.size(), null);
    }

    ProblemResponse getProblem(String name) {
        return ProblemResponse.of(getProblemType(name));
    }

    /** Throws {@link InvalidInputException} unless the problem consists of exactly one tabular model. */
    Model createTabularModel(String name) {
        List<Model> submodels =
                getProblemType(name).createProblem(Map.of(), limits).getSubmodels();
        if (submodels.size() != 1) {
            throw InvalidInputException.ofContent(name + " is not a single tabular model, so it cannot be exported.");
        }
        return submodels.getFirst();
    }

    /** The name comes from the request path, so an unknown one has status 404. */
    private static BuiltInProblemType getProblemType(String name) {
        return Arrays.stream(BuiltInProblemType.values())
                .filter(type -> type.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> ApiException.notFound("built-in problem", name));
    }
}

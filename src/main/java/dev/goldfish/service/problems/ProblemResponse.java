package dev.goldfish.service.problems;

import dev.goldfish.core.model.Problem;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.problems.BuiltInProblemType;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;

@Schema(name = "BuiltInProblem")
record ProblemResponse(
        String name,
        String description,

        @Schema(description = "The supported problemParameters, with their defaults.")
        Map<String, Object> parameters,

        List<String> observations,
        List<String> actions,
        double discount,
        ObjectiveSense values,

        @Schema(description = "The source publication and its reported results.")
        Map<String, Object> published) {
    static ProblemResponse of(BuiltInProblemType type) {
        Problem problem = type.createProblem(Map.of(), Limits.DEFAULT);
        return new ProblemResponse(
                type.toString(),
                type.getDescription(),
                type.getDefaultParameters(),
                problem.getSpaces().getObservations(),
                problem.getSpaces().getActions(),
                problem.getDiscount(),
                problem.getObjectiveSense(),
                type.getPublishedResults());
    }
}

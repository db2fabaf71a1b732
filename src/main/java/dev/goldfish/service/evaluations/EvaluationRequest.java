package dev.goldfish.service.evaluations;

import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.service.problems.InlineModel;
import dev.goldfish.service.problems.ProblemSource;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

record EvaluationRequest(
        @Nullable String problem,
        @Nullable Map<String, Object> problemParameters,
        @Nullable String modelId,
        @Nullable InlineModel model,
        @Nullable PolicySource policy,
        @Nullable Objective objective,

        @Schema(description = "Overrides the model's discount factor.")
        @Range(min = OptimalityCriterion.MIN_DISCOUNT, max = OptimalityCriterion.MAX_DISCOUNT)
        @Nullable
        Double discount,

        @Schema(description = "The random seed for Monte Carlo estimation. Defaults to 0.") @Nullable
        Long seed)
        implements ProblemSource {}

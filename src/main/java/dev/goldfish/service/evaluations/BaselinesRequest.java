package dev.goldfish.service.evaluations;

import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.service.problems.InlineModel;
import dev.goldfish.service.problems.ProblemSource;
import java.util.Map;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

record BaselinesRequest(
        @Nullable String problem,
        @Nullable Map<String, Object> problemParameters,
        @Nullable String modelId,
        @Nullable InlineModel model,
        @Nullable Objective objective,

        @Range(min = OptimalityCriterion.MIN_DISCOUNT, max = OptimalityCriterion.MAX_DISCOUNT) @Nullable
        Double discount)
        implements ProblemSource {}

package dev.goldfish.core.evaluation;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.goldfish.core.pomdp.Objective;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The value of a policy, as a reward or a cost according to the problem's objective sense.
 *
 * @param averageReward null only for a live session whose steps cannot support an estimate
 * @param discountedReturn present if the discount is below 1
 * @param totalReturn present if the discount is 1 and there is a terminal state, unless nonzero rewards can continue
 *     indefinitely
 * @param method exact only if every value is exact
 * @param standardError of the return if that is estimated, otherwise of the average reward
 * @param interval for a live session: the low and high end of the 95% confidence interval of the objective's value
 * @param truncatedEpisodes for an episodic live session: the number of truncated episodes in the estimate
 * @param note why a value is null or estimated
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record PolicyValue(
        @Nullable Double averageReward,
        @Nullable Double discountedReturn,
        @Nullable Double totalReturn,
        EvaluationMethod method,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double standardError,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Double> interval,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer truncatedEpisodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String note) {
    /** Creates a value that was computed on a problem. */
    public PolicyValue(
            double averageReward,
            @Nullable Double discountedReturn,
            @Nullable Double totalReturn,
            EvaluationMethod method,
            @Nullable Double standardError,
            @Nullable String note) {
        this(averageReward, discountedReturn, totalReturn, method, standardError, null, null, note);
    }

    /** How the values were computed. */
    public enum EvaluationMethod {
        /** Linear solves on the model, with an error bound within the tolerance. */
        EXACT,
        /** Simulation, or a linear solve whose error bound exceeds the tolerance. */
        ESTIMATED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public @Nullable Double selectValue(Objective objective) {
        return switch (objective) {
            case AVERAGE -> averageReward;
            case DISCOUNTED -> discountedReturn;
            case TOTAL -> totalReturn;
        };
    }
}

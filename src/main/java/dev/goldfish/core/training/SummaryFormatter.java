package dev.goldfish.core.training;

import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.solving.Baselines;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Formats the summary of a result: the policy's value, a comparison with the best deterministic policy, and a
 * recommendation.
 */
final class SummaryFormatter {
    /**
     * The tolerance of comparisons, as a fraction of the difference between the best value and the uniform policy's.
     */
    private static final double RELATIVE_TOLERANCE = 0.01;

    /** The relative gap to the fully observed optimum above which more memory is recommended. */
    private static final double MEMORY_GAP_THRESHOLD = 0.05;

    private static final int RECOMMENDED_NODE_COUNT = 4;
    private static final int MIN_SIGNIFICANT_DIGITS = 3;
    private static final int MAX_SIGNIFICANT_DIGITS = 10;

    private final TrainingContext context;
    private final Algorithm algorithm;
    private final PolicyValue value;
    private final Objective objective;
    private final ObjectiveSense sense;
    private final boolean isExact;
    private final boolean isDeterministicOptimumProven;

    // Signed as rewards. An unknown value is NaN, so every comparison with it is false.
    private final double policyValue;
    private final double uniformValue;
    private final double deterministicValue;
    private final double memorylessValue;
    private final double fullyObservedValue;

    private final double tolerance;
    private final boolean hasDistinctValues;

    SummaryFormatter(TrainingContext context, Algorithm algorithm, PolicyValue value, Baselines baselines) {
        this(context, algorithm, value, context.criterion().objective(), baselines);
    }

    private SummaryFormatter(
            TrainingContext context, Algorithm algorithm, PolicyValue value, Objective objective, Baselines baselines) {
        this.context = context;
        this.value = value;
        this.objective = objective;
        this.algorithm = algorithm;
        sense = context.problem().getObjectiveSense();
        isExact = value.method() == PolicyValue.EvaluationMethod.EXACT;
        isDeterministicOptimumProven =
                Boolean.TRUE.equals(baselines.bestDeterministic().proven());
        policyValue = toReward(value.selectValue(objective));
        uniformValue = toReward(baselines.uniform().value());
        deterministicValue = toReward(baselines.bestDeterministic().value());
        memorylessValue = toReward(baselines.bestMemoryless().value());
        fullyObservedValue = toReward(baselines.fullyObserved().value());
        var statistics = DoubleStream.of(policyValue, uniformValue, deterministicValue, memorylessValue)
                .filter(Double::isFinite)
                .summaryStatistics();
        double maxMagnitude = DoubleStream.of(policyValue, uniformValue, fullyObservedValue)
                .filter(Double::isFinite)
                .map(Math::abs)
                .max()
                .orElse(0);
        // The range starts at the uniform policy's value, so that a worse policy does not increase the tolerance.
        double maxValue = statistics.getMax();
        double range = maxValue - (uniformValue < maxValue ? uniformValue : statistics.getMin());
        hasDistinctValues = range > 0;
        double scale = Math.min(range, Math.max(Math.abs(maxValue), range / 100));
        tolerance = Math.max(RELATIVE_TOLERANCE * scale, 1e-9 * maxMagnitude)
                + 2 * Objects.requireNonNullElse(value.standardError(), 0.0);
    }

    private double toReward(@Nullable Double value) {
        return sense.applySign(Objects.requireNonNullElse(value, Double.NaN));
    }

    /** Reports the value under the optimized objective, and assesses the policy under {@code modelObjective}. */
    String formatSummaryWithModelObjective(Objective modelObjective, Baselines modelBaselines) {
        return "%s %s supports only objective %s, so it did not optimize this model's objective, %s. %s"
                .formatted(
                        formatPolicyValue(),
                        algorithm,
                        objective,
                        modelObjective,
                        new SummaryFormatter(context, algorithm, value, modelObjective, modelBaselines)
                                .formatSummary());
    }

    private boolean isObjectiveOptimized() {
        return objective == context.criterion().objective();
    }

    String formatSummary() {
        if (Double.isNaN(policyValue)) {
            return "The total is undefined, because an episode may never terminate under this policy."
                    + (isObjectiveOptimized()
                            ? " Try a discount below 1, or objective average."
                            : " Try algorithm jsj or exact.");
        }
        return Double.isNaN(deterministicValue)
                ? String.join(" ", formatPolicyValue(), formatRecommendation())
                : String.join(" ", formatPolicyValue(), formatDeterministicComparison(), formatRecommendation());
    }

    private String formatPolicyValue() {
        boolean isCost = sense == ObjectiveSense.COST;
        String metric = switch (objective) {
            case AVERAGE -> isCost ? "Average cost per step" : "Average reward per step";
            case DISCOUNTED -> isCost ? "Discounted cost" : "Discounted return";
            case TOTAL -> isCost ? "Total cost per episode" : "Total return per episode";
        };
        String baseline =
                Double.isNaN(uniformValue) ? "" : " (uniform random policy: %s)".formatted(formatValue(uniformValue));
        return "%s is %s%s%s.".formatted(metric, isExact ? "" : "approximately ", formatValue(policyValue), baseline);
    }

    private String formatDeterministicComparison() {
        String comparison;
        if (policyValue > deterministicValue + tolerance) {
            boolean hasMemory = context.memory().getMemoryStateCount() > 1;
            comparison = hasMemory ? "The policy outperforms" : "Randomization improves on";
        } else if (policyValue < deterministicValue - tolerance) {
            comparison = "The policy underperforms";
        } else if (memorylessValue > deterministicValue + tolerance) {
            comparison = "Randomization has not yet improved on";
        } else {
            comparison = "Randomization does not improve on";
        }
        return "%s the best deterministic memoryless policy%s (%s)."
                .formatted(comparison, isDeterministicOptimumProven ? "" : " found", formatValue(deterministicValue));
    }

    private String formatRecommendation() {
        if (memorylessValue > policyValue + tolerance) {
            String suggestion = !isObjectiveOptimized()
                    ? "algorithm jsj or exact"
                    : algorithm.usesSampling() ? "more steps, or algorithm exact" : "more restarts or more seconds";
            return "A memoryless policy achieves %s: try %s.".formatted(formatValue(memorylessValue), suggestion);
        }
        if (fullyObservedValue <= policyValue + tolerance) {
            return "The policy is near-optimal, even compared with full observability.";
        }
        double scale = Double.isNaN(uniformValue)
                ? Math.abs(fullyObservedValue)
                : Math.min(fullyObservedValue - uniformValue, Math.abs(fullyObservedValue));
        if (fullyObservedValue - policyValue > MEMORY_GAP_THRESHOLD * scale) {
            return "The fully observed optimum is %s, so memory may help: try %s."
                    .formatted(formatValue(fullyObservedValue), formatLargerMemorySetting());
        }
        if (!Double.isNaN(fullyObservedValue)) {
            return "The fully observed optimum is only slightly better (%s)."
                    .formatted(formatValue(fullyObservedValue));
        }
        return Double.isNaN(memorylessValue)
                ? "No exact optimum is available for comparison: try more steps or another seed."
                : "No better memoryless policy was found: try %s.".formatted(formatLargerMemorySetting());
    }

    private String formatLargerMemorySetting() {
        String size = switch (context.memory()) {
            case ObservationWindow window -> "\"window\": " + (window.getLength() + 1);
            case FiniteStateController controller -> "\"nodes\": " + 2 * controller.nodeCount();
            case Memoryless _ -> "\"nodes\": " + RECOMMENDED_NODE_COUNT;
        };
        return "\"memory\": {%s}".formatted(size);
    }

    /** Rounds to 3 significant digits, or to the leading digit of the tolerance if that is more precise. */
    private String formatValue(double reward) {
        double magnitude = Math.abs(reward);
        if (magnitude <= tolerance / 100) {
            return "0";
        }
        int digitCount =
                hasDistinctValues && tolerance > 0 ? getDecimalExponent(reward) - getDecimalExponent(tolerance) + 1 : 0;
        BigDecimal rounded = BigDecimal.valueOf(sense.applySign(reward))
                .round(new MathContext(Math.clamp(digitCount, MIN_SIGNIFICANT_DIGITS, MAX_SIGNIFICANT_DIGITS)));
        return magnitude < 1e-6 || magnitude > 1e12
                ? rounded.toString()
                : rounded.stripTrailingZeros().toPlainString();
    }

    private static int getDecimalExponent(double value) {
        return (int) Math.floor(Math.log10(Math.abs(value)));
    }
}

package dev.goldfish.service.evaluations;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.solving.Baseline;
import dev.goldfish.core.solving.Baselines;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reference values for a result. A baseline that could not be computed is null and has an entry in {@code reasons}. */
@Schema(name = "Baselines")
public record BaselinesResponse(
        @JsonInclude(Include.ALWAYS) @Nullable BaselineSummary uniform,
        @JsonInclude(Include.ALWAYS) @Nullable BaselineSummary bestDeterministic,
        @JsonInclude(Include.ALWAYS) @Nullable BaselineSummary bestMemoryless,
        @JsonInclude(Include.ALWAYS) @Nullable BaselineSummary fullyObserved,
        @Nullable Map<String, String> reasons) {

    private static final int MAX_INLINE_POLICY_ENTRIES = 2000;

    /**
     * A baseline value in the units of the objective. A baseline found by search also has its {@code policy}, and
     * {@code proven} is true if the search was exhaustive.
     */
    @Schema(name = "Baseline")
    public record BaselineSummary(
            double value,
            @Nullable PolicyDocument policy,
            @Nullable Boolean proven) {}

    public static BaselinesResponse of(Baselines baselines) {
        Map<String, String> reasons = new LinkedHashMap<>();
        return new BaselinesResponse(
                summarizeBaseline("uniform", baselines.uniform(), reasons),
                summarizeBaseline("bestDeterministic", baselines.bestDeterministic(), reasons),
                summarizeBaseline("bestMemoryless", baselines.bestMemoryless(), reasons),
                summarizeBaseline("fullyObserved", baselines.fullyObserved(), reasons),
                reasons.isEmpty() ? null : reasons);
    }

    private static @Nullable BaselineSummary summarizeBaseline(
            String name, Baseline baseline, Map<String, String> reasons) {
        if (baseline.value() == null) {
            reasons.put(name, String.valueOf(baseline.reason()));
            return null;
        }
        Policy policy = baseline.policy();
        return new BaselineSummary(
                baseline.value(),
                policy != null && isInlineable(policy) ? PolicyDocument.of(policy, null, null) : null,
                baseline.proven());
    }

    /** Returns whether {@code policy} is small enough to embed in a result. */
    public static boolean isInlineable(Policy policy) {
        return policy.getMemory().getEntryCount() <= MAX_INLINE_POLICY_ENTRIES;
    }
}

package dev.goldfish.core.training;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.goldfish.core.learning.Jsj1995;
import dev.goldfish.core.learning.Jsj1995Batch;
import dev.goldfish.core.learning.WilliamsSingh;
import dev.goldfish.core.learning.WilliamsSinghBatch;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The training algorithms. {@link #toString} returns the name used in requests. */
@SuppressWarnings("ImmutableEnumChecker") // Search factories are immutable.
public enum Algorithm {
    JSJ(new JsjSearchFactory()),
    EXACT(new ExactSearchFactory()),
    WILLIAMS_SINGH(new ReferenceSearchFactory(WilliamsSingh::new, 1_000_000, true)),
    WILLIAMS_SINGH_BATCH(new ReferenceSearchFactory(WilliamsSinghBatch::new, 5_000_000, false)),
    JSJ_1995(new ReferenceSearchFactory(Jsj1995::new, 5_000_000, false)),
    JSJ_1995_BATCH(new ReferenceSearchFactory(Jsj1995Batch::new, 5_000_000, false));

    private final SearchFactory searchFactory;

    Algorithm(SearchFactory searchFactory) {
        this.searchFactory = searchFactory;
    }

    SearchFactory resolveSearchFactory() {
        return searchFactory;
    }

    /** Whether the algorithm supports only the average objective, as the published algorithms do. */
    public boolean requiresAverageObjective() {
        return searchFactory.requiresAverageObjective();
    }

    /** Returns the problem's own criterion if this algorithm cannot optimize it, and otherwise null. */
    @Nullable
    OptimalityCriterion findUnsupportedCriterion(TrainingContext context) {
        if (!requiresAverageObjective()) {
            return null;
        }
        OptimalityCriterion criterion =
                context.problem().resolveCriterion(null, context.criterion().discount());
        return criterion.objective() == Objective.AVERAGE ? null : criterion;
    }

    /** Whether the algorithm learns from sampled steps, and therefore accepts a step budget. */
    public boolean usesSampling() {
        return searchFactory instanceof LearnerSearchFactory;
    }

    /** Estimates the heap usage of one restart excluding its policy tables. It dominates for a small policy. */
    public double estimateBytesPerRestart(Settings settings) {
        return searchFactory.estimateBytesPerRestart(settings);
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

package dev.goldfish.core.learning.jsj;

/**
 * The exploration settings of one {@link BudgetedJsj}. Candidates use different settings so that they converge to
 * different local optima. {@link JsjTuning#presets} lists the presets.
 *
 * @param horizonMode how the trace horizon is chosen
 * @param shapingMode how rewards are shaped at the start of the run
 * @param initialLogitStdDev the standard deviation of the random bias of the initial logits
 * @param frequentResets whether trajectories are reset often, which samples more transitions into absorbing states
 */
public record ExplorationConfig(
        HorizonMode horizonMode, ShapingMode shapingMode, double initialLogitStdDev, boolean frequentResets) {

    /** The modes of {@link HorizonSchedule}. */
    public enum HorizonMode {
        /** Grows linearly from a short initial horizon, which has lower variance. */
        SHORT,
        /** Grows linearly, or adapts to the estimated timescale under the total objective. */
        DEFAULT,
        /** Adapts to the timescale from {@link TimescaleEstimator}. */
        LONG
    }

    /** The modes of {@link RewardShaper}. */
    public enum ShapingMode {
        NONE,
        /**
         * Scales down rewards below the median and adds a small exploration bonus, to avoid the local optimum of a
         * policy that only avoids penalties.
         */
        PENALTY_SCALING,
        /** Penalty scaling, if losses dominate the first batch and a reward above its median has been observed. */
        CONDITIONAL_PENALTY_SCALING,
        /** Scales down all rewards and adds a count-based exploration bonus, to find sparse rewards. */
        EXPLORATION_BONUS
    }
}

package dev.goldfish.service.live.evaluation;

/** The estimated value of a policy, in reward sign, or the reason why there is none. */
public sealed interface OffPolicyEstimate {
    /**
     * An estimate that the recent steps support.
     *
     * @param value the average reward or, in an episodic session, the mean return
     * @param sampleCount the number of steps or episodes that were used
     * @param truncatedEpisodeCount the truncated episodes among them
     */
    record SupportedEstimate(
            double value,
            double standardError,
            ConfidenceInterval interval,
            double averageReward,
            int sampleCount,
            double effectiveSampleSize,
            int truncatedEpisodeCount)
            implements OffPolicyEstimate {}

    /**
     * The absence of an estimate.
     *
     * @param reason a clause that starts in lower case
     * @param truncatedEpisodeCount the truncated episodes among the recent steps
     */
    record UnsupportedEstimate(String reason, int truncatedEpisodeCount) implements OffPolicyEstimate {}
}

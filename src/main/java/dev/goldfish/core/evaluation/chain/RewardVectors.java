package dev.goldfish.core.evaluation.chain;

/**
 * The expected reward and the duration of one step, by state of a chain.
 *
 * @param rewards the expected reward
 * @param absoluteRewards the expected absolute reward, which scales the rounding error
 * @param durations 1, or 0 for an instantaneous state, whose successors must have duration 1
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record RewardVectors(double[] rewards, double[] absoluteRewards, double[] durations) {}

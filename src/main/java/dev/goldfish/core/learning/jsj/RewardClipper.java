package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.learning.jsj.JsjTuning.ClippingTuning;

/**
 * Limits the effect of outlier rewards. Each reward is clipped to a multiple of the running maximum magnitude and then
 * updates that maximum, so a large reward that recurs, even rarely, is unclipped after a few occurrences.
 */
final class RewardClipper implements Checkpointable {
    private static final ClippingTuning TUNING = JsjTuning.DEFAULT.clipping();

    private double firstMagnitude;
    private double maxMagnitude;

    double clipReward(double reward) {
        double magnitude = Math.abs(reward);
        if (magnitude == 0) {
            return 0;
        }
        if (firstMagnitude == 0) {
            // The first nonzero reward may be an outlier, so it only sets the scale.
            firstMagnitude = magnitude;
            return 0;
        }
        double clippedMagnitude =
                Math.min(magnitude, TUNING.maxGrowthFactor() * (maxMagnitude == 0 ? firstMagnitude : maxMagnitude));
        maxMagnitude = Math.max(TUNING.magnitudeDecay() * maxMagnitude, clippedMagnitude);
        return Math.copySign(clippedMagnitude, reward);
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        firstMagnitude = codec.serialize(firstMagnitude);
        maxMagnitude = codec.serialize(maxMagnitude);
    }
}

package dev.goldfish.core.solving;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.solving.ExactSearchConfig.StagnationConfig;

/** Ends a search when restarts no longer improve the value. Expensive restarts reach the limit after fewer attempts. */
final class StagnationTermination implements Checkpointable {
    private static final StagnationConfig CONFIG = ExactSearchConfig.DEFAULT.stagnation();

    private double bestValue = Double.NEGATIVE_INFINITY;
    private long restartCountAtImprovement;
    private long workAtImprovement;
    private double completedFraction;

    /** Records the search's best value and its cumulative restart count and work. */
    void recordProgress(double value, long restartCount, long work) {
        if (value - CONFIG.minRelativeImprovement() * Math.abs(value) > bestValue) {
            bestValue = value;
            restartCountAtImprovement = restartCount;
            workAtImprovement = work;
        }
        double stagnantRestartCount = restartCount - restartCountAtImprovement;
        double stagnantWorkFraction = (work - workAtImprovement) / CONFIG.maxStagnantWork();
        double stagnation = Math.max(
                stagnantRestartCount / CONFIG.maxStagnantRestartCount(),
                Math.min(stagnantRestartCount / CONFIG.minStagnantRestartCount(), stagnantWorkFraction));
        completedFraction = restartCount == 0 ? 0 : Math.min(1, Math.max(stagnation, work / CONFIG.maxTotalWork()));
    }

    /** Returns a fraction from 0 to 1, which decreases when a restart improves the value. */
    double getCompletedFraction() {
        return completedFraction;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        bestValue = codec.serialize(bestValue);
        restartCountAtImprovement = codec.serialize(restartCountAtImprovement);
        workAtImprovement = codec.serialize(workAtImprovement);
        completedFraction = codec.serialize(completedFraction);
    }
}

package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.rollout.RolloutBuffer;

/** Tracks the maximum episode length of environments that step in lockstep. Times are in steps per environment. */
final class EpisodeLengthTracker implements Checkpointable {
    private final long[] episodeStartTimes;
    private long elapsedTime;
    private long maxEpisodeLength;

    EpisodeLengthTracker(int environmentCount) {
        episodeStartTimes = new long[environmentCount];
    }

    void recordBatch(RolloutBuffer batch) {
        int environmentCount = episodeStartTimes.length;
        for (int i = 0; i < batch.finalStepIndices.size(); i++) {
            int step = batch.finalStepIndices.get(i);
            int environmentIndex = batch.environmentIndices[step];
            long endTime = elapsedTime + step / environmentCount + 1;
            if (batch.stepTypes[step] == RolloutBuffer.TERMINATED) {
                maxEpisodeLength = Math.max(maxEpisodeLength, endTime - episodeStartTimes[environmentIndex]);
            }
            episodeStartTimes[environmentIndex] = endTime;
        }
        elapsedTime += batch.length / environmentCount;
    }

    /** Returns the length of the longest terminated episode, or infinity if no episode has terminated. */
    double getMaxEpisodeLength() {
        return maxEpisodeLength == 0 ? Double.POSITIVE_INFINITY : maxEpisodeLength;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        codec.serialize(episodeStartTimes);
        elapsedTime = codec.serialize(elapsedTime);
        maxEpisodeLength = codec.serialize(maxEpisodeLength);
    }
}

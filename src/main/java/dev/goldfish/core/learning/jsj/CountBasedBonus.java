package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.Arrays;

/** A count-based exploration bonus: √(mean visit count of all agent states / visit count of this agent state). */
final class CountBasedBonus implements Checkpointable {
    private final int jointActionCount;
    private final double[] visitCounts;

    /** By entry: 1 / √(visit count of its agent state). */
    private final double[] inverseSqrtCounts;

    private double stepCount;

    CountBasedBonus(int agentStateCount, int jointActionCount) {
        this.jointActionCount = jointActionCount;
        this.visitCounts = new double[agentStateCount * jointActionCount];
        this.inverseSqrtCounts = new double[agentStateCount * jointActionCount];
    }

    /** Counts the visits in {@code batch}, then adds {@code weight} times the bonus to each of its rewards. */
    void addBonus(RolloutBuffer batch, double weight) {
        int agentStateCount = visitCounts.length / jointActionCount;
        stepCount += batch.length;
        for (int step = 0; step < batch.length; step++) {
            visitCounts[batch.entryIndices[step]]++;
        }
        batch.forEachVisitedAgentState(agentStateCount, jointActionCount, this::updateInverseSqrtCount);
        double scale = weight * Math.sqrt(stepCount / agentStateCount);
        for (int step = 0; step < batch.length; step++) {
            batch.rewards[step] += scale * inverseSqrtCounts[batch.entryIndices[step]];
        }
    }

    private void updateInverseSqrtCount(int agentState) {
        int firstEntry = agentState * jointActionCount;
        double visitCount = 0;
        for (int entry = firstEntry; entry < firstEntry + jointActionCount; entry++) {
            visitCount += visitCounts[entry];
        }
        Arrays.fill(inverseSqrtCounts, firstEntry, firstEntry + jointActionCount, 1 / Math.sqrt(visitCount));
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        codec.serialize(visitCounts);
        stepCount = codec.serialize(stepCount);
    }
}

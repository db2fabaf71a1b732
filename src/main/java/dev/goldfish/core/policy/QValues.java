package dev.goldfish.core.policy;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;

/** Q-values (as rewards) and visit counts by entry index. The constructor takes ownership of the arrays. */
public final class QValues implements Checkpointable {
    private final PolicyMemory memory;
    private final double[] values;
    private final long[] visitCounts;

    public QValues(PolicyMemory memory, double[] values, long[] visitCounts) {
        this.memory = memory;
        this.values = values;
        this.visitCounts = visitCounts;
    }

    public PolicyMemory getMemory() {
        return memory;
    }

    public double getValue(int agentState, int jointAction) {
        return values[agentState * memory.getJointActionCount() + jointAction];
    }

    public long getVisitCount(int agentState, int jointAction) {
        return visitCounts[agentState * memory.getJointActionCount() + jointAction];
    }

    public boolean isVisited(int agentState) {
        for (int jointAction = 0; jointAction < memory.getJointActionCount(); jointAction++) {
            if (getVisitCount(agentState, jointAction) > 0) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        codec.serialize(values);
        codec.serialize(visitCounts);
    }
}

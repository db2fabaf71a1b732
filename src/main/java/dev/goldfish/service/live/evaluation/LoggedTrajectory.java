package dev.goldfish.service.live.evaluation;

import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.ArrayList;
import java.util.List;

/** The consecutive steps of one trajectory that {@link RecentSteps} holds. There is at least one. */
final class LoggedTrajectory {
    final List<LoggedStep> steps = new ArrayList<>(1);

    /** False if earlier steps were evicted. */
    final boolean hasFirstStep;

    byte lastStepType;

    LoggedTrajectory(boolean hasFirstStep) {
        this.hasFirstStep = hasFirstStep;
    }

    boolean isComplete() {
        return hasFirstStep && lastStepType != RolloutBuffer.CONTINUING;
    }
}

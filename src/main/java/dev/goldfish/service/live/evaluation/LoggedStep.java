package dev.goldfish.service.live.evaluation;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One step of {@link RecentSteps}.
 *
 * @param timeIndex the index among the steps of all trajectories, oldest first
 * @param probability the sampling probability given {@code availableActions}, or 0 if the action was not executed
 * @param reward NaN if the step's outcome is unknown
 */
record LoggedStep(
        int timeIndex,
        int entryIndex,
        double probability,
        @Nullable BitSet availableActions,
        double reward) {
    boolean isExecuted() {
        return probability > 0;
    }

    LoggedStep addReward(double additionalReward) {
        return new LoggedStep(timeIndex, entryIndex, probability, availableActions, reward + additionalReward);
    }
}

package dev.goldfish.core.formats.table;

import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.RewardFunction;

/**
 * A reward function backed by rule tables, whose cost is checked against the limits before a model stores its values.
 */
public interface TabularRewardFunction extends RewardFunction {
    /** Returns the number of group lookups needed to compute one reward. */
    int getLookupsPerReward();

    /**
     * Reserves the lookups and memory for one reward per transition, or per outcome if rewards depend on the
     * observation.
     */
    default void reserveBudget(Dynamics dynamics, int actionCount, ParseBudget budget) {
        double rewardCount = dependsOnObservation()
                ? countOutcomes(dynamics, actionCount)
                : dynamics.transitions().getEntryCount();
        budget.checkEntryCount(rewardCount);
        budget.reserveLookups(rewardCount * getLookupsPerReward());
        budget.reserveModelTables(dynamics, actionCount, rewardCount, dependsOnObservation());
    }

    /** Counts the (transition, observation) pairs with non-zero probability. */
    private static double countOutcomes(Dynamics dynamics, int actionCount) {
        CsrMatrix transitions = dynamics.transitions();
        CsrMatrix emissions = dynamics.emissions();
        boolean emissionsDependOnAction = emissions.getRowCount() == transitions.getRowCount();
        double outcomeCount = 0;
        for (int row = 0; row < transitions.getRowCount(); row++) {
            for (int entry = transitions.getRowStart(row); entry < transitions.getRowEnd(row); entry++) {
                int nextState = transitions.getColumn(entry);
                outcomeCount += emissions.getRowLength(
                        emissionsDependOnAction ? nextState * actionCount + row % actionCount : nextState);
            }
        }
        return outcomeCount;
    }
}

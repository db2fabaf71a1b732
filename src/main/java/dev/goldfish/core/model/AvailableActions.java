package dev.goldfish.core.model;

import dev.goldfish.core.pomdp.Spaces;
import java.util.BitSet;

/**
 * The actions that some policy can take in each state: those that are allowed for an observation that the state emits
 * or, in a start state, for its start input.
 */
public final class AvailableActions {
    private final int actionCount;
    /** Indexed by {@code state * actionCount + action}. */
    private final BitSet unavailablePairs = new BitSet();

    /** The matrices are those of {@link Dynamics}. */
    public AvailableActions(
            int stateCount, Spaces spaces, CsrMatrix start, StartObservations startObservations, CsrMatrix emissions) {
        actionCount = spaces.getActions().size();
        if (!spaces.hasForbiddenActions()) {
            return;
        }
        int rowsPerState = emissions.getRowCount() / stateCount;
        BitSet actions = new BitSet(actionCount);
        for (int state = 0, startEntry = 0; state < stateCount; state++) {
            actions.clear();
            if (!spaces.isStartObserved()
                    && startEntry < start.getEntryCount()
                    && start.getColumn(startEntry) == state) {
                spaces.collectAllowedActions(
                        spaces.getStartInput() + startObservations.getValueIndex(startEntry++), actions);
            }
            int endEntry = emissions.getRowStart((state + 1) * rowsPerState);
            for (int entry = emissions.getRowStart(state * rowsPerState); entry < endEntry; entry++) {
                spaces.collectAllowedActions(emissions.getColumn(entry), actions);
            }
            for (int action = 0; action < actionCount; action++) {
                unavailablePairs.set(state * actionCount + action, !actions.get(action));
            }
        }
    }

    public static AvailableActions of(Model model) {
        return new AvailableActions(
                model.getStates().size(),
                model.getSpaces(),
                model.getStartDistribution(),
                model.getStartObservations(),
                model.getEmissions());
    }

    public boolean isAvailable(int state, int action) {
        return !unavailablePairs.get(state * actionCount + action);
    }

    /** Returns a function that is 0 for unavailable actions, and otherwise equal to {@code rewards}. */
    public RewardFunction maskRewards(RewardFunction rewards) {
        return new RewardFunction() {
            @Override
            public double getReward(int action, int state, int nextState, int observation) {
                return isAvailable(state, action) ? rewards.getReward(action, state, nextState, observation) : 0;
            }

            @Override
            public boolean dependsOnObservation() {
                return rewards.dependsOnObservation();
            }
        };
    }
}

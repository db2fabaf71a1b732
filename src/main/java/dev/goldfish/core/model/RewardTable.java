package dev.goldfish.core.model;

import dev.goldfish.core.pomdp.ObjectiveSense;

/** The rewards of a model: one per transition entry, or one per transition entry and possible observation. */
final class RewardTable {
    private final boolean dependsOnObservation;
    /** The index in {@link #rewards} of each transition's first reward. Empty unless rewards depend on observations. */
    private final int[] transitionOffsets;

    private final double[] rewards;
    private final double[] expectedRewards;

    RewardTable(Model model, RewardFunction function) {
        CsrMatrix transitions = model.getTransitions();
        int transitionCount = transitions.getEntryCount();
        int actionCount = model.getSpaces().getActions().size();
        dependsOnObservation = function.dependsOnObservation();
        transitionOffsets = dependsOnObservation ? computeTransitionOffsets(model) : new int[0];
        rewards = new double[dependsOnObservation ? transitionOffsets[transitionCount] : transitionCount];
        expectedRewards = new double[transitions.getRowCount()];
        for (int state = 0; state < model.getStates().size(); state++) {
            for (int action = 0; action < actionCount; action++) {
                expectedRewards[model.getTransitionRow(state, action)] = fillRow(model, function, state, action);
            }
        }
    }

    /** Stores the rewards of taking {@code action} in {@code state}, and returns their expectation. */
    private double fillRow(Model model, RewardFunction function, int state, int action) {
        CsrMatrix transitions = model.getTransitions();
        CsrMatrix emissions = model.getEmissions();
        ObjectiveSense sense = model.getObjectiveSense();
        int row = model.getTransitionRow(state, action);
        double expectation = 0;
        for (int entry = transitions.getRowStart(row), end = transitions.getRowEnd(row); entry < end; entry++) {
            int nextState = transitions.getColumn(entry);
            if (dependsOnObservation) {
                int emissionRow = model.getEmissionRow(action, nextState);
                int index = transitionOffsets[entry];
                for (int i = emissions.getRowStart(emissionRow); i < emissions.getRowEnd(emissionRow); i++) {
                    double reward =
                            sense.applySign(function.getReward(action, state, nextState, emissions.getColumn(i)));
                    rewards[index++] = reward;
                    expectation += transitions.getValue(entry) * emissions.getValue(i) * reward;
                }
            } else {
                double reward = sense.applySign(function.getReward(action, state, nextState, 0));
                rewards[entry] = reward;
                expectation += transitions.getValue(entry) * reward;
            }
        }
        return expectation;
    }

    private static int[] computeTransitionOffsets(Model model) {
        CsrMatrix transitions = model.getTransitions();
        int actionCount = model.getSpaces().getActions().size();
        int[] offsets = new int[transitions.getEntryCount() + 1];
        for (int row = 0; row < transitions.getRowCount(); row++) {
            for (int entry = transitions.getRowStart(row); entry < transitions.getRowEnd(row); entry++) {
                int emissionRow = model.getEmissionRow(row % actionCount, transitions.getColumn(entry));
                offsets[entry + 1] =
                        Math.addExact(offsets[entry], model.getEmissions().getRowLength(emissionRow));
            }
        }
        return offsets;
    }

    boolean dependsOnObservation() {
        return dependsOnObservation;
    }

    double getReward(int transitionEntry, int emissionOffset) {
        return rewards[dependsOnObservation ? transitionOffsets[transitionEntry] + emissionOffset : transitionEntry];
    }

    double getExpectedReward(int transitionRow) {
        return expectedRewards[transitionRow];
    }

    long getSizeInBytes() {
        return 4L * transitionOffsets.length + 8L * rewards.length + 8L * expectedRewards.length;
    }
}

package dev.goldfish.core.formats;

import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;

/** Reports properties of a parsed model that are valid but probably unintended. */
final class ModelLinter {
    private static final int MAX_LISTED_NAMES = 5;

    private final Model model;
    private final WarningCollector warnings;
    private final int actionCount;
    private final boolean[] reachableStates;
    private final boolean[] reachableEmissionRows;
    private final int[] stateQueue;
    private int enqueuedCount;

    ModelLinter(Model model, WarningCollector warnings) {
        this.model = model;
        this.warnings = warnings;
        this.actionCount = model.getSpaces().getActions().size();
        this.reachableStates = new boolean[model.getStates().size()];
        this.reachableEmissionRows = new boolean[model.getEmissions().getRowCount()];
        this.stateQueue = new int[model.getStates().size()];
    }

    void collectWarnings() {
        markReachableStates();
        NameIndex states = model.getStates();
        NameIndex observations = model.getSpaces().getObservations();
        boolean[] reachableObservations = findReachableObservations();
        warnAboutItems(
                "States that are unreachable from the start distribution: %s.",
                states, state -> !reachableStates[state]);
        warnAboutItems(
                "Observations that never occur: %s.", observations, observation -> !reachableObservations[observation]);
        warnAboutItems(
                "Absorbing states with non-zero " + model.getObjectiveSense()
                        + "s: %s. To make them terminal, set their " + model.getObjectiveSense() + "s to 0.",
                states,
                state -> reachableStates[state] && isAbsorbingWithReward(state));
        if (areAllRewardsZero()) {
            warnings.addWarning(
                    "Every expected %s is 0, so all policies have the same value.", model.getObjectiveSense());
        }
        for (NameIndex names : List.of(states, model.getSpaces().getActions(), observations)) {
            if (!names.isNumbered()) {
                warnAboutItems(
                        "Names in which invalid UTF-8 bytes were replaced: %s. Save the file as UTF-8.",
                        names, index -> names.get(index).indexOf('\uFFFD') >= 0);
            }
        }
    }

    /** Runs a breadth-first search from the support of the start distribution. */
    private void markReachableStates() {
        for (int entry = 0; entry < model.getStartDistribution().getEntryCount(); entry++) {
            enqueueIfUnvisited(model.getStartDistribution().getColumn(entry));
            if (model.getSpaces().isStartObserved()) {
                reachableEmissionRows[model.getStartDistribution().getColumn(entry)] = true;
            }
        }
        for (int head = 0; head < enqueuedCount; head++) {
            visitSuccessors(stateQueue[head]);
        }
    }

    private void visitSuccessors(int state) {
        CsrMatrix transitions = model.getTransitions();
        for (int action = 0; action < actionCount; action++) {
            int row = model.getTransitionRow(state, action);
            for (int entry = transitions.getRowStart(row), end = transitions.getRowEnd(row); entry < end; entry++) {
                enqueueIfUnvisited(transitions.getColumn(entry));
                reachableEmissionRows[model.getEmissionRow(action, transitions.getColumn(entry))] = true;
            }
        }
    }

    private void enqueueIfUnvisited(int state) {
        if (!reachableStates[state]) {
            reachableStates[state] = true;
            stateQueue[enqueuedCount++] = state;
        }
    }

    private boolean[] findReachableObservations() {
        CsrMatrix emissions = model.getEmissions();
        boolean[] reachableObservations =
                new boolean[model.getSpaces().getObservations().size()];
        for (int row = 0; row < reachableEmissionRows.length; row++) {
            for (int entry = emissions.getRowStart(row);
                    reachableEmissionRows[row] && entry < emissions.getRowEnd(row);
                    entry++) {
                reachableObservations[emissions.getColumn(entry)] = true;
            }
        }
        return reachableObservations;
    }

    /** Returns false in a single-state model: it is a bandit, whose state is absorbing by design. */
    private boolean isAbsorbingWithReward(int state) {
        CsrMatrix transitions = model.getTransitions();
        for (int action = 0; action < actionCount; action++) {
            int row = model.getTransitionRow(state, action);
            if (transitions.getRowLength(row) > 1 || transitions.getColumn(transitions.getRowStart(row)) != state) {
                return false;
            }
        }
        return !model.isTerminal(state) && model.getStates().size() > 1;
    }

    private boolean areAllRewardsZero() {
        for (int row = 0; row < model.getTransitions().getRowCount(); row++) {
            if (model.getExpectedReward(row / actionCount, row % actionCount) != 0) {
                return false;
            }
        }
        return true;
    }

    private void warnAboutItems(String format, NameIndex names, IntPredicate isAffected) {
        StringJoiner listedNames = new StringJoiner(", ");
        int affectedCount = 0;
        for (int index = 0; index < names.size(); index++) {
            if (isAffected.test(index) && ++affectedCount <= MAX_LISTED_NAMES) {
                listedNames.add(names.get(index));
            }
        }
        if (affectedCount > 0) {
            warnings.addWarning(
                    format,
                    affectedCount > MAX_LISTED_NAMES
                            ? listedNames + " and " + (affectedCount - MAX_LISTED_NAMES) + " more"
                            : listedNames);
        }
    }
}

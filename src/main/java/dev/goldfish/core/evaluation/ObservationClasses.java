package dev.goldfish.core.evaluation;

import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Splits each model state into <i>augmented states</i>: pairs of the state and an <i>observation class</i>, which is a
 * distribution over inputs. A state has one augmented state per distinct emission row, or one per possible observation
 * if there are fewer of those. The preceding action therefore splits a state only if it affects the observation.
 */
final class ObservationClasses {
    private final Model model;
    private final CsrMatrix emissions;
    private final CsrMatrix inputDistributions = new CsrMatrix();
    private final CsrMatrix augmentedStateDistributions = new CsrMatrix();
    private final CsrMatrix startDistribution = new CsrMatrix();
    private final IntArrayList modelStates = new IntArrayList();
    private final IntArrayList observationClasses = new IntArrayList();
    private final Map<EmissionRowKey, Integer> classByEmissionRow = new HashMap<>();
    /** The most recently created augmented state of each observation class, or -1. */
    private final IntArrayList latestAugmentedStates = new IntArrayList();

    ObservationClasses(Model model) {
        this.model = model;
        emissions = model.getEmissions();
        for (int input = 0; input < model.getSpaces().getInputCount(); input++) {
            inputDistributions.addEntry(input, 1);
            endObservationClass();
        }
        int rowsPerState = emissions.getRowCount() / model.getStates().size();
        int[] lastEmittingState = new int[model.getSpaces().getInputCount()];
        Arrays.fill(lastEmittingState, -1);
        for (int state = 0; state < model.getStates().size(); state++) {
            splitState(state, state * rowsPerState, (state + 1) * rowsPerState, lastEmittingState);
        }
        buildStartDistribution();
    }

    /** @param lastEmittingState by observation: the last state found to emit it */
    private void splitState(int state, int firstRow, int endRow, int[] lastEmittingState) {
        int observationCount = 0;
        for (int entry = emissions.getRowStart(firstRow); entry < emissions.getRowStart(endRow); entry++) {
            observationCount += lastEmittingState[emissions.getColumn(entry)] == state ? 0 : 1;
            lastEmittingState[emissions.getColumn(entry)] = state;
        }
        boolean byObservation = hasMoreDistinctRows(firstRow, endRow, observationCount);
        for (int row = firstRow; row < endRow; row++) {
            if (byObservation) {
                for (int entry = emissions.getRowStart(row); entry < emissions.getRowEnd(row); entry++) {
                    augmentedStateDistributions.addEntry(
                            getOrAddAugmentedState(state, emissions.getColumn(entry)), emissions.getValue(entry));
                }
            } else {
                augmentedStateDistributions.addEntry(getOrAddAugmentedState(state, getOrAddObservationClass(row)), 1);
            }
            augmentedStateDistributions.endRow();
        }
    }

    private boolean hasMoreDistinctRows(int firstRow, int endRow, int threshold) {
        if (endRow - firstRow <= threshold) {
            return false;
        }
        Set<EmissionRowKey> distinctRows = new HashSet<>();
        for (int row = firstRow; row < endRow && distinctRows.size() <= threshold; row++) {
            distinctRows.add(new EmissionRowKey(emissions, row));
        }
        return distinctRows.size() > threshold;
    }

    /** Class i, for i below the input count, emits input i with probability 1. Stochastic classes follow. */
    private int getOrAddObservationClass(int row) {
        if (emissions.getRowLength(row) == 1) {
            return emissions.getColumn(emissions.getRowStart(row));
        }
        int observationClass = classByEmissionRow.computeIfAbsent(
                new EmissionRowKey(emissions, row), _ -> inputDistributions.getRowCount());
        if (observationClass == inputDistributions.getRowCount()) {
            for (int entry = emissions.getRowStart(row); entry < emissions.getRowEnd(row); entry++) {
                inputDistributions.addEntry(emissions.getColumn(entry), emissions.getValue(entry));
            }
            endObservationClass();
        }
        return observationClass;
    }

    private void endObservationClass() {
        inputDistributions.endRow();
        latestAugmentedStates.add(-1);
    }

    private int getOrAddAugmentedState(int state, int observationClass) {
        int latest = latestAugmentedStates.get(observationClass);
        if (latest < 0 || modelStates.get(latest) != state) {
            latestAugmentedStates.set(observationClass, modelStates.size());
            modelStates.add(state);
            observationClasses.add(observationClass);
        }
        return latestAugmentedStates.get(observationClass);
    }

    private void buildStartDistribution() {
        CsrMatrix modelStart = model.getStartDistribution();
        for (int entry = 0; entry < modelStart.getEntryCount(); entry++) {
            int state = modelStart.getColumn(entry);
            int augmentedState = model.getSpaces().isStartObserved()
                    ? augmentedStateDistributions.getColumn(augmentedStateDistributions.getRowStart(state))
                    : getOrAddAugmentedState(state, model.getStartInput(entry));
            startDistribution.addEntry(augmentedState, modelStart.getValue(entry));
        }
        startDistribution.endRow();
    }

    int getAugmentedStateCount() {
        return modelStates.size();
    }

    int getState(int augmentedState) {
        return modelStates.get(augmentedState);
    }

    int getObservationClass(int augmentedState) {
        return observationClasses.get(augmentedState);
    }

    /** Returns a distribution over inputs for each observation class. */
    CsrMatrix getInputDistributions() {
        return inputDistributions;
    }

    /** Returns a distribution over augmented states for each emission row. */
    CsrMatrix getAugmentedStateDistributions() {
        return augmentedStateDistributions;
    }

    /** Returns one row, over augmented states. */
    CsrMatrix getStartDistribution() {
        return startDistribution;
    }

    /** A hash key that compares emission rows by content. */
    private record EmissionRowKey(CsrMatrix emissions, int row) {
        @Override
        public int hashCode() {
            int hash = 0;
            for (int entry = emissions.getRowStart(row); entry < emissions.getRowEnd(row); entry++) {
                hash = 31 * (31 * hash + emissions.getColumn(entry)) + Double.hashCode(emissions.getValue(entry));
            }
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof EmissionRowKey that && emissions.areRowsEqual(row, that.row);
        }
    }
}

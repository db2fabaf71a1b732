package dev.goldfish.core.model;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.goldfish.core.random.AliasMethod;
import dev.goldfish.core.random.AliasTable;
import dev.goldfish.core.rollout.VectorEnvironment;
import java.util.Arrays;

/**
 * A model compiled for sampling: an alias table of outcomes for each transition row and for the start distribution. An
 * outcome is a next state, a signal and a reward. The signal is the observation if {@link #hasJointOutcomes}; if joint
 * tables would be too large, it is the emission row from which the observation is sampled separately.
 */
final class SamplingTables {
    /** Joint tables with at most this many outcomes are always used. */
    private static final int SMALL_JOINT_OUTCOME_COUNT = 1 << 16;

    final boolean hasJointOutcomes;
    /**
     * One contiguous segment per state, so that a step touches one memory page: a handle for each action, followed by
     * each action's alias slots and outcome list. List index i occupies element 2i (the signal in the upper half, the
     * next state's segment offset in the lower half) and element 2i + 1 (the bits of the reward).
     */
    final long[] packedTable;

    final long startHandle;
    final AliasTable emissionAliasTable;

    private final Model model;
    private final int actionCount;
    private final int[] segmentOffsets;
    private final AliasMethod aliasMethod = new AliasMethod();
    private final DoubleArrayList rowProbabilities = new DoubleArrayList();
    private final LongArrayList rowOutcomes = new LongArrayList();
    private final DoubleArrayList rowRewards = new DoubleArrayList();
    private int writeOffset;

    SamplingTables(Model model) {
        this.model = model;
        actionCount = model.getSpaces().getActions().size();
        segmentOffsets = new int[model.getStates().size() + 1];
        long separateOutcomeCount = (long) model.getTransitions().getEntryCount()
                + model.getStartDistribution().getEntryCount();
        hasJointOutcomes = model.hasObservationDependentRewards()
                || countAllJointOutcomes() <= Math.max(SMALL_JOINT_OUTCOME_COUNT, 2 * separateOutcomeCount);
        packedTable = new long[assignSegmentOffsets()];
        for (int state = 0; state < model.getStates().size(); state++) {
            writeOffset += roundUpToEven(actionCount);
            for (int action = 0; action < actionCount; action++) {
                packedTable[segmentOffsets[state] + action] = addTransitionRow(state, action);
            }
        }
        startHandle = addStartRow();
        emissionAliasTable =
                hasJointOutcomes ? new AliasTable(0) : model.getEmissions().toAliasTable();
    }

    int findStateByOffset(int segmentOffset) {
        return Arrays.binarySearch(segmentOffsets, segmentOffset);
    }

    private long countAllJointOutcomes() {
        long count = countJointStartOutcomes();
        for (int row = 0; row < model.getTransitions().getRowCount(); row++) {
            count += countJointOutcomes(row);
        }
        return count;
    }

    private int countJointOutcomes(int transitionRow) {
        CsrMatrix transitions = model.getTransitions();
        int count = 0;
        for (int entry = transitions.getRowStart(transitionRow);
                entry < transitions.getRowEnd(transitionRow);
                entry++) {
            int emissionRow = model.getEmissionRow(transitionRow % actionCount, transitions.getColumn(entry));
            count = Math.addExact(count, model.getEmissions().getRowLength(emissionRow));
        }
        return count;
    }

    private int countJointStartOutcomes() {
        CsrMatrix start = model.getStartDistribution();
        int count = 0;
        for (int entry = 0; entry < start.getEntryCount(); entry++) {
            count +=
                    model.getSpaces().isStartObserved() ? model.getEmissions().getRowLength(start.getColumn(entry)) : 1;
        }
        return count;
    }

    /** Fills {@link #segmentOffsets}, and returns the length of the packed table. */
    private int assignSegmentOffsets() {
        CsrMatrix transitions = model.getTransitions();
        long end = 0;
        for (int state = 0; state < model.getStates().size(); state++) {
            end += roundUpToEven(actionCount);
            for (int row = model.getTransitionRow(state, 0); row < model.getTransitionRow(state + 1, 0); row++) {
                end += computePackedLength(hasJointOutcomes ? countJointOutcomes(row) : transitions.getRowLength(row));
            }
            segmentOffsets[state + 1] = Math.toIntExact(end);
        }
        int startOutcomeCount = hasJointOutcomes
                ? countJointStartOutcomes()
                : model.getStartDistribution().getEntryCount();
        return Math.toIntExact(end + computePackedLength(startOutcomeCount));
    }

    private static int computePackedLength(int outcomeCount) {
        return roundUpToEven(outcomeCount) + 2 * AliasMethod.getMaxOutcomeListLength(outcomeCount);
    }

    private static int roundUpToEven(int length) {
        return length + length % 2;
    }

    private long addTransitionRow(int state, int action) {
        CsrMatrix transitions = model.getTransitions();
        int row = model.getTransitionRow(state, action);
        for (int entry = transitions.getRowStart(row); entry < transitions.getRowEnd(row); entry++) {
            int nextState = transitions.getColumn(entry);
            int emissionRow = model.getEmissionRow(action, nextState);
            for (int i = 0; i < getSignalCount(emissionRow); i++) {
                int signal = model.isTerminal(nextState) ? VectorEnvironment.TERMINAL : getSignal(emissionRow, i);
                double probability = transitions.getValue(entry) * getSignalProbability(emissionRow, i);
                addOutcome(probability, nextState, signal, model.getReward(entry, i));
            }
        }
        return writeRow();
    }

    private long addStartRow() {
        CsrMatrix start = model.getStartDistribution();
        for (int entry = 0; entry < start.getEntryCount(); entry++) {
            int state = start.getColumn(entry);
            if (model.getSpaces().isStartObserved()) {
                for (int i = 0; i < getSignalCount(state); i++) {
                    addOutcome(start.getValue(entry) * getSignalProbability(state, i), state, getSignal(state, i), 0);
                }
            } else {
                addOutcome(start.getValue(entry), state, model.getStartInput(entry), 0);
            }
        }
        return writeRow();
    }

    private int getSignalCount(int emissionRow) {
        return hasJointOutcomes ? model.getEmissions().getRowLength(emissionRow) : 1;
    }

    private int getSignal(int emissionRow, int offset) {
        CsrMatrix emissions = model.getEmissions();
        return hasJointOutcomes ? emissions.getColumn(emissions.getRowStart(emissionRow) + offset) : emissionRow;
    }

    private double getSignalProbability(int emissionRow, int offset) {
        CsrMatrix emissions = model.getEmissions();
        return hasJointOutcomes ? emissions.getValue(emissions.getRowStart(emissionRow) + offset) : 1;
    }

    private void addOutcome(double probability, int nextState, int signal, double reward) {
        rowProbabilities.add(probability);
        rowOutcomes.add((long) signal << 32 | segmentOffsets[nextState]);
        rowRewards.add(reward);
    }

    /** Moves the buffered outcomes to the packed table, and returns their alias handle. */
    private long writeRow() {
        int outcomeCount = rowProbabilities.size();
        long handle = AliasMethod.encodeHandle(writeOffset, outcomeCount);
        int firstListIndex = (writeOffset + roundUpToEven(outcomeCount)) / 2;
        int listLength = aliasMethod.buildSlots(
                rowProbabilities.buffer, 0, outcomeCount, packedTable, writeOffset, firstListIndex);
        for (int i = 0; i < listLength; i++) {
            int outcome = aliasMethod.getOutcome(i);
            packedTable[2 * (firstListIndex + i)] = rowOutcomes.get(outcome);
            packedTable[2 * (firstListIndex + i) + 1] = Double.doubleToRawLongBits(rowRewards.get(outcome));
        }
        writeOffset += computePackedLength(outcomeCount);
        rowProbabilities.elementsCount = 0;
        rowOutcomes.elementsCount = 0;
        rowRewards.elementsCount = 0;
        return handle;
    }
}

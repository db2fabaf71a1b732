package dev.goldfish.core.model;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.CsrMatrix.CsrMatrixBuilder;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sparse tabular POMDP. Costs are stored negated, so rewards are maximized under either {@link ObjectiveSense}. */
public final class Model implements Problem {
    /** The allowed deviation from 1 of the sum of an input distribution. It admits thirds rounded to 3 decimals. */
    public static final double SUM_TOLERANCE = 1e-3 + 1e-9;

    private final NameIndex states;
    private final Spaces spaces;
    private final double discount;
    private final ObjectiveSense objectiveSense;
    private final CsrMatrix startDistribution;
    private final StartObservations startObservations;
    private final CsrMatrix transitions;
    private final CsrMatrix emissions;
    private final int actionCount;
    private final RewardTable rewards;
    private final BitSet terminalStates = new BitSet();
    private @Nullable SamplingTables samplingTables;

    public Model(
            NameIndex states,
            Spaces spaces,
            double discount,
            ObjectiveSense objectiveSense,
            Dynamics dynamics,
            RewardFunction rewardFunction) {
        this.states = states;
        this.spaces = spaces;
        this.discount = discount;
        this.objectiveSense = objectiveSense;
        this.actionCount = spaces.getActions().size();
        this.startDistribution = dynamics.startDistribution();
        this.startObservations = dynamics.startObservations();
        this.transitions = dynamics.transitions();
        this.emissions = collapseEmissionRows(dynamics.emissions(), states.size(), actionCount);
        if (spaces.isStartObserved() && hasActionDependentObservations()) {
            throw InvalidInputException.ofContent(
                    "observeStart needs observations that do not depend on the action, but this model's observations"
                            + " do; omit observeStart, and the policy gets a (start) row.");
        }
        this.rewards = new RewardTable(this, rewardFunction);
        for (int state = 0; state < states.size(); state++) {
            if (isAbsorbingWithZeroReward(state)) {
                terminalStates.set(state);
            }
        }
    }

    /** Returns one emission row per state if observations do not depend on the action, otherwise {@code emissions}. */
    private static CsrMatrix collapseEmissionRows(CsrMatrix emissions, int stateCount, int actionCount) {
        if (emissions.getRowCount() == stateCount) {
            return emissions;
        }
        for (int row = 0; row < emissions.getRowCount(); row++) {
            if (!emissions.areRowsEqual(row, row - row % actionCount)) {
                return emissions;
            }
        }
        CsrMatrixBuilder byState = new CsrMatrixBuilder(stateCount, emissions.getEntryCount() / actionCount);
        for (int row = 0; row < emissions.getRowCount(); row += actionCount) {
            for (int entry = emissions.getRowStart(row); entry < emissions.getRowEnd(row); entry++) {
                byState.addEntry(emissions.getColumn(entry), emissions.getValue(entry));
            }
            byState.endRow();
        }
        return byState.build();
    }

    private boolean isAbsorbingWithZeroReward(int state) {
        for (int action = 0; action < actionCount; action++) {
            int row = getTransitionRow(state, action);
            boolean isSelfLoop =
                    transitions.getRowLength(row) == 1 && transitions.getColumn(transitions.getRowStart(row)) == state;
            if (!isSelfLoop || getExpectedReward(state, action) != 0) {
                return false;
            }
        }
        return true;
    }

    public NameIndex getStates() {
        return states;
    }

    /** Returns a matrix whose only row is the start distribution. */
    public CsrMatrix getStartDistribution() {
        return startDistribution;
    }

    public StartObservations getStartObservations() {
        return startObservations;
    }

    /** Returns the first input for an entry of the start distribution. Applies only if the start is not observed. */
    public int getStartInput(int startEntry) {
        return spaces.getStartInput() + startObservations.getValueIndex(startEntry);
    }

    public CsrMatrix getTransitions() {
        return transitions;
    }

    public int getTransitionRow(int state, int action) {
        return state * actionCount + action;
    }

    public CsrMatrix getEmissions() {
        return emissions;
    }

    public int getEmissionRow(int action, int nextState) {
        return hasActionDependentObservations() ? nextState * actionCount + action : nextState;
    }

    public boolean hasActionDependentObservations() {
        return emissions.getRowCount() != states.size();
    }

    /** Returns the reward of a transition entry and the observation at {@code emissionOffset} in its emission row. */
    public double getReward(int transitionEntry, int emissionOffset) {
        return rewards.getReward(transitionEntry, emissionOffset);
    }

    public boolean hasObservationDependentRewards() {
        return rewards.dependsOnObservation();
    }

    public double getExpectedReward(int state, int action) {
        return rewards.getExpectedReward(getTransitionRow(state, action));
    }

    /** Returns whether {@code state} is absorbing under every action, with an expected reward of exactly 0. */
    public boolean isTerminal(int state) {
        return terminalStates.get(state);
    }

    /** Returns the approximate heap size, excluding the sampling tables that {@link #createSimulator} builds lazily. */
    public long getSizeInBytes() {
        long nameBytes = states.isNumbered() ? 0 : 120L * states.size();
        return nameBytes
                + startDistribution.getSizeInBytes()
                + startObservations.getSizeInBytes()
                + transitions.getSizeInBytes()
                + emissions.getSizeInBytes()
                + rewards.getSizeInBytes();
    }

    @Override
    public Spaces getSpaces() {
        return spaces;
    }

    @Override
    public double getDiscount() {
        return discount;
    }

    @Override
    public ObjectiveSense getObjectiveSense() {
        return objectiveSense;
    }

    @Override
    public boolean hasTerminalState() {
        return !terminalStates.isEmpty();
    }

    @Override
    public List<Model> getSubmodels() {
        return List.of(this);
    }

    @Override
    public synchronized Simulator createSimulator(int environmentCount, long seed) {
        if (samplingTables == null) {
            samplingTables = new SamplingTables(this);
        }
        return new ModelSimulator(this, samplingTables, environmentCount, seed);
    }
}

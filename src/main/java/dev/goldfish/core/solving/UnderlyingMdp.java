package dev.goldfish.core.solving;

import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.CsrMatrix.CsrMatrixBuilder;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Builds the MDP of an agent that observes the state of a POMDP. The allowed actions depend on the input, so each state
 * is split into one MDP state per action mask among its inputs. Every policy of the POMDP has an equivalent in this
 * MDP, and no policy of this MDP takes a forbidden action.
 */
final class UnderlyingMdp {
    private static final int WORK_PER_ENTRY = 50;

    private final Model pomdp;
    private final WorkBudget budget;
    private final int actionCount;

    /** The names of the allowed actions of each distinct mask. */
    private final List<List<String>> masks = new ArrayList<>();

    private final int[] maskIndexByInput;
    private final IntArrayList pomdpStates = new IntArrayList();
    private final Map<String, List<String>> allowedActions = new HashMap<>();

    /** A distribution over MDP states for each emission row. */
    private final CsrMatrix splitDistributions = new CsrMatrix();

    private final CsrMatrixBuilder startDistribution = new CsrMatrixBuilder(1, 1);

    private UnderlyingMdp(Model pomdp, WorkBudget budget) {
        this.pomdp = pomdp;
        this.budget = budget;
        Spaces spaces = pomdp.getSpaces();
        actionCount = spaces.getActions().size();
        Map<List<String>, Integer> maskIndices = new HashMap<>();
        maskIndexByInput = new int[spaces.getInputCount()];
        for (int input = 0; input < maskIndexByInput.length; input++) {
            maskIndexByInput[input] = maskIndices.computeIfAbsent(listAllowedActions(spaces, input), mask -> {
                masks.add(mask);
                return masks.size() - 1;
            });
        }
    }

    /** Returns a model in reward sign whose observation is its state. */
    static Model createModel(Model pomdp, WorkBudget budget) {
        budget.consumeWork((long) WORK_PER_ENTRY * pomdp.getTransitions().getEntryCount());
        return pomdp.getSpaces().hasForbiddenActions()
                ? new UnderlyingMdp(pomdp, budget).createSplitModel()
                : assembleModel(pomdp, pomdp.getStartDistribution(), pomdp.getTransitions(), state -> state, Map.of());
    }

    private static List<String> listAllowedActions(Spaces spaces, int input) {
        return IntStream.range(0, spaces.getActions().size())
                .filter(action -> spaces.isAllowed(input, action))
                .mapToObj(spaces.getActions()::get)
                .toList();
    }

    private Model createSplitModel() {
        CsrMatrix pomdpStart = pomdp.getStartDistribution();
        for (int state = 0, startEntry = 0; state < pomdp.getStates().size(); state++) {
            boolean isStartState = startEntry < pomdpStart.getEntryCount() && pomdpStart.getColumn(startEntry) == state;
            splitState(state, isStartState ? startEntry++ : -1);
        }
        startDistribution.endRow();
        return assembleModel(pomdp, startDistribution.build(), buildTransitions(), pomdpStates::get, allowedActions);
    }

    /**
     * Adds the MDP states of {@code state}, its rows of {@link #splitDistributions} and its start probabilities.
     *
     * @param startEntry the entry of {@code state} in the start distribution, or -1
     */
    private void splitState(int state, int startEntry) {
        CsrMatrix emissions = pomdp.getEmissions();
        Map<Integer, Integer> mdpStatesByMask = new HashMap<>();
        // A terminal state is not split, so that it remains absorbing.
        IntUnaryOperator toMdpState = input -> mdpStatesByMask.computeIfAbsent(
                pomdp.isTerminal(state) ? 0 : maskIndexByInput[input], _ -> addMdpState(state, input));
        int firstRow = pomdp.getEmissionRow(0, state);
        for (int row = firstRow; row <= pomdp.getEmissionRow(actionCount - 1, state); row++) {
            SortedMap<Integer, Double> distribution = new TreeMap<>();
            for (int entry = emissions.getRowStart(row); entry < emissions.getRowEnd(row); entry++) {
                distribution.merge(
                        toMdpState.applyAsInt(emissions.getColumn(entry)), emissions.getValue(entry), Double::sum);
            }
            distribution.forEach(splitDistributions::addEntry);
            splitDistributions.endRow();
        }
        if (startEntry < 0) {
            return;
        }
        double startProbability = pomdp.getStartDistribution().getValue(startEntry);
        if (pomdp.getSpaces().isStartObserved()) {
            addScaledSplit(startDistribution, firstRow, startProbability);
        } else {
            startDistribution.addEntry(toMdpState.applyAsInt(pomdp.getStartInput(startEntry)), startProbability);
        }
    }

    private int addMdpState(int state, int input) {
        budget.consumeWork((long) WORK_PER_ENTRY * actionCount);
        allowedActions.put(String.valueOf(pomdpStates.size()), masks.get(maskIndexByInput[input]));
        pomdpStates.add(state);
        return pomdpStates.size() - 1;
    }

    private CsrMatrix buildTransitions() {
        CsrMatrix pomdpTransitions = pomdp.getTransitions();
        CsrMatrixBuilder transitions =
                new CsrMatrixBuilder(pomdpStates.size() * actionCount, pomdpTransitions.getEntryCount());
        for (int mdpState = 0; mdpState < pomdpStates.size(); mdpState++) {
            for (int action = 0; action < actionCount; action++) {
                int previousEntryCount = transitions.getEntryCount();
                int row = pomdp.getTransitionRow(pomdpStates.get(mdpState), action);
                for (int entry = pomdpTransitions.getRowStart(row); entry < pomdpTransitions.getRowEnd(row); entry++) {
                    addScaledSplit(
                            transitions,
                            pomdp.getEmissionRow(action, pomdpTransitions.getColumn(entry)),
                            pomdpTransitions.getValue(entry));
                }
                transitions.endRow();
                budget.consumeWork((long) WORK_PER_ENTRY * (transitions.getEntryCount() - previousEntryCount));
            }
        }
        return transitions.build();
    }

    private void addScaledSplit(CsrMatrixBuilder target, int emissionRow, double probability) {
        for (int entry = splitDistributions.getRowStart(emissionRow);
                entry < splitDistributions.getRowEnd(emissionRow);
                entry++) {
            target.addEntry(splitDistributions.getColumn(entry), probability * splitDistributions.getValue(entry));
        }
    }

    private static Model assembleModel(
            Model pomdp,
            CsrMatrix startDistribution,
            CsrMatrix transitions,
            IntUnaryOperator toPomdpState,
            Map<String, List<String>> allowedActions) {
        NameIndex actions = pomdp.getSpaces().getActions();
        NameIndex states = NameIndex.ofNumbered(transitions.getRowCount() / actions.size());
        CsrMatrixBuilder identityEmissions = new CsrMatrixBuilder(states.size(), states.size());
        for (int state = 0; state < states.size(); state++) {
            identityEmissions.addEntry(state, 1);
            identityEmissions.endRow();
        }
        return new Model(
                states,
                new Spaces(states, actions, true).withAllowedActions(allowedActions),
                pomdp.getDiscount(),
                ObjectiveSense.REWARD,
                new Dynamics(startDistribution, transitions, identityEmissions.build()),
                (action, state, _, _) -> pomdp.getExpectedReward(toPomdpState.applyAsInt(state), action));
    }
}

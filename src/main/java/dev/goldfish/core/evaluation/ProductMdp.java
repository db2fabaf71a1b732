package dev.goldfish.core.evaluation;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The reachable product of a model and a policy's memory. It depends only on the policy's support, and is valid for
 * any policy whose support is a subset of it. Instances are thread-safe after construction.
 *
 * <ul>
 *   <li>A <i>product state</i> is a memory state and an {@linkplain ObservationClasses augmented state}.
 *   <li>An <i>information set</i> is a memory state and an observation class. The agent cannot distinguish its product
 *       states.
 *   <li>An <i>entry group</i> is the policy entries of an information set that select the same action and next memory
 *       state.
 *   <li>A <i>product action</i> is a model state, an action and a next memory state. It has an expected reward and a
 *       distribution over product states.
 * </ul>
 *
 * <p>The only action of {@link #INITIAL_STATE} starts an episode and has duration 0. Transitions into a terminal state
 * lead back to it.
 */
public final class ProductMdp {
    public static final int INITIAL_STATE = 0;

    private static final int WORK_PER_ENTRY = 20;
    private static final int BYTES_PER_ENTRY = 32;
    /** Includes the state's elements in the solver's vectors. */
    private static final int BYTES_PER_STATE = 256;

    private final long maxEntryCount;
    private final CsrMatrix entryGroups = new CsrMatrix();
    private final CsrMatrix transitions = new CsrMatrix();
    private final DoubleArrayList rewards = new DoubleArrayList();
    /** The first entry group of each product state. */
    private final IntArrayList firstEntryGroups = new IntArrayList();
    /** The start of each product state's range in {@link #productActions}. */
    private final IntArrayList actionOffsets = IntArrayList.from(0);

    private final IntArrayList productActions = new IntArrayList();

    public ProductMdp(Model model, Policy policy, WorkBudget budget) {
        budget.consumeWork(WORK_PER_ENTRY * countModelEntries(model));
        maxEntryCount = computeMaxEntryCount(model);
        new ProductMdpBuilder(model, policy, budget).buildTables();
    }

    /** Returns the entry limit for a product MDP of {@code model}, and for a chain over it. */
    public static long computeMaxEntryCount(Model model) {
        return EvaluatorConfig.DEFAULT.exact().baseEntryLimit() + 2 * countModelEntries(model);
    }

    static long countModelEntries(Model model) {
        return (long) model.getTransitions().getEntryCount()
                + model.getEmissions().getEntryCount();
    }

    long getMaxEntryCount() {
        return maxEntryCount;
    }

    public int getStateCount() {
        return firstEntryGroups.size();
    }

    /** Returns the total entry count of all tables, which is the work of one pass over them. */
    public long getEntryCount() {
        return (long) entryGroups.getEntryCount() + transitions.getEntryCount() + productActions.size();
    }

    /**
     * Returns a row per entry group, with policy entry indices as columns and input probabilities as values. Row 0
     * belongs to the initial state and is empty.
     */
    public CsrMatrix getEntryGroups() {
        return entryGroups;
    }

    /** Returns a distribution over product states for each product action. */
    public CsrMatrix getTransitions() {
        return transitions;
    }

    /** Returns the expected reward of each product action. */
    public double[] copyRewards() {
        return rewards.toArray();
    }

    public int getProductActionCount(int productState) {
        return actionOffsets.get(productState + 1) - actionOffsets.get(productState);
    }

    public int getEntryGroup(int productState, int actionIndex) {
        return firstEntryGroups.get(productState) + actionIndex;
    }

    public int getProductAction(int productState, int actionIndex) {
        return productActions.get(actionOffsets.get(productState) + actionIndex);
    }

    /** Fills the tables by breadth-first search from the initial state. */
    private final class ProductMdpBuilder {
        private final Model model;
        private final Policy policy;
        private final PolicyMemory memory;
        private final WorkBudget budget;
        private final ObservationClasses observationClasses;
        private final PairIndex productStateIndex;
        private final PairIndex informationSetIndex;
        private final PairIndex productActionIndex;
        private final IntArrayList groupOffsets = IntArrayList.from(0, 1);
        private final IntArrayList groupActions = IntArrayList.from(0);
        private final IntArrayList groupNextMemoryStates = IntArrayList.from(0);

        ProductMdpBuilder(Model model, Policy policy, WorkBudget budget) {
            this.model = model;
            this.policy = policy;
            this.budget = budget;
            memory = policy.getMemory();
            observationClasses = new ObservationClasses(model);
            productStateIndex =
                    new PairIndex(memory.getMemoryStateCount(), observationClasses.getAugmentedStateCount());
            informationSetIndex = new PairIndex(
                    memory.getMemoryStateCount(),
                    observationClasses.getInputDistributions().getRowCount());
            productActionIndex = new PairIndex(
                    memory.getMemoryStateCount(), model.getTransitions().getRowCount());
        }

        void buildTables() {
            addInitialState();
            for (int productState = 1; productState < productStateIndex.size(); productState++) {
                long previousEntryCount = getEntryCount();
                int augmentedState = productStateIndex.getItem(productState);
                int informationSet = getOrAddInformationSet(
                        productStateIndex.getMemoryState(productState),
                        observationClasses.getObservationClass(augmentedState));
                firstEntryGroups.add(groupOffsets.get(informationSet));
                for (int entryGroup = groupOffsets.get(informationSet);
                        entryGroup < groupOffsets.get(informationSet + 1);
                        entryGroup++) {
                    productActions.add(getOrAddProductAction(
                            groupNextMemoryStates.get(entryGroup),
                            observationClasses.getState(augmentedState),
                            groupActions.get(entryGroup)));
                }
                actionOffsets.add(productActions.size());
                budget.consumeWork(WORK_PER_ENTRY * (getEntryCount() - previousEntryCount));
                budget.reserveBytes(
                        BYTES_PER_STATE + BYTES_PER_ENTRY * (double) (getEntryCount() - previousEntryCount));
                if (getEntryCount() > maxEntryCount) {
                    throw new WorkBudgetExceededException();
                }
            }
        }

        private void addInitialState() {
            entryGroups.endRow();
            addTransitions(0, observationClasses.getStartDistribution(), 0, 1);
            transitions.endRow();
            rewards.add(0);
            firstEntryGroups.add(0);
            productActions.add(0);
            actionOffsets.add(1);
        }

        private int getOrAddInformationSet(int memoryState, int observationClass) {
            int informationSet = informationSetIndex.getOrAddIndex(memoryState, observationClass);
            if (informationSet + 1 == groupOffsets.size()) {
                for (List<WeightedPolicyEntry> group : groupPolicyEntries(memoryState, observationClass)) {
                    group.forEach(entry -> entryGroups.addEntry(
                            entry.agentState() * memory.getJointActionCount() + entry.jointAction(),
                            entry.inputProbability()));
                    entryGroups.endRow();
                    WeightedPolicyEntry representative = group.getFirst();
                    groupActions.add(memory.getAction(representative.jointAction()));
                    groupNextMemoryStates.add(
                            memory.getNextMemoryState(representative.agentState(), representative.jointAction()));
                }
                groupOffsets.add(entryGroups.getRowCount());
            }
            return informationSet;
        }

        private Iterable<List<WeightedPolicyEntry>> groupPolicyEntries(int memoryState, int observationClass) {
            Map<Long, List<WeightedPolicyEntry>> groups = new LinkedHashMap<>();
            CsrMatrix inputDistributions = observationClasses.getInputDistributions();
            for (int entry = inputDistributions.getRowStart(observationClass);
                    entry < inputDistributions.getRowEnd(observationClass);
                    entry++) {
                int agentState = memory.toAgentState(memoryState, inputDistributions.getColumn(entry));
                budget.consumeWork(memory.getJointActionCount());
                for (int jointAction = 0; jointAction < memory.getJointActionCount(); jointAction++) {
                    if (policy.getProbability(agentState, jointAction) > 0) {
                        long groupKey =
                                (long) memory.getNextMemoryState(agentState, jointAction) * memory.getJointActionCount()
                                        + memory.getAction(jointAction);
                        groups.computeIfAbsent(groupKey, _ -> new ArrayList<>())
                                .add(new WeightedPolicyEntry(
                                        agentState, jointAction, inputDistributions.getValue(entry)));
                    }
                }
            }
            return groups.values();
        }

        private int getOrAddProductAction(int nextMemoryState, int state, int action) {
            int row = model.getTransitionRow(state, action);
            int productAction = productActionIndex.getOrAddIndex(nextMemoryState, row);
            if (productAction == transitions.getRowCount()) {
                CsrMatrix modelTransitions = model.getTransitions();
                for (int entry = modelTransitions.getRowStart(row); entry < modelTransitions.getRowEnd(row); entry++) {
                    int nextState = modelTransitions.getColumn(entry);
                    if (model.isTerminal(nextState)) {
                        transitions.addEntry(INITIAL_STATE, modelTransitions.getValue(entry));
                    } else {
                        addTransitions(
                                nextMemoryState,
                                observationClasses.getAugmentedStateDistributions(),
                                model.getEmissionRow(action, nextState),
                                modelTransitions.getValue(entry));
                    }
                }
                transitions.endRow();
                rewards.add(model.getExpectedReward(state, action));
            }
            return productAction;
        }

        private void addTransitions(int memoryState, CsrMatrix distributions, int row, double probability) {
            for (int entry = distributions.getRowStart(row); entry < distributions.getRowEnd(row); entry++) {
                transitions.addEntry(
                        productStateIndex.getOrAddIndex(memoryState, distributions.getColumn(entry)),
                        probability * distributions.getValue(entry));
            }
        }
    }

    private record WeightedPolicyEntry(int agentState, int jointAction, double inputProbability) {}
}

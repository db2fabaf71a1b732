package dev.goldfish.core.evaluation;

import dev.goldfish.core.evaluation.chain.SccFinder;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Objective;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds the agent states on which a policy's value depends, from the graph of its Markov chain. */
public final class PolicyReachability {
    private static final int NO_CLOSED_CLASS = -1;
    private static final int MULTIPLE_CLOSED_CLASSES = -2;

    private final ProductMdp productMdp;
    private final int jointActionCount;
    private final CsrMatrix transitions;

    /** The components that are reachable from the initial state, in reverse topological order. */
    private final List<int[]> components;

    private PolicyReachability(Model model, Policy policy, WorkBudget budget) {
        productMdp = ChainStructure.of(model, policy, budget).productMdp();
        jointActionCount = policy.getMemory().getJointActionCount();
        transitions = new PolicyChain(productMdp, budget)
                .buildChain(policy.copyProbabilities(), 0, true)
                .transitions();
        components = SccFinder.findComponents(transitions);
    }

    /**
     * Returns the agent states that {@code policy} reaches. Under the average objective, this excludes a start row (a start
     * input or a partial window) that occurs only once and cannot select among closed classes.
     * Empty if the problem has no tabular model, or if the
     * chain exceeds the work limit or {@code heapAccount}.
     */
    public static Optional<BitSet> findRelevantAgentStates(
            Problem problem, Policy policy, Objective objective, HeapAccount heapAccount) {
        if (problem.getSubmodels().isEmpty()) {
            return Optional.empty();
        }
        BitSet relevantAgentStates = new BitSet();
        for (Model submodel : problem.getSubmodels()) {
            Optional<BitSet> reachable = findReachableAgentStates(submodel, policy, heapAccount);
            if (reachable.isEmpty()) {
                return Optional.empty();
            }
            if (objective == Objective.AVERAGE) {
                reachable.get().andNot(findIrrelevantStartRows(submodel, policy, heapAccount));
            }
            relevantAgentStates.or(reachable.get());
        }
        return Optional.of(relevantAgentStates);
    }

    private static Optional<BitSet> findReachableAgentStates(Model model, Policy policy, HeapAccount heapAccount) {
        return analyzeChain(
                model,
                policy,
                heapAccount,
                chain -> chain.collectAgentStates(chain.components.stream().flatMapToInt(Arrays::stream)));
    }

    /** Analyzes the chain with uniform start rows, because a row also selects by excluding a closed class. */
    private static BitSet findIrrelevantStartRows(Model model, Policy policy, HeapAccount heapAccount) {
        PolicyMemory memory = policy.getMemory();
        BitSet startRows = new BitSet();
        IntStream.range(memory.spaces().getStartInput(), memory.spaces().getInputCount())
                .forEach(input -> startRows.set(memory.getInitialAgentState(input)));
        if (memory instanceof ObservationWindow window) {
            IntStream.range(0, window.getAgentStateCount())
                    .takeWhile(agentState -> window.getInputs(agentState).size() < window.getLength())
                    .forEach(startRows::set);
        }
        if (startRows.isEmpty()) {
            return startRows;
        }
        double[] weights = policy.copyProbabilities();
        startRows.stream().forEach(agentState -> {
            for (int jointAction = 0; jointAction < memory.getJointActionCount(); jointAction++) {
                weights[agentState * memory.getJointActionCount() + jointAction] =
                        memory.isAllowed(agentState, jointAction) ? 1 : 0;
            }
        });
        startRows.andNot(analyzeChain(
                        model,
                        Policy.fromWeights(memory, weights),
                        heapAccount,
                        PolicyReachability::findRowsAffectingGain)
                .orElse(startRows));
        return startRows;
    }

    private static Optional<BitSet> analyzeChain(
            Model model, Policy policy, HeapAccount heapAccount, Function<PolicyReachability, BitSet> analysis) {
        WorkBudget budget = new WorkBudget(EvaluatorConfig.DEFAULT.exact().reachabilityWorkLimit(), heapAccount);
        try {
            return Optional.of(analysis.apply(new PolicyReachability(model, policy, budget)));
        } catch (WorkBudgetExceededException _) {
            return Optional.empty();
        } finally {
            budget.releaseBytes();
        }
    }

    /** A row that occurs only once affects the gain only if it is in this set. */
    private BitSet findRowsAffectingGain() {
        // The last component contains the initial state, and contains other states only if an episode can end.
        boolean episodesEnd = components.getLast().length > 1;
        int[] closedClasses = findClosedClassByState();
        return collectAgentStates(components.stream()
                .flatMapToInt(Arrays::stream)
                .filter(state -> episodesEnd || closedClasses[state] == MULTIPLE_CLOSED_CLASSES));
    }

    /**
     * Returns the component index of the closed class that each state leads to, or {@link #MULTIPLE_CLOSED_CLASSES}.
     */
    private int[] findClosedClassByState() {
        int[] closedClasses = new int[transitions.getRowCount()];
        Arrays.fill(closedClasses, NO_CLOSED_CLASS);
        for (int componentIndex = 0; componentIndex < components.size(); componentIndex++) {
            int closedClass = NO_CLOSED_CLASS;
            for (int state : components.get(componentIndex)) {
                for (int entry = transitions.getRowStart(state); entry < transitions.getRowEnd(state); entry++) {
                    int successorClass = closedClasses[transitions.getColumn(entry)];
                    if (successorClass != NO_CLOSED_CLASS && successorClass != closedClass) {
                        closedClass = closedClass == NO_CLOSED_CLASS ? successorClass : MULTIPLE_CLOSED_CLASSES;
                    }
                }
            }
            for (int state : components.get(componentIndex)) {
                closedClasses[state] = closedClass == NO_CLOSED_CLASS ? componentIndex : closedClass;
            }
        }
        return closedClasses;
    }

    private BitSet collectAgentStates(IntStream productStates) {
        BitSet groups = new BitSet();
        productStates.forEach(productState -> groups.set(
                productMdp.getEntryGroup(productState, 0),
                productMdp.getEntryGroup(productState, productMdp.getProductActionCount(productState))));
        CsrMatrix entryGroups = productMdp.getEntryGroups();
        BitSet agentStates = new BitSet();
        groups.stream()
                .flatMap(group -> IntStream.range(entryGroups.getRowStart(group), entryGroups.getRowEnd(group)))
                .forEach(entry -> agentStates.set(entryGroups.getColumn(entry) / jointActionCount));
        return agentStates;
    }
}

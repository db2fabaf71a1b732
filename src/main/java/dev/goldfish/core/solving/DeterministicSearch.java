package dev.goldfish.core.solving;

import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.solving.ExactSearchConfig.DeterministicSearchConfig;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * Searches for the best deterministic policy: by enumeration if the work limit allows, otherwise by iterated local
 * search that changes one agent state at a time.
 */
final class DeterministicSearch {
    private static final DeterministicSearchConfig CONFIG = ExactSearchConfig.DEFAULT.deterministicSearch();

    private final SearchProblem searchProblem;
    private final long workLimit;
    private final WorkBudget budget = WorkBudget.createUnlimited();
    private final GradientEvaluator evaluator;
    private final int jointActionCount;
    /** The allowed entry indices of each agent state. */
    private final int[][] allowedEntries;
    /** The current policy: for each agent state, an index into its allowed entries. */
    private int[] selection;

    private int[] bestSelection;
    private EvaluatedPolicy best = EvaluatedPolicy.NONE;
    private boolean exhaustive;
    private int fallbackCount;

    DeterministicSearch(SearchProblem searchProblem) {
        this.searchProblem = searchProblem;
        workLimit = searchProblem.getShortSearchWorkLimit();
        evaluator = new GradientEvaluator(searchProblem, budget);
        PolicyMemory memory = searchProblem.getMemory();
        jointActionCount = memory.getJointActionCount();
        allowedEntries = new int[memory.getAgentStateCount()][];
        Arrays.setAll(
                allowedEntries,
                agentState -> IntStream.range(agentState * jointActionCount, (agentState + 1) * jointActionCount)
                        .filter(entryIndex -> memory.isAllowed(agentState, entryIndex % jointActionCount))
                        .toArray());
        selection = new int[memory.getAgentStateCount()];
        bestSelection = selection;
    }

    /** Starts from the most probable joint action of each agent state in {@code initialPolicy}. */
    EvaluatedPolicy findBestPolicy(double[] initialPolicy, long seed) {
        double policyCount = 1;
        for (int agentState : searchProblem.getReachableAgentStates()) {
            int[] entries = allowedEntries[agentState];
            policyCount *= entries.length;
            for (int index = 0; index < entries.length; index++) {
                if (initialPolicy[entries[index]] > initialPolicy[entries[selection[agentState]]]) {
                    selection[agentState] = index;
                }
            }
        }
        double value = evaluateSelection();
        exhaustive = policyCount == 1
                || policyCount * (double) budget.getConsumedWork()
                        <= CONFIG.exhaustiveWorkFactor() * (double) workLimit;
        if (exhaustive) {
            enumeratePolicies();
        } else {
            runIteratedLocalSearch(value, Seeds.createGenerator(seed));
        }
        evaluator.computeValue(best.probabilities(), searchProblem.getTrueObjective());
        return new EvaluatedPolicy(
                best.probabilities(), best.value(), evaluator.computeGradient().occupancy());
    }

    boolean isExhaustive() {
        return exhaustive;
    }

    /** Enumerates all deterministic policies with a mixed-radix counter. */
    private void enumeratePolicies() {
        int[] agentStates = searchProblem.getReachableAgentStates();
        Arrays.fill(selection, 0);
        for (int digit = 0; digit < agentStates.length; ) {
            evaluateSelection();
            for (digit = 0;
                    digit < agentStates.length
                            && ++selection[agentStates[digit]] == allowedEntries[agentStates[digit]].length;
                    digit++) {
                selection[agentStates[digit]] = 0;
            }
        }
    }

    private void runIteratedLocalSearch(double initialValue, UniformRandomProvider random) {
        int[] agentStates = searchProblem.getReachableAgentStates();
        for (double value = initialValue; budget.getConsumedWork() < workLimit; value = evaluateSelection()) {
            double previousValue;
            do {
                previousValue = value;
                for (int agentState : agentStates) {
                    value = improveAgentState(agentState, value);
                }
            } while (value > previousValue);
            selection = bestSelection.clone();
            for (int i = CONFIG.minPerturbationCount() + random.nextInt(agentStates.length); i > 0; i--) {
                int agentState = agentStates[random.nextInt(agentStates.length)];
                selection[agentState] = random.nextInt(allowedEntries[agentState].length);
            }
        }
    }

    private double improveAgentState(int agentState, double value) {
        int currentIndex = selection[agentState];
        int bestIndex = currentIndex;
        double bestValue = value;
        for (int index = 0;
                index < allowedEntries[agentState].length && budget.getConsumedWork() < workLimit;
                index++) {
            selection[agentState] = index;
            double candidateValue = index == currentIndex ? value : evaluateSelection();
            if (searchProblem.isImprovement(candidateValue, bestValue)) {
                bestIndex = index;
                bestValue = candidateValue;
            }
        }
        selection[agentState] = bestIndex;
        return bestValue;
    }

    /** Evaluates the current policy, and records it if it is the best so far. */
    private double evaluateSelection() {
        double[] policy = new double[selection.length * jointActionCount];
        for (int agentState = 0; agentState < selection.length; agentState++) {
            policy[allowedEntries[agentState][selection[agentState]]] = 1;
        }
        double value = evaluator.computeValue(policy, searchProblem.getTrueObjective());
        if (exhaustive && !evaluator.hasConverged()) {
            value = evaluateWithFallback(policy);
        }
        if (searchProblem.isImprovement(value, best.value()) || !best.isPresent()) {
            best = new EvaluatedPolicy(policy, value, new double[0]);
            bestSelection = selection.clone();
        }
        return value;
    }

    /**
     * Evaluates a policy whose chain mixes too slowly for the iterative solver. If this also fails, the search is no
     * longer exhaustive.
     */
    private double evaluateWithFallback(double[] policy) {
        OptionalDouble value = fallbackCount++ < CONFIG.maxFallbackCount()
                ? searchProblem.computeExactValue(policy, workLimit / CONFIG.maxFallbackCount())
                : OptionalDouble.empty();
        exhaustive = value.isPresent();
        return value.orElse(Double.NEGATIVE_INFINITY);
    }
}

package dev.goldfish.core.solving;

import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import java.util.Arrays;

/** Solves the {@link UnderlyingMdp} of a model by policy iteration (Howard, 1960). */
final class MdpPolicyIteration {
    private static final double INITIAL_TERMINATION_PROBABILITY = 1e-3;

    private final Model model;
    private final WorkBudget budget;

    MdpPolicyIteration(Model pomdp, WorkBudget budget) {
        this.budget = budget;
        model = UnderlyingMdp.createModel(pomdp, budget);
    }

    Model getModel() {
        return model;
    }

    /**
     * Solves shorter horizons first, because at the longest horizon the value differences between closed classes
     * exceed all other differences by many orders of magnitude.
     */
    Policy computeOptimalPolicy(OptimalityCriterion criterion) {
        SearchProblem searchProblem = new SearchProblem(model, criterion, new Memoryless(model.getSpaces()), budget);
        GradientEvaluator evaluator = new GradientEvaluator(searchProblem, budget);
        double[] policy = searchProblem.getUniformPolicy().copyProbabilities();
        SurrogateObjective trueObjective = searchProblem.getTrueObjective();
        SurrogateObjective objective = new SurrogateObjective(
                Math.max(trueObjective.terminationProbability(), INITIAL_TERMINATION_PROBABILITY), 0);
        while (true) {
            evaluator.computeValue(policy, objective);
            double[] qValues = evaluator.computeGradient().qValues();
            if (!evaluator.hasConverged() || improvePolicy(policy, qValues, searchProblem)) {
                continue;
            }
            if (objective.equals(trueObjective)) {
                return new Policy(searchProblem.getMemory(), policy);
            }
            objective = objective.annealToward(trueObjective);
        }
    }

    /** Makes {@code policy} greedy in each agent state where that improves it, and returns whether it changed. */
    private static boolean improvePolicy(double[] policy, double[] qValues, SearchProblem searchProblem) {
        int actionCount = searchProblem.getMemory().getJointActionCount();
        boolean changed = false;
        for (int agentState : searchProblem.getReachableAgentStates()) {
            int bestEntry = agentState * actionCount;
            double stateValue = 0;
            for (int entryIndex = agentState * actionCount; entryIndex < (agentState + 1) * actionCount; entryIndex++) {
                bestEntry = qValues[entryIndex] > qValues[bestEntry] ? entryIndex : bestEntry;
                // A forbidden action has probability 0 and a Q-value of negative infinity.
                stateValue += policy[entryIndex] == 0 ? 0 : policy[entryIndex] * qValues[entryIndex];
            }
            if (qValues[bestEntry]
                    > stateValue
                            + searchProblem.computeTolerance(
                                    Math.abs(stateValue) + 10 * searchProblem.getMaxAbsoluteReward())) {
                Arrays.fill(policy, agentState * actionCount, (agentState + 1) * actionCount, 0);
                policy[bestEntry] = 1;
                changed = true;
            }
        }
        return changed;
    }
}

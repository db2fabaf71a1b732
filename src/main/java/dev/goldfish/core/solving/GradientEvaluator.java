package dev.goldfish.core.solving;

import static dev.goldfish.core.evaluation.ProductMdp.INITIAL_STATE;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.evaluation.PolicyChain;
import dev.goldfish.core.evaluation.ProductMdp;
import dev.goldfish.core.evaluation.chain.LinearSolver;
import dev.goldfish.core.evaluation.chain.Vectors;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.model.CsrMatrix;
import java.util.List;

/**
 * Computes the value and the gradient of one policy at a time. One solve returns the occupancy of the product states,
 * and hence the value. A second returns their values, and hence the gradient P(m)·Q(m, a) of Jaakkola, Singh and Jordan
 * (1995).
 */
final class GradientEvaluator implements Checkpointable {
    /** An agent state with a lower occupancy counts as unvisited. */
    static final double MIN_OCCUPANCY = 1e-20;

    private static final int WORK_PER_POLICY = 600;
    private static final int WORK_PER_POLICY_ENTRY = 30;
    /** Added to the occupancy of every product state, so that unvisited agent states also have Q-values. */
    private static final double OCCUPANCY_EPSILON = 1e-30;

    private final SearchProblem searchProblem;
    private final WorkBudget budget;
    private final List<SubmodelEvaluator> evaluators;

    GradientEvaluator(SearchProblem searchProblem, WorkBudget budget) {
        this.searchProblem = searchProblem;
        this.budget = budget;
        evaluators = searchProblem.getSubmodels().stream()
                .map(SubmodelEvaluator::new)
                .toList();
    }

    /** Returns negative infinity if the iterative solver does not converge, so that a search rejects the policy. */
    double computeValue(double[] probabilities, SurrogateObjective objective) {
        budget.consumeWork(WORK_PER_POLICY + probabilities.length);
        double value = 0;
        for (SubmodelEvaluator evaluator : evaluators) {
            value += evaluator.computeValue(probabilities, objective);
        }
        return hasConverged() ? value : Double.NEGATIVE_INFINITY;
    }

    /** Returns the gradient at the policy last passed to {@link #computeValue}. */
    PolicyGradient computeGradient() {
        int jointActionCount = searchProblem.getMemory().getJointActionCount();
        double[] qValues = Vectors.createFilled(searchProblem.getMemory().getEntryCount(), Double.NEGATIVE_INFINITY);
        double[] gradient = new double[qValues.length];
        double[] weights = new double[qValues.length];
        budget.consumeWork(WORK_PER_POLICY + (long) WORK_PER_POLICY_ENTRY * qValues.length);
        evaluators.forEach(evaluator -> evaluator.accumulateGradient(gradient, weights));
        double[] agentOccupancy = new double[searchProblem.getMemory().getAgentStateCount()];
        for (int agentState : searchProblem.getReachableAgentStates()) {
            for (int i = agentState * jointActionCount; i < (agentState + 1) * jointActionCount; i++) {
                // Every submodel takes every step, so their Q-values add up and their occupancies are equal.
                agentOccupancy[agentState] = Math.max(agentOccupancy[agentState], weights[i] / evaluators.size());
                qValues[i] = weights[i] > 0 ? gradient[i] * evaluators.size() / weights[i] : qValues[i];
            }
        }
        return new PolicyGradient(agentOccupancy, qValues);
    }

    /** Returns whether the last value and gradient are accurate to {@link SearchProblem#computeTolerance}. */
    boolean hasConverged() {
        return evaluators.stream().allMatch(evaluator -> evaluator.solver.hasConverged());
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        evaluators.forEach(evaluator -> evaluator.solver.serialize(codec));
    }

    private final class SubmodelEvaluator {
        private final CompiledSubmodel submodel;
        private final ProductMdp productMdp;
        private final PolicyChain policyChain;
        private final LinearSolver solver;
        private final double[] durations;
        private double[] actionRewards = {};
        private double[] stateRewards = {};
        private double[] occupancy = {};
        private double discount;
        private double gain;

        SubmodelEvaluator(CompiledSubmodel submodel) {
            this.submodel = submodel;
            productMdp = submodel.getProductMdp();
            policyChain = new PolicyChain(productMdp, budget);
            solver = submodel.createSolver(budget);
            durations = policyChain.createDurations();
        }

        double computeValue(double[] probabilities, SurrogateObjective objective) {
            solver.setChain(policyChain.buildChain(
                    probabilities, objective.terminationProbability(), searchProblem.isAverageReward()));
            discount = 1 - objective.terminationProbability();
            actionRewards = submodel.getRewards(objective);
            stateRewards = policyChain.computeExpectations(actionRewards);
            occupancy = solver.solveOccupancy();
            if (!searchProblem.isAverageReward()) {
                return Vectors.dot(occupancy, stateRewards);
            }
            double totalDuration = Vectors.dot(occupancy, durations);
            for (int productState = 0; productState < occupancy.length; productState++) {
                occupancy[productState] /= totalDuration;
            }
            gain = Vectors.dot(occupancy, stateRewards);
            return gain;
        }

        void accumulateGradient(double[] gradient, double[] weights) {
            budget.consumeWork(2 * productMdp.getEntryCount());
            double[] actionValues = computeActionValues();
            CsrMatrix entryGroups = productMdp.getEntryGroups();
            double[] groupValueSums = new double[entryGroups.getRowCount()];
            double[] groupWeights = new double[entryGroups.getRowCount()];
            for (int productState = 1; productState < occupancy.length; productState++) {
                double weight = occupancy[productState] + OCCUPANCY_EPSILON;
                for (int i = 0, actionCount = productMdp.getProductActionCount(productState); i < actionCount; i++) {
                    int entryGroup = productMdp.getEntryGroup(productState, i);
                    groupValueSums[entryGroup] += weight * actionValues[productMdp.getProductAction(productState, i)];
                    groupWeights[entryGroup] += weight;
                }
            }
            for (int entryGroup = 1; entryGroup < entryGroups.getRowCount(); entryGroup++) {
                entryGroups.addScaledRow(gradient, entryGroup, groupValueSums[entryGroup]);
                entryGroups.addScaledRow(weights, entryGroup, groupWeights[entryGroup]);
            }
        }

        /**
         * Subtracts the gain from the rewards under the average objective, or the values would be too large to resolve
         * their differences.
         */
        private double[] computeActionValues() {
            double[] relativeRewards = stateRewards.clone();
            Vectors.addScaled(relativeRewards, -gain, durations);
            double[] stateValues = solver.solveValues(relativeRewards);
            if (!searchProblem.isAverageReward()) {
                stateValues[INITIAL_STATE] = 0;
            }
            double[] actionValues = new double[actionRewards.length];
            for (int productAction = 0; productAction < actionValues.length; productAction++) {
                actionValues[productAction] = actionRewards[productAction]
                        - gain
                        + discount * productMdp.getTransitions().dotRow(productAction, stateValues);
            }
            return actionValues;
        }
    }
}

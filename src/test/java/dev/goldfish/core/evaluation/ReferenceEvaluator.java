package dev.goldfish.core.evaluation;

import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import org.ejml.simple.SimpleMatrix;

/** Computes values from their definitions with EJML, on the dense chain over (agent state, model state) pairs. */
public final class ReferenceEvaluator {
    /** A learned policy can leave a set of states with a probability of 10⁻¹⁰ or less per step. */
    private static final int SQUARING_COUNT = 60;

    private final Model model;
    private final PolicyMemory memory;
    private final int productStateCount;
    private final SimpleMatrix startDistribution;
    private final SimpleMatrix transitions;
    private final SimpleMatrix terminationProbabilities;
    private final SimpleMatrix rewards;

    public ReferenceEvaluator(Model model, Policy policy) {
        this.model = model;
        memory = policy.getMemory();
        productStateCount = memory.getAgentStateCount() * model.getStates().size();
        startDistribution = new SimpleMatrix(1, productStateCount);
        transitions = new SimpleMatrix(productStateCount, productStateCount);
        terminationProbabilities = new SimpleMatrix(productStateCount, 1);
        rewards = new SimpleMatrix(productStateCount, 1);
        forEachEntry(model.getStartDistribution(), 0, (state, startProbability) -> {
            if (model.getSpaces().isStartObserved()) {
                forEachEntry(
                        model.getEmissions(),
                        state,
                        (observation, p) ->
                                startDistribution.set(toProductState(observation, state), startProbability * p));
            } else {
                startDistribution.set(toProductState(model.getSpaces().getStartInput(), state), startProbability);
            }
        });
        for (int source = 0; source < productStateCount; source++) {
            for (int jointAction = 0; jointAction < memory.getJointActionCount(); jointAction++) {
                addJointAction(
                        source, jointAction, policy.getProbability(source % memory.getAgentStateCount(), jointAction));
            }
        }
    }

    private void addJointAction(int source, int jointAction, double actionProbability) {
        int state = source / memory.getAgentStateCount();
        int action = memory.getAction(jointAction);
        addToElement(rewards, source, 0, actionProbability * model.getExpectedReward(state, action));
        forEachEntry(model.getTransitions(), model.getTransitionRow(state, action), (nextState, p) -> {
            if (model.isTerminal(nextState)) {
                addToElement(terminationProbabilities, source, 0, actionProbability * p);
                return;
            }
            forEachEntry(model.getEmissions(), model.getEmissionRow(action, nextState), (observation, q) -> {
                int target = toProductState(
                        memory.getNextAgentState(source % memory.getAgentStateCount(), jointAction, observation),
                        nextState);
                addToElement(transitions, source, target, actionProbability * p * q);
            });
        });
    }

    public double computeDiscountedReturn(double discount) {
        return startDistribution.dot(SimpleMatrix.identity(productStateCount)
                .minus(transitions.scale(discount))
                .solve(rewards));
    }

    /** Uses the lazy chain (I + P) / 2, which is aperiodic and has the same Cesàro limit. */
    public double computeAverageReward() {
        SimpleMatrix power = transitions
                .plus(terminationProbabilities.mult(startDistribution))
                .plus(SimpleMatrix.identity(productStateCount))
                .scale(0.5);
        for (int i = 0; i < SQUARING_COUNT; i++) {
            power = normalizeRows(power.mult(power));
        }
        return startDistribution.dot(power.mult(rewards));
    }

    /** Returns the expected reward of the first 2⁶⁰ steps. */
    public double computeTotalReturn() {
        SimpleMatrix power = transitions;
        SimpleMatrix partialSums = rewards;
        for (int i = 0; i < SQUARING_COUNT; i++) {
            partialSums = partialSums.plus(power.mult(partialSums));
            power = power.mult(power);
        }
        return startDistribution.dot(partialSums);
    }

    /** Prevents the growth of rounding errors. */
    private static SimpleMatrix normalizeRows(SimpleMatrix matrix) {
        SimpleMatrix rowSums = matrix.mult(SimpleMatrix.ones(matrix.getNumCols(), 1));
        return matrix.elementOp((int row, int _, double value) -> value / rowSums.get(row));
    }

    private int toProductState(int agentState, int state) {
        return state * memory.getAgentStateCount() + agentState;
    }

    private static void addToElement(SimpleMatrix matrix, int row, int column, double increment) {
        matrix.set(row, column, matrix.get(row, column) + increment);
    }

    private interface MatrixEntryConsumer {
        void accept(int column, double value);
    }

    private static void forEachEntry(CsrMatrix matrix, int row, MatrixEntryConsumer action) {
        for (int entry = matrix.getRowStart(row); entry < matrix.getRowEnd(row); entry++) {
            action.accept(matrix.getColumn(entry), matrix.getValue(entry));
        }
    }
}

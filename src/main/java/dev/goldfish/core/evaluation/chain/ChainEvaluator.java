package dev.goldfish.core.evaluation.chain;

import dev.goldfish.core.evaluation.chain.LinearSolver.BoundedVector;
import dev.goldfish.core.evaluation.chain.LinearSolverConfig.SolverSelectionConfig;
import dev.goldfish.core.model.CsrMatrix;
import java.util.DoubleSummaryStatistics;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Computes the value of state 0 of a chain, with an error bound. Strongly connected components are solved in reverse
 * topological order, so periodic chains and multiple closed classes need no special handling.
 */
public final class ChainEvaluator {
    private static final SolverSelectionConfig CONFIG = LinearSolverConfig.DEFAULT.selection();
    private static final int WORK_PER_COMPONENT = 500;

    private final MarkovChain chain;
    private final RewardVectors rewardVectors;
    private final @Nullable SymbolicFactorization chainFactorization;
    private final WorkBudget budget;
    private final double[] values;
    private final double[] errorBounds;
    /** The index of each state within its component. */
    private final int[] localIndices;

    /** @param chainFactorization covers the entire chain; if null, an ordering is computed for each component */
    public ChainEvaluator(
            MarkovChain chain,
            RewardVectors rewardVectors,
            @Nullable SymbolicFactorization chainFactorization,
            WorkBudget budget) {
        this.chain = chain;
        this.rewardVectors = rewardVectors;
        this.chainFactorization = chainFactorization;
        this.budget = budget;
        values = new double[chain.getStateCount()];
        errorBounds = new double[chain.getStateCount()];
        localIndices = new int[chain.getStateCount()];
    }

    /** Returns the relative error of each reward, assuming that rounding errors accumulate as a random walk. */
    public static double estimateRoundingError(int stateCount) {
        return Math.ulp(1.0) * Math.sqrt(stateCount);
    }

    /** Returns the expected total reward until termination, or null if a reachable closed class has nonzero rewards. */
    public @Nullable BoundedValue computeTotalReward() {
        for (int[] states : SccFinder.findComponents(chain.transitions())) {
            StronglyConnectedComponent component = new StronglyConnectedComponent(states);
            double[] absoluteRewards = component.extractSubvector(rewardVectors.absoluteRewards());
            if (!component.subchain.isClosed()) {
                component.solveTransientValues(component.extractSubvector(rewardVectors.rewards()), absoluteRewards);
            } else if (Vectors.computeMaxNorm(absoluteRewards) > 0) {
                return null;
            }
        }
        return new BoundedValue(values[0], errorBounds[0]);
    }

    /** Returns the long-run reward per step of a chain that never terminates. */
    public BoundedValue computeAverageReward() {
        for (int[] states : SccFinder.findComponents(chain.transitions())) {
            StronglyConnectedComponent component = new StronglyConnectedComponent(states);
            if (component.subchain.isClosed()) {
                component.setAllValues(component.computeGain());
            } else if (component.exitValues.getMin() == component.exitValues.getMax()) {
                component.setAllValues(new BoundedValue(component.exitValues.getMin(), component.maxExitError));
            } else {
                component.solveTransientValues(new double[states.length], new double[states.length]);
            }
        }
        return new BoundedValue(values[0], errorBounds[0]);
    }

    /** A component as a subchain that terminates on leaving the component, with the successor's value as a reward. */
    private final class StronglyConnectedComponent {
        private final int[] states;
        private final MarkovChain subchain;
        private final double[] stepRewards;
        private final double[] stepErrors;
        private final DoubleSummaryStatistics exitValues = new DoubleSummaryStatistics();
        private double maxExitError;

        StronglyConnectedComponent(int[] states) {
            this.states = states;
            stepRewards = new double[states.length];
            stepErrors = new double[states.length];
            int transitionCount = 0;
            for (int index = 0; index < states.length; index++) {
                localIndices[states[index]] = index;
                transitionCount += chain.transitions().getRowLength(states[index]);
            }
            subchain = new MarkovChain(states.length, states.length == 1 ? 0 : transitionCount);
            for (int index = 0; index < states.length; index++) {
                addSubchainRow(index);
            }
            budget.consumeWork(WORK_PER_COMPONENT + 8 * subchain.getWorkPerPass());
        }

        private void addSubchainRow(int index) {
            CsrMatrix transitions = chain.transitions();
            int state = states[index];
            subchain.terminationProbabilities()[index] = chain.terminationProbabilities()[state];
            for (int entry = transitions.getRowStart(state); entry < transitions.getRowEnd(state); entry++) {
                int nextState = transitions.getColumn(entry);
                double probability = transitions.getValue(entry);
                if (findLocalIndex(nextState) >= 0) {
                    subchain.transitions().addEntry(localIndices[nextState], probability);
                } else {
                    subchain.terminationProbabilities()[index] += probability;
                    stepRewards[index] += probability * values[nextState];
                    stepErrors[index] += probability * (errorBounds[nextState] + Math.ulp(values[nextState]));
                    exitValues.accept(values[nextState]);
                    maxExitError = Math.max(maxExitError, errorBounds[nextState]);
                }
            }
            subchain.transitions().endRow();
        }

        /** Returns the index of {@code state} in this component, or -1. */
        private int findLocalIndex(int state) {
            int index = localIndices[state];
            return index < states.length && states[index] == state ? index : -1;
        }

        double[] extractSubvector(double[] vector) {
            double[] subvector = new double[states.length];
            for (int index = 0; index < states.length; index++) {
                subvector[index] = vector[states[index]];
            }
            return subvector;
        }

        void setAllValues(BoundedValue value) {
            for (int state : states) {
                values[state] = value.value();
                errorBounds[state] = value.errorBound();
            }
        }

        BoundedValue computeGain() {
            double[] rewards = extractSubvector(rewardVectors.rewards());
            double[] rewardErrors = new double[states.length];
            Vectors.addScaled(
                    rewardErrors,
                    estimateRoundingError(states.length),
                    extractSubvector(rewardVectors.absoluteRewards()));
            return states.length == 1
                    ? new BoundedValue(rewards[0], rewardErrors[0])
                    : solveSubchain(solver ->
                            solver.solveGain(rewards, rewardErrors, extractSubvector(rewardVectors.durations())));
        }

        /** Sets each state's value to the expected reward within the component plus the expected exit value. */
        void solveTransientValues(double[] rewards, double[] absoluteRewards) {
            Vectors.addScaled(stepRewards, 1, rewards);
            Vectors.addScaled(stepErrors, estimateRoundingError(states.length), absoluteRewards);
            if (states.length == 1) {
                double exitProbability = subchain.terminationProbabilities()[0];
                setAllValues(new BoundedValue(stepRewards[0] / exitProbability, stepErrors[0] / exitProbability));
                return;
            }
            BoundedVector solution = solveSubchain(solver -> solver.solveBoundedValues(stepRewards, stepErrors));
            for (int index = 0; index < states.length; index++) {
                values[states[index]] = solution.values()[index];
                errorBounds[states[index]] = solution.errorBounds()[index];
            }
        }

        /**
         * Tries a cheap factorization, a short iteration, an expensive factorization and a long iteration, in that
         * order. Factorization suits path and grid graphs, and iteration suits fast-mixing chains.
         */
        private <T> T solveSubchain(Function<LinearSolver, T> operation) {
            SymbolicFactorization factorization = chainFactorization != null
                    ? chainFactorization.restrictToStates(states, this::findLocalIndex)
                    : SymbolicFactorization.findWithinWorkLimit(
                            CONFIG.directBaseWork() + CONFIG.directPassCount() * subchain.getWorkPerPass(),
                            subchain,
                            budget);
            if (factorization == null) {
                LinearSolver solver = new IterativeSolver(states.length, CONFIG.initialSweepLimit(), budget);
                solver.setChain(subchain);
                T solution = operation.apply(solver);
                if (solver.hasConverged()) {
                    return solution;
                }
                factorization =
                        SymbolicFactorization.findWithinWorkLimit(budget.getRemainingWork() / 2, subchain, budget);
            }
            LinearSolver solver = factorization == null
                    ? new IterativeSolver(states.length, CONFIG.fallbackSweepLimit(), budget)
                    : new DirectSolver(factorization, budget);
            solver.setChain(subchain);
            return operation.apply(solver);
        }
    }
}

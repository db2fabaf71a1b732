package dev.goldfish.core.evaluation;

import static dev.goldfish.core.evaluation.ProductMdp.INITIAL_STATE;

import dev.goldfish.core.evaluation.chain.MarkovChain;
import dev.goldfish.core.evaluation.chain.Vectors;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.model.CsrMatrix;

/** Builds the Markov chain that a policy induces on a {@link ProductMdp}, reusing its buffers for each policy. */
public final class PolicyChain {
    /** Covers the transition in the chain, in its transpose and in a symbolic factorization. */
    private static final double BYTES_PER_TRANSITION = 24;

    private final ProductMdp productMdp;
    private final WorkBudget budget;
    private final MarkovChain chain;
    private final double[] groupProbabilities;
    private final double[] denseRow;
    private final int[] successors;

    public PolicyChain(ProductMdp productMdp, WorkBudget budget) {
        this.productMdp = productMdp;
        this.budget = budget;
        chain = new MarkovChain(
                productMdp.getStateCount(), productMdp.getTransitions().getEntryCount());
        groupProbabilities = new double[productMdp.getEntryGroups().getRowCount()];
        denseRow = new double[productMdp.getStateCount()];
        successors = new int[productMdp.getStateCount() + 1];
    }

    /**
     * Rebuilds the chain for a policy's {@code probabilities}. The returned instance is overwritten by the next call.
     *
     * @param terminationProbability per step: 1 minus the discount
     * @param continuing whether the end of an episode starts a new episode instead of terminating the chain
     */
    public MarkovChain buildChain(double[] probabilities, double terminationProbability, boolean continuing) {
        budget.consumeWork(productMdp.getEntryCount());
        groupProbabilities[0] = 1;
        for (int entryGroup = 1; entryGroup < groupProbabilities.length; entryGroup++) {
            groupProbabilities[entryGroup] = productMdp.getEntryGroups().dotRow(entryGroup, probabilities);
        }
        chain.transitions().clear();
        for (int productState = 0; productState < chain.getStateCount(); productState++) {
            addRow(productState, productState == INITIAL_STATE ? 0 : terminationProbability, continuing);
            if (chain.transitions().getEntryCount() > productMdp.getMaxEntryCount()) {
                throw new WorkBudgetExceededException();
            }
        }
        return chain;
    }

    private void addRow(int productState, double terminationProbability, boolean continuing) {
        int successorCount = accumulateTransitions(productState, 1 - terminationProbability);
        budget.reserveBytes(BYTES_PER_TRANSITION * successorCount);
        chain.terminationProbabilities()[productState] =
                terminationProbability + (continuing ? 0 : denseRow[INITIAL_STATE]);
        for (int index = 0; index < successorCount; index++) {
            int nextState = successors[index];
            if (denseRow[nextState] > 0 && nextState != productState && (continuing || nextState != INITIAL_STATE)) {
                chain.transitions().addEntry(nextState, denseRow[nextState]);
            }
            denseRow[nextState] = 0;
        }
        chain.transitions().endRow();
    }

    /** Adds the transitions of {@code productState} to the dense row, and returns the number of distinct successors. */
    private int accumulateTransitions(int productState, double discount) {
        CsrMatrix transitions = productMdp.getTransitions();
        int successorCount = 0;
        long work = 0;
        for (int i = 0, actionCount = productMdp.getProductActionCount(productState); i < actionCount; i++) {
            double probability = discount * groupProbabilities[productMdp.getEntryGroup(productState, i)];
            if (probability > 0) {
                int productAction = productMdp.getProductAction(productState, i);
                for (int entry = transitions.getRowStart(productAction), end = transitions.getRowEnd(productAction);
                        entry < end;
                        entry++) {
                    int nextState = transitions.getColumn(entry);
                    successors[successorCount] = nextState;
                    successorCount += denseRow[nextState] == 0 ? 1 : 0;
                    // MIN_NORMAL preserves the transition if the product underflows.
                    denseRow[nextState] += probability * transitions.getValue(entry) + Double.MIN_NORMAL;
                }
                work += transitions.getRowEnd(productAction) - transitions.getRowStart(productAction);
            }
        }
        budget.consumeWork(3 * work);
        return successorCount;
    }

    /** Returns, for each product state, the expectation of {@code valuesByAction} under the current policy. */
    public double[] computeExpectations(double[] valuesByAction) {
        double[] expectations = new double[chain.getStateCount()];
        for (int productState = 0; productState < expectations.length; productState++) {
            double sum = 0;
            for (int i = 0, actionCount = productMdp.getProductActionCount(productState); i < actionCount; i++) {
                sum += groupProbabilities[productMdp.getEntryGroup(productState, i)]
                        * valuesByAction[productMdp.getProductAction(productState, i)];
            }
            expectations[productState] = sum;
        }
        return expectations;
    }

    /** Returns the duration of each product state in steps: 0 for the initial state, otherwise 1. */
    public double[] createDurations() {
        double[] durations = Vectors.createFilled(chain.getStateCount(), 1);
        durations[INITIAL_STATE] = 0;
        return durations;
    }
}

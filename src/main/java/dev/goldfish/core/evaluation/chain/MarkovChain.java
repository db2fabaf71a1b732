package dev.goldfish.core.evaluation.chain;

import dev.goldfish.core.model.CsrMatrix;

/**
 * A Markov chain that may terminate, by discounting or at the end of an episode. It represents I − P, where P is the
 * transition matrix.
 *
 * <p>Self-loop probabilities are implicit: they are the remainder after termination and the stored transitions. Nothing
 * is subtracted from 1, so an exit probability of 10⁻²⁰ has the same relative precision as any other.
 *
 * @param transitions the off-diagonal entries of P
 * @param terminationProbabilities by state
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record MarkovChain(CsrMatrix transitions, double[] terminationProbabilities) {
    /** Creates a chain whose rows are yet to be added. */
    public MarkovChain(int stateCount, int transitionCapacity) {
        this(new CsrMatrix(stateCount, transitionCapacity), new double[stateCount]);
    }

    public int getStateCount() {
        return terminationProbabilities.length;
    }

    /** Returns the {@link WorkBudget} units of one pass over the chain. */
    public long getWorkPerPass() {
        return (long) transitions.getEntryCount() + 4L * getStateCount();
    }

    boolean isClosed() {
        return Vectors.computeMaxNorm(terminationProbabilities) == 0;
    }

    /** Returns a copy of this closed chain that terminates on entering {@code targetState} from another state. */
    MarkovChain withTerminationAt(int targetState) {
        MarkovChain copy = new MarkovChain(getStateCount(), transitions.getEntryCount());
        for (int state = 0; state < getStateCount(); state++) {
            for (int entry = transitions.getRowStart(state); entry < transitions.getRowEnd(state); entry++) {
                if (transitions.getColumn(entry) == targetState) {
                    copy.terminationProbabilities[state] = transitions.getValue(entry);
                } else {
                    copy.transitions.addEntry(transitions.getColumn(entry), transitions.getValue(entry));
                }
            }
            copy.transitions.endRow();
        }
        return copy;
    }
}

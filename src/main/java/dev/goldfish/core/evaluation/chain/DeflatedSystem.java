package dev.goldfish.core.evaluation.chain;

import dev.goldfish.core.model.CsrMatrix;
import java.util.Arrays;

/**
 * Rewrites (I − P)·v = r as (I − P)·x + offset·direction = r, where the offset is proportional to the mean of x. If the
 * direction is the termination probabilities, v = x + offset. If it is the durations of a chain that never terminates,
 * the offset is the gain. In both cases x stays small when v is very large or undefined.
 */
final class DeflatedSystem {
    private final MarkovChain chain;
    private final double[] diagonal;
    private final double[] direction;
    private final double[] offsetWeights;
    private final WorkBudget budget;

    DeflatedSystem(MarkovChain chain, double[] direction, WorkBudget budget) {
        this.chain = chain;
        this.direction = direction;
        this.budget = budget;
        double[] ones = Vectors.createFilled(chain.getStateCount(), 1);
        diagonal = new double[chain.getStateCount()];
        Arrays.setAll(
                diagonal,
                state -> chain.terminationProbabilities()[state]
                        + chain.transitions().dotRow(state, ones));
        offsetWeights = Vectors.createFilled(chain.getStateCount(), 1 / Vectors.dot(direction, ones));
    }

    /** See {@link BiCgStab#refineSolution}. */
    double refineSolution(double[] x, double[] rewards, double tolerance, int maxSweepCount) {
        return createValueSolver().refineSolution(x, rewards, tolerance, maxSweepCount);
    }

    double[] computeResidual(double[] x, double[] rewards) {
        return createValueSolver().computeResidual(x, rewards);
    }

    private BiCgStab createValueSolver() {
        return new BiCgStab(chain.transitions(), diagonal, direction, offsetWeights, true, budget);
    }

    /**
     * Refines {@code occupancy} from state 0 in place, and returns whether it converged. The direction must be the
     * termination probabilities, whose dot product with the exact occupancy is 1.
     */
    boolean refineOccupancy(double[] occupancy, CsrMatrix transposeBuffer, double tolerance, int maxSweepCount) {
        budget.consumeWork(3 * chain.getWorkPerPass());
        transposeBuffer.setToTranspose(chain.transitions());
        double[] rightHandSide = offsetWeights.clone();
        rightHandSide[0] += 1;
        return new BiCgStab(transposeBuffer, diagonal, offsetWeights, direction, false, budget)
                        .refineSolution(occupancy, rightHandSide, tolerance, maxSweepCount)
                <= tolerance * rightHandSide[0];
    }

    double computeOffset(double[] x) {
        return Vectors.dot(offsetWeights, x);
    }

    double[] recoverValues(double[] x) {
        double offset = computeOffset(x);
        return Arrays.stream(x).map(value -> value + offset).toArray();
    }
}

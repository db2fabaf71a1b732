package dev.goldfish.core.evaluation.chain;

import dev.goldfish.core.evaluation.chain.LinearSolverConfig.IterationConfig;
import dev.goldfish.core.model.CsrMatrix;

/**
 * Solves (I − P + u·wᵀ)·x = b by BiCGSTAB (van der Vorst, 1992) with a Gauss-Seidel preconditioner. The rank-one term
 * deflates the eigenvalue that approaches 0 as the discount approaches 1, so convergence depends on the mixing time of
 * the chain and not on its termination time.
 */
final class BiCgStab {
    private static final IterationConfig CONFIG = LinearSolverConfig.DEFAULT.iteration();

    private final CsrMatrix transitions;
    private final double[] diagonal;
    private final double[] u;
    private final double[] w;
    private final boolean sweepBackward;
    private final WorkBudget budget;
    private int remainingSweepCount;

    /**
     * @param transitions the off-diagonal entries of P
     * @param diagonal the diagonal of I − P
     * @param sweepBackward whether to visit states in descending order. Sweeps converge faster against the direction
     *     of the transitions, which mostly lead to higher indices unless the matrix is transposed
     */
    BiCgStab(
            CsrMatrix transitions,
            double[] diagonal,
            double[] u,
            double[] w,
            boolean sweepBackward,
            WorkBudget budget) {
        this.transitions = transitions;
        this.diagonal = diagonal;
        this.u = u;
        this.w = w;
        this.sweepBackward = sweepBackward;
        this.budget = budget;
    }

    /**
     * Refines {@code x} in place until the residual is at most {@code tolerance} relative to {@code b}, stalls, or
     * {@code maxSweepCount} is reached. Returns the max norm of the residual.
     */
    double refineSolution(double[] x, double[] b, double tolerance, int maxSweepCount) {
        remainingSweepCount = maxSweepCount;
        double targetNorm = tolerance * Vectors.computeMaxNorm(b);
        double[] residual = computeResidual(x, b);
        double residualNorm = Vectors.computeMaxNorm(residual);
        while (residualNorm > targetNorm && remainingSweepCount > 0) {
            double[] candidate = computeCorrection(
                    residual, Math.max(CONFIG.minCorrectionTolerance(), 0.5 * targetNorm / residualNorm));
            Vectors.addScaled(candidate, 1, x);
            residual = computeResidual(candidate, b);
            double previousNorm = residualNorm;
            if (Vectors.computeMaxNorm(residual) < residualNorm) {
                residualNorm = Vectors.computeMaxNorm(residual);
                System.arraycopy(candidate, 0, x, 0, x.length);
            }
            if (residualNorm == previousNorm
                    || (residualNorm > previousNorm / 2
                            && residualNorm < CONFIG.stallTolerance() * Vectors.computeMaxNorm(b))) {
                break;
            }
        }
        return residualNorm;
    }

    double[] computeResidual(double[] x, double[] b) {
        recordSweep();
        double[] residual = new double[x.length];
        double shift = Vectors.dot(w, x);
        for (int state = 0; state < x.length; state++) {
            residual[state] = b[state] - shift * u[state] + (transitions.dotRow(state, x) - diagonal[state] * x[state]);
        }
        return residual;
    }

    /** Runs BiCGSTAB from 0 on {@code residual}, until the 2-norm is reduced by the factor {@code reduction}. */
    private double[] computeCorrection(double[] residual, double reduction) {
        int stateCount = residual.length;
        double[] x = new double[stateCount];
        double[] r = new double[stateCount];
        runSweep(r, residual, 1);
        double[] shadowResidual = r.clone();
        double[] p = r.clone();
        double[] v = new double[stateCount];
        double[] t = new double[stateCount];
        double rho = Vectors.dot(r, r);
        double targetSquaredNorm = reduction * reduction * rho;
        while (remainingSweepCount > 0) {
            applyOperator(p, v);
            double alpha = divideOrZero(rho, Vectors.dot(shadowResidual, v));
            Vectors.addScaled(r, -alpha, v);
            applyOperator(r, t);
            double omega = divideOrZero(Vectors.dot(t, r), Vectors.dot(t, t));
            Vectors.addScaled(x, alpha, p);
            Vectors.addScaled(x, omega, r);
            Vectors.addScaled(r, -omega, t);
            double nextRho = Vectors.dot(shadowResidual, r);
            double beta = divideOrZero(nextRho, rho) * divideOrZero(alpha, omega);
            if (beta == 0 || !(Vectors.dot(r, r) > targetSquaredNorm)) {
                break;
            }
            rho = nextRho;
            for (int state = 0; state < stateCount; state++) {
                p[state] = r[state] + beta * (p[state] - omega * v[state]);
            }
        }
        return x;
    }

    /** Sets {@code product} to the preconditioned matrix times {@code x}, which is x minus the result of one sweep. */
    private void applyOperator(double[] x, double[] product) {
        System.arraycopy(x, 0, product, 0, x.length);
        runSweep(product, u, -Vectors.dot(w, x));
        for (int state = 0; state < x.length; state++) {
            product[state] = x[state] - product[state];
        }
    }

    private void runSweep(double[] x, double[] source, double factor) {
        recordSweep();
        for (int i = 0; i < x.length; i++) {
            int state = sweepBackward ? x.length - 1 - i : i;
            x[state] = (factor * source[state] + transitions.dotRow(state, x)) / diagonal[state];
        }
    }

    private void recordSweep() {
        remainingSweepCount--;
        budget.consumeWork(transitions.getEntryCount() + 16L * diagonal.length);
    }

    private static double divideOrZero(double numerator, double denominator) {
        return denominator == 0 ? 0 : numerator / denominator;
    }
}

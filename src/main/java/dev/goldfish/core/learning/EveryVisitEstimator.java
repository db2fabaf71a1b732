package dev.goldfish.core.learning;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.rollout.Hyperparameters;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Every-visit Monte Carlo policy evaluation (Jaakkola, Singh and Jordan, 1995), with the symbols and equation numbers
 * of Williams and Singh (1998), section 4. It estimates Q if its entries are the pairs (m, a), and V if they are the
 * agent states m.
 *
 * <p>The papers update every entry at every step. Three transformations produce the same values at a cost per step that
 * is independent of the number of entries:
 *
 * <ul>
 *   <li>S = Q + C·R is stored instead of Q. Eq. (8) leaves S unchanged, and eq. (5) updates it with the raw reward.
 *   <li>Decaying quantities are stored divided by the cumulative product of α, so one multiplication decays them all.
 *   <li>An entry whose β is negligible is inactive: it is not updated until its next visit.
 * </ul>
 */
final class EveryVisitEstimator implements Checkpointable {
    private static final double MIN_BETA = 1e-20;
    private static final double MIN_SCALE = 1e-50;

    /** Whether α multiplies K and t instead of β, Q and C. */
    private final boolean decaysCounts;

    private final double[] k;
    private final double[] gamma;
    private final double[] beta;
    private final double[] s;
    private final double[] c;

    /** The entries with nonzero β, in the first {@code activeCount} elements. */
    private final int[] activeEntries;

    private int activeCount;
    private double t;
    private double averageReward;
    private double countScale = 1;
    private double estimateScale = 1;

    EveryVisitEstimator(int entryCount, Hyperparameters hyperparameters) {
        decaysCounts =
                hyperparameters.getOption("forgetting", "estimates", "counts").equals("counts");
        k = new double[entryCount];
        gamma = new double[entryCount];
        beta = new double[entryCount];
        s = new double[entryCount];
        c = new double[entryCount];
        activeEntries = new int[entryCount];
    }

    void recordStep(int visitedEntry, double reward, double alpha) {
        applyDecay(alpha);
        t++;
        k[visitedEntry] += 1 / countScale;
        double x = Math.min(1, 1 / (k[visitedEntry] * countScale)); // χ / K
        gamma[visitedEntry] = 1 - Math.sqrt(Math.sqrt(x));
        if (beta[visitedEntry] == 0) {
            activeEntries[activeCount++] = visitedEntry;
        }
        beta[visitedEntry] *= 1 - x;
        s[visitedEntry] *= 1 - x;
        c[visitedEntry] *= 1 - x;
        updateActiveEntries(visitedEntry, x / estimateScale, reward);

        double previousWeight = (decaysCounts ? 1 : alpha) * (1 - 1 / t);
        averageReward = previousWeight * averageReward + (1 - previousWeight) * reward; // eqs. (7) and (9)
    }

    private void updateActiveEntries(int visitedEntry, double x, double reward) {
        double minBeta = MIN_BETA / estimateScale;
        for (int i = activeCount - 1; i >= 0; i--) {
            int entry = activeEntries[i];
            double nextBeta = gamma[entry] * beta[entry] + (entry == visitedEntry ? x : 0); // eq. (4)
            s[entry] += nextBeta * reward; // eq. (5)
            c[entry] += nextBeta; // eq. (6)
            beta[entry] = nextBeta;
            if (nextBeta < minBeta) {
                beta[entry] = 0;
                activeEntries[i] = activeEntries[--activeCount];
            }
        }
    }

    private void applyDecay(double alpha) {
        if (decaysCounts) {
            t *= alpha;
            countScale *= alpha;
        } else {
            estimateScale *= alpha;
        }
        if (countScale * estimateScale < MIN_SCALE) {
            rescaleEntries();
        }
    }

    /** Multiplies the stored values by their scale factors and resets the factors to 1, to prevent overflow. */
    private void rescaleEntries() {
        for (int entry = 0; entry < k.length; entry++) {
            k[entry] *= countScale;
            beta[entry] *= estimateScale;
            s[entry] *= estimateScale;
            c[entry] *= estimateScale;
        }
        countScale = 1;
        estimateScale = 1;
    }

    /** Returns Q(m, a) or V(m), with the correction of eq. (8). */
    double getValue(int entry) {
        return estimateScale * (s[entry] - c[entry] * averageReward);
    }

    boolean isVisited(int entry) {
        return k[entry] > 0;
    }

    /** Sets every β to 0, so that rewards after a truncation are not credited to earlier visits. */
    void resetTraces() {
        while (activeCount > 0) {
            beta[activeEntries[--activeCount]] = 0;
        }
    }

    /** Starts a new, independent evaluation. */
    void resetEstimates() {
        resetTraces();
        Stream.of(k, s, c).forEach(values -> Arrays.fill(values, 0));
        t = 0;
        countScale = 1;
        estimateScale = 1;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        Stream.of(k, gamma, beta, s, c).forEach(codec::serialize);
        codec.serialize(activeEntries);
        activeCount = codec.serialize(activeCount);
        t = codec.serialize(t);
        averageReward = codec.serialize(averageReward);
        countScale = codec.serialize(countScale);
        estimateScale = codec.serialize(estimateScale);
    }
}

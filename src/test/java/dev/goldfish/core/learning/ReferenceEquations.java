package dev.goldfish.core.learning;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Test oracle: an unoptimized implementation of the published equations that updates every entry at every step. */
final class ReferenceEquations {
    /** Williams and Singh (1998), equations (4) to (9). */
    static final class NaiveEveryVisitEstimator {
        final double[] k;
        final double[] gamma;
        final double[] beta;
        final double[] q;
        final double[] c;
        double t;
        double averageReward;

        NaiveEveryVisitEstimator(int entryCount) {
            k = new double[entryCount];
            gamma = new double[entryCount];
            beta = new double[entryCount];
            q = new double[entryCount];
            c = new double[entryCount];
        }

        void recordStep(int visitedEntry, double r, double estimateDecay, double countDecay) {
            t = countDecay * t + 1;
            Arrays.setAll(k, i -> countDecay * k[i] + (i == visitedEntry ? 1 : 0));
            gamma[visitedEntry] = 1 - Math.pow(k[visitedEntry], -0.25);
            for (int i = 0; i < k.length; i++) {
                double x = i == visitedEntry ? 1 / k[i] : 0;
                beta[i] = (1 - x) * gamma[i] * estimateDecay * beta[i] + x;
                q[i] = (1 - x) * estimateDecay * q[i] + beta[i] * (r - averageReward);
                c[i] = (1 - x) * estimateDecay * c[i] + beta[i];
            }
            double previousAverageReward = averageReward;
            averageReward = estimateDecay * (1 - 1 / t) * previousAverageReward + (1 - estimateDecay * (1 - 1 / t)) * r;
            Arrays.setAll(q, i -> q[i] - c[i] * (averageReward - previousAverageReward));
        }
    }

    /** The parameter values at one step. */
    record EquationParameters(
            double epsilon, double estimateDecay, double countDecay, double minProbability, int evaluationStepCount) {}

    final double[] pi;
    NaiveEveryVisitEstimator qEstimator;

    private final ReferenceAlgorithm algorithm;
    private final PolicyMemory memory;
    private final NaiveEveryVisitEstimator vEstimator;
    private int stepCount;

    ReferenceEquations(ReferenceAlgorithm algorithm, Policy initialPolicy) {
        this.algorithm = algorithm;
        memory = initialPolicy.getMemory();
        pi = initialPolicy.copyProbabilities();
        qEstimator = new NaiveEveryVisitEstimator(memory.getEntryCount());
        vEstimator = new NaiveEveryVisitEstimator(memory.getAgentStateCount());
    }

    void learnStep(int entryIndex, double r, boolean isTruncated, EquationParameters parameters) {
        if (algorithm.isBatch() && stepCount % parameters.evaluationStepCount() == 0) {
            qEstimator = new NaiveEveryVisitEstimator(memory.getEntryCount());
        }
        stepCount++;
        int visitedAgentState = entryIndex / memory.getJointActionCount();
        qEstimator.recordStep(entryIndex, r, parameters.estimateDecay(), parameters.countDecay());
        vEstimator.recordStep(visitedAgentState, r, parameters.estimateDecay(), parameters.countDecay());
        for (int m = 0; m < memory.getAgentStateCount(); m++) {
            boolean isUpdateDue = algorithm == ReferenceAlgorithm.JSJ_1995
                    ? m == visitedAgentState
                    : !algorithm.isBatch() || stepCount % parameters.evaluationStepCount() == 0;
            if (isUpdateDue && streamAllowedEntries(m).anyMatch(i -> qEstimator.k[i] > 0)) {
                improvePolicy(m, parameters.epsilon(), parameters.minProbability());
            }
        }
        if (isTruncated) {
            Arrays.fill(qEstimator.beta, 0);
            Arrays.fill(vEstimator.beta, 0);
        }
    }

    private void improvePolicy(int m, double epsilon, double minProbability) {
        double[] q = qEstimator.q;
        double meanQ = streamAllowedEntries(m).mapToDouble(i -> q[i]).average().orElseThrow();
        double maxQ = streamAllowedEntries(m).mapToDouble(i -> q[i]).max().orElseThrow();
        long greedyCount = streamAllowedEntries(m).filter(i -> q[i] == maxQ).count();
        streamAllowedEntries(m)
                .forEach(i -> pi[i] = switch (algorithm) {
                    case WILLIAMS_SINGH, WILLIAMS_SINGH_BATCH -> pi[i] + epsilon * (q[i] - meanQ);
                    case JSJ_1995 -> pi[i] + epsilon * (q[i] - vEstimator.q[m]);
                    case JSJ_1995_BATCH -> (1 - epsilon) * pi[i] + epsilon * (q[i] == maxQ ? 1.0 / greedyCount : 0);
                });
        streamAllowedEntries(m).forEach(i -> pi[i] = Math.max(pi[i], minProbability));
        double sum = streamAllowedEntries(m).mapToDouble(i -> pi[i]).sum();
        streamAllowedEntries(m).forEach(i -> pi[i] /= sum);
    }

    private IntStream streamAllowedEntries(int m) {
        return IntStream.range(0, memory.getJointActionCount())
                .filter(a -> memory.isAllowed(m, a))
                .map(a -> m * memory.getJointActionCount() + a);
    }
}

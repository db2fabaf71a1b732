package dev.goldfish.core.solving;

/** Gradient updates that constrain each agent state's probabilities to the simplex, and measures of such updates. */
final class SimplexUpdates {
    /** Prevents division by 0 where all Q-values are equal. */
    static final double MIN_DENOMINATOR = 1e-200;
    /** Relative Q-value differences below this are rounding errors, and are not amplified. */
    private static final double Q_VALUE_TOLERANCE = 1e-12;
    /** Bounds the decrease of a log-probability in one step. */
    private static final double MIN_EXPONENT = -30;

    private final int[] agentStates;
    private final int jointActionCount;

    SimplexUpdates(SearchProblem searchProblem) {
        agentStates = searchProblem.getReachableAgentStates();
        jointActionCount = searchProblem.getMemory().getJointActionCount();
    }

    /** Multiplies each probability by the exponential of its Q-value, scaled by the agent state's maximum advantage. */
    double[] applyExponentiatedGradient(double[] policy, double[] qValues, double stepSize) {
        double[] updated = policy.clone();
        for (int agentState : agentStates) {
            int firstEntry = agentState * jointActionCount;
            double maxQValue = findMaxQValue(qValues, firstEntry);
            double rate = stepSize
                    / (computeMaxAdvantage(policy, qValues, firstEntry)
                            + Q_VALUE_TOLERANCE * Math.abs(maxQValue)
                            + MIN_DENOMINATOR);
            double sum = 0;
            for (int i = firstEntry; i < firstEntry + jointActionCount; i++) {
                updated[i] *= StrictMath.exp(Math.max(MIN_EXPONENT, rate * (qValues[i] - maxQValue)));
                sum += updated[i];
            }
            for (int i = firstEntry; i < firstEntry + jointActionCount; i++) {
                updated[i] /= sum;
            }
        }
        return updated;
    }

    /** Adds {@code stepSize} times the Q-values and projects onto the simplex by Michelot's (1986) algorithm. */
    double[] applyProjectedGradient(double[] policy, double[] qValues, double stepSize) {
        double[] updated = policy.clone();
        for (int agentState : agentStates) {
            int firstEntry = agentState * jointActionCount;
            double maxQValue = findMaxQValue(qValues, firstEntry);
            for (int i = firstEntry; i < firstEntry + jointActionCount; i++) {
                updated[i] += stepSize * (qValues[i] - maxQValue);
            }
            double threshold = computeProjectionThreshold(updated, firstEntry);
            for (int i = firstEntry; i < firstEntry + jointActionCount; i++) {
                updated[i] = Math.max(0, updated[i] - threshold);
            }
        }
        return updated;
    }

    /** Returns the threshold to subtract from each entry so that the positive remainders sum to 1. */
    private double computeProjectionThreshold(double[] point, int firstEntry) {
        double threshold = -1;
        for (int previousCount = Integer.MAX_VALUE; ; ) {
            int count = 0;
            double sum = 0;
            for (int i = firstEntry; i < firstEntry + jointActionCount; i++) {
                if (point[i] > threshold) {
                    count++;
                    sum += point[i];
                }
            }
            if (count >= previousCount) {
                return threshold;
            }
            previousCount = count;
            threshold = (sum - 1) / count;
        }
    }

    /** Returns the first-order change in value for the step between two policies. */
    double computeDirectionalDerivative(double[] from, double[] to, PolicyGradient gradient) {
        double derivative = 0;
        for (int agentState : agentStates) {
            double maxQValue = findMaxQValue(gradient.qValues(), agentState * jointActionCount);
            double sum = 0;
            for (int i = agentState * jointActionCount; i < (agentState + 1) * jointActionCount; i++) {
                sum += to[i] == from[i] ? 0 : (to[i] - from[i]) * (gradient.qValues()[i] - maxQValue);
            }
            derivative += gradient.occupancy()[agentState] * sum;
        }
        return derivative;
    }

    /** Returns the squared Euclidean distance between two policies, with agent states weighted by occupancy. */
    double computeSquaredDistance(double[] from, double[] to, PolicyGradient gradient) {
        double squaredDistance = 0;
        for (int agentState : agentStates) {
            for (int i = agentState * jointActionCount; i < (agentState + 1) * jointActionCount; i++) {
                squaredDistance += gradient.occupancy()[agentState] * (to[i] - from[i]) * (to[i] - from[i]);
            }
        }
        return squaredDistance;
    }

    /** Returns Σ P(m)·max over a of [Q(m, a) − V(m)], the maximum directional derivative over all steps. */
    double computeImprovementGap(double[] policy, PolicyGradient gradient) {
        double gap = 0;
        for (int agentState : agentStates) {
            gap += gradient.occupancy()[agentState]
                    * computeMaxAdvantage(policy, gradient.qValues(), agentState * jointActionCount);
        }
        return gap;
    }

    /** Returns the maximum Q-value of an agent state minus its expected Q-value under {@code policy}. */
    private double computeMaxAdvantage(double[] policy, double[] qValues, int firstEntry) {
        double maxQValue = findMaxQValue(qValues, firstEntry);
        double maxAdvantage = 0;
        for (int i = firstEntry; i < firstEntry + jointActionCount; i++) {
            maxAdvantage += policy[i] == 0 ? 0 : policy[i] * (maxQValue - qValues[i]);
        }
        return maxAdvantage;
    }

    private double findMaxQValue(double[] qValues, int firstEntry) {
        double maxQValue = qValues[firstEntry];
        for (int i = firstEntry + 1; i < firstEntry + jointActionCount; i++) {
            maxQValue = qValues[i] > maxQValue ? qValues[i] : maxQValue;
        }
        return maxQValue;
    }
}

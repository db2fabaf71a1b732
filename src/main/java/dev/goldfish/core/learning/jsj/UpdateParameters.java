package dev.goldfish.core.learning.jsj;

/**
 * The parameters of the update for one batch.
 *
 * @param traceHorizon the number of steps over which eligibility decays to 1/e
 * @param valueLearningRate the minimum fraction of the error of V that one update corrects
 * @param policyLearningRate the root mean square change of the logits in one update
 * @param explorationRate the weight of the uniform distribution in the behavior policy
 * @param regularizationWeight the strength of the regularization toward the reference policy, which prevents gradient
 *     noise from making the policy deterministic
 * @param averagingEnabled whether the current policy is included in the averaged result policy
 */
record UpdateParameters(
        double traceHorizon,
        double valueLearningRate,
        double policyLearningRate,
        double explorationRate,
        double regularizationWeight,
        boolean averagingEnabled) {}

package dev.goldfish.core.solving;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.solving.ExactSearchConfig.RestartSamplingConfig;
import dev.goldfish.core.solving.ExactSearchConfig.SamplingInterval;
import dev.goldfish.core.solving.ExactSearchConfig.SurrogateConfig;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * Samples the initial policy and the initial objective of a restart. It uses a mixture of strategies, because no single
 * one works for every model.
 */
final class RestartSampler {
    private static final RestartSamplingConfig CONFIG = ExactSearchConfig.DEFAULT.restartSampling();
    private static final SurrogateConfig SURROGATE = ExactSearchConfig.DEFAULT.surrogate();

    private final SearchProblem searchProblem;
    private final UniformRandomProvider random;
    private final int jointActionCount;

    RestartSampler(SearchProblem searchProblem, long seed) {
        this.searchProblem = searchProblem;
        random = Seeds.createGenerator(seed);
        jointActionCount = searchProblem.getMemory().getJointActionCount();
    }

    /**
     * Resets {@code ascent} to {@code initialPolicy}, or to the uniform policy if that is absent. A policy with memory
     * is perturbed, because unused memory states make it a saddle point.
     */
    void initializeFirstRestart(GradientAscent ascent, EvaluatedPolicy initialPolicy) {
        double[] policy = initialPolicy.isPresent()
                ? initialPolicy.probabilities()
                : searchProblem.getUniformPolicy().copyProbabilities();
        if (searchProblem.getMemory().getMemoryStateCount() > 1) {
            policy = mixWithRandomPolicy(policy, CONFIG.firstMixWeight());
        }
        double terminationProbability = searchProblem.getTrueObjective().terminationProbability();
        if (terminationProbability < SURROGATE.longHorizonThreshold()) {
            terminationProbability = SURROGATE.firstTerminationProbability();
        }
        ascent.reset(policy, new SurrogateObjective(terminationProbability, 0), true);
    }

    /** Resets {@code ascent} to a random policy, or to a perturbation of {@code workerBest} or {@code globalBest}. */
    void sampleRestart(GradientAscent ascent, EvaluatedPolicy workerBest, EvaluatedPolicy globalBest) {
        if (!workerBest.isPresent() || random.nextDouble() < CONFIG.randomPolicyProbability()) {
            double logitStdDev = random.nextDouble() < CONFIG.nearDeterministicProbability()
                    ? CONFIG.nearDeterministicLogitStdDev()
                    : CONFIG.logitStdDev().sampleUniform(random);
            ascent.reset(
                    sampleRandomPolicy(logitStdDev), sampleObjective(SURROGATE.randomRelaxationProbability()), true);
            return;
        }
        EvaluatedPolicy incumbent = random.nextBoolean() ? workerBest : globalBest;
        boolean useMixture = random.nextDouble() < CONFIG.mixProbability();
        double[] policy = useMixture
                ? mixWithRandomPolicy(
                        incumbent.probabilities(), CONFIG.mixWeight().sampleUniform(random))
                : resampleAgentStates(incumbent);
        ascent.reset(policy, sampleObjective(SURROGATE.perturbedRelaxationProbability()), useMixture);
    }

    private SurrogateObjective sampleObjective(double relaxationProbability) {
        double terminationProbability = searchProblem.getTrueObjective().terminationProbability();
        if (terminationProbability < SURROGATE.longHorizonThreshold()
                && random.nextDouble() < SURROGATE.shortHorizonProbability()) {
            terminationProbability = Math.max(
                    terminationProbability, SURROGATE.terminationProbability().sampleLogUniform(random));
        }
        double penaltyRelaxation = random.nextDouble() < relaxationProbability
                ? 1 - SURROGATE.retainedPenaltyFraction().sampleLogUniform(random)
                : 0;
        return new SurrogateObjective(terminationProbability, penaltyRelaxation);
    }

    private double[] mixWithRandomPolicy(double[] policy, double randomWeight) {
        double[] mixture = policy.clone();
        double[] randomPolicy = sampleRandomPolicy(CONFIG.mixLogitStdDev());
        for (int agentState : searchProblem.getReachableAgentStates()) {
            for (int i = agentState * jointActionCount; i < (agentState + 1) * jointActionCount; i++) {
                mixture[i] += randomWeight * (randomPolicy[i] - mixture[i]);
            }
        }
        return mixture;
    }

    /** Resamples a random non-empty subset of the agent states, and all that {@code incumbent} does not visit. */
    private double[] resampleAgentStates(EvaluatedPolicy incumbent) {
        int[] agentStates = searchProblem.getReachableAgentStates();
        double[] policy = incumbent.probabilities().clone();
        double[] randomPolicy = sampleRandomPolicy(CONFIG.resampleLogitStdDev());
        double fraction =
                new SamplingInterval(1.0 / agentStates.length, CONFIG.maxResampledFraction()).sampleLogUniform(random);
        int forcedAgentState = agentStates[random.nextInt(agentStates.length)];
        for (int agentState : agentStates) {
            if (random.nextDouble() < fraction
                    || agentState == forcedAgentState
                    || incumbent.occupancy()[agentState] < GradientEvaluator.MIN_OCCUPANCY) {
                int offset = agentState * jointActionCount;
                System.arraycopy(randomPolicy, offset, policy, offset, jointActionCount);
            }
        }
        return policy;
    }

    private double[] sampleRandomPolicy(double logitStdDev) {
        double[] weights = searchProblem.getUniformPolicy().copyProbabilities();
        for (int agentState : searchProblem.getReachableAgentStates()) {
            for (int i = agentState * jointActionCount; i < (agentState + 1) * jointActionCount; i++) {
                weights[i] *= StrictMath.exp(logitStdDev * Seeds.sampleGaussian(random));
            }
        }
        return Policy.fromWeights(searchProblem.getMemory(), weights).copyProbabilities();
    }
}

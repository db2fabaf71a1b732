package dev.goldfish.core.solving;

import org.apache.commons.rng.UniformRandomProvider;

/**
 * The tuning constants of {@link ExactSearch}. Work is in {@code WorkBudget} units of about one multiplication, and an
 * evaluation is the solve for one policy. Changing a value changes the result for a given seed, and can change the
 * checkpoint layout.
 */
record ExactSearchConfig(
        MemoryGrowthConfig memoryGrowth,
        MultiStartConfig multiStart,
        StagnationConfig stagnation,
        RestartSamplingConfig restartSampling,
        SurrogateConfig surrogate,
        ExponentiatedStepConfig exponentiatedStep,
        ProjectedStepConfig projectedStep,
        AscentTerminationConfig ascentTermination,
        PrecisionConfig precision,
        ShortSearchConfig shortSearch,
        DeterministicSearchConfig deterministicSearch) {

    static final ExactSearchConfig DEFAULT = new ExactSearchConfig(
            new MemoryGrowthConfig(
                    /* minRelativeImprovement= */ 1e-6,
                    /* sizeFactor= */ 2,
                    /* extraSizeCount= */ 4,
                    /* minWorkPerSize= */ 40_000_000),
            new MultiStartConfig(
                    /* maxWorkerCount= */ 8,
                    /* maxTotalEntryCount= */ 3_000_000,
                    /* maxRoundWork= */ 800_000_000,
                    /* targetRoundWork= */ 200_000_000,
                    /* minWorkPerWorker= */ 2_000_000,
                    /* evaluationsPerWorker= */ 8),
            new StagnationConfig(
                    /* minRelativeImprovement= */ 1e-4,
                    /* maxStagnantRestartCount= */ 2_000,
                    /* minStagnantRestartCount= */ 20,
                    /* maxStagnantWork= */ 2.5e9,
                    /* maxTotalWork= */ 5e10),
            new RestartSamplingConfig(
                    /* firstMixWeight= */ 0.1,
                    /* randomPolicyProbability= */ 0.35,
                    /* logitStdDev= */ new SamplingInterval(0.3, 2.3),
                    /* nearDeterministicProbability= */ 0.15,
                    /* nearDeterministicLogitStdDev= */ 20,
                    /* mixProbability= */ 0.3,
                    /* mixWeight= */ new SamplingInterval(0.1, 0.9),
                    /* mixLogitStdDev= */ 1,
                    /* maxResampledFraction= */ 0.5,
                    /* resampleLogitStdDev= */ 2),
            new SurrogateConfig(
                    /* longHorizonThreshold= */ 5e-4,
                    /* firstTerminationProbability= */ 0.01,
                    /* shortHorizonProbability= */ 0.8,
                    /* terminationProbability= */ new SamplingInterval(1e-4, 0.1),
                    /* horizonGrowthFactor= */ 1e5,
                    /* randomRelaxationProbability= */ 0.7,
                    /* perturbedRelaxationProbability= */ 0.25,
                    /* retainedPenaltyFraction= */ new SamplingInterval(0.01, 0.5),
                    /* relaxationDecrement= */ 0.34,
                    /* uniformMixWeight= */ 0.01),
            new ExponentiatedStepConfig(
                    /* stepCount= */ 8,
                    /* initialStepSize= */ 0.5,
                    /* maxStepSize= */ 4,
                    /* growthFactor= */ 2,
                    /* shrinkDivisor= */ 3),
            new ProjectedStepConfig(
                    /* initialStepScale= */ 0.05,
                    /* historyLength= */ 4,
                    /* sufficientIncrease= */ 1e-4,
                    /* maxGrowthFactor= */ 100,
                    /* convexGrowthFactor= */ 4,
                    /* minBacktrackFactor= */ 0.1,
                    /* maxBacktrackFactor= */ 0.5),
            new AscentTerminationConfig(
                    /* checkInterval= */ 5,
                    /* maxStepCount= */ 500,
                    /* extrapolatedCheckCount= */ 10,
                    /* minRelativeProgress= */ 1e-7,
                    /* minSurrogateProgress= */ 0.02),
            new PrecisionConfig(
                    /* maxFactorizationWork= */ 2_000_000_000,
                    /* directTerminationProbability= */ 1e-12,
                    /* iterativeTerminationProbability= */ 1e-6,
                    /* directTolerance= */ 1e-13,
                    /* iterativeTolerance= */ 1e-7,
                    /* rewardTolerance= */ 1e-15,
                    /* improvementFactor= */ 10,
                    /* divergentEpisodeFraction= */ 0.01,
                    /* divergentRewardRate= */ 1e-6),
            new ShortSearchConfig(
                    /* evaluationCount= */ 60,
                    /* minEvaluationCount= */ 5,
                    /* minWork= */ 60_000_000,
                    /* maxWork= */ 400_000_000),
            new DeterministicSearchConfig(
                    /* exhaustiveWorkFactor= */ 2, /* maxFallbackCount= */ 8, /* minPerturbationCount= */ 2));

    /**
     * When {@link ExactSearch} stops growing the memory: at {@code sizeFactor} times the last size that improved the
     * value, plus {@code extraSizeCount}. A size is a node count or a window length.
     *
     * @param minRelativeImprovement the increase over the previous size, relative to the value, that counts
     * @param minWorkPerSize the search of a size is not truncated before this work and its first restart
     */
    record MemoryGrowthConfig(double minRelativeImprovement, int sizeFactor, int extraSizeCount, long minWorkPerSize) {}

    /**
     * The workers and rounds of {@link MultiStartSearch}.
     *
     * @param maxWorkerCount the maximum number of concurrent restarts
     * @param maxTotalEntryCount fewer workers are used if their tables would together have more entries
     * @param maxRoundWork fewer workers are used if one evaluation each would together take more work
     * @param targetRoundWork the work per round, over all workers, to which {@code evaluationsPerWorker} is capped
     * @param minWorkPerWorker the minimum work per worker and round
     * @param evaluationsPerWorker the evaluations per worker and round
     */
    record MultiStartConfig(
            int maxWorkerCount,
            long maxTotalEntryCount,
            long maxRoundWork,
            long targetRoundWork,
            long minWorkPerWorker,
            int evaluationsPerWorker) {}

    /**
     * When {@link StagnationTermination} ends a search that has no fixed restart count.
     *
     * @param minRelativeImprovement the increase, relative to the value, that resets the stagnation counters
     * @param maxStagnantRestartCount the restarts without improvement that end the search
     * @param minStagnantRestartCount the restarts without improvement that {@code maxStagnantWork} also requires
     * @param maxStagnantWork the work without improvement that ends the search
     * @param maxTotalWork the work that ends the search regardless of improvement
     */
    record StagnationConfig(
            double minRelativeImprovement,
            int maxStagnantRestartCount,
            int minStagnantRestartCount,
            double maxStagnantWork,
            double maxTotalWork) {}

    /**
     * The initial policies of {@link RestartSampler}. A random policy has independent Gaussian logits.
     *
     * @param firstMixWeight the weight of a random policy in the first restart of a policy with memory
     * @param randomPolicyProbability the probability of a random policy instead of a perturbed incumbent
     * @param logitStdDev the standard deviation of a random policy's logits, sampled uniformly
     * @param nearDeterministicProbability the probability of using {@code nearDeterministicLogitStdDev} instead
     * @param nearDeterministicLogitStdDev the standard deviation that makes a random policy nearly deterministic
     * @param mixProbability the probability that a perturbation mixes in a random policy instead of resampling agent
     *     states
     * @param mixWeight the weight of that random policy, sampled uniformly
     * @param mixLogitStdDev the standard deviation of that random policy's logits
     * @param maxResampledFraction the upper bound of the log-uniform fraction of agent states that are resampled
     * @param resampleLogitStdDev the standard deviation of the resampled logits
     */
    record RestartSamplingConfig(
            double firstMixWeight,
            double randomPolicyProbability,
            SamplingInterval logitStdDev,
            double nearDeterministicProbability,
            double nearDeterministicLogitStdDev,
            double mixProbability,
            SamplingInterval mixWeight,
            double mixLogitStdDev,
            double maxResampledFraction,
            double resampleLogitStdDev) {}

    /**
     * The initial {@link SurrogateObjective} of a restart and its annealing. Termination probabilities are per step.
     *
     * @param longHorizonThreshold a true objective with a lower termination probability is approached from a shorter
     *     horizon, because an absorbing class or a non-terminating episode makes its gradient vanish
     * @param firstTerminationProbability the shorter horizon of the first restart
     * @param shortHorizonProbability the probability that a later restart begins with a shorter horizon
     * @param terminationProbability that shorter horizon, sampled log-uniformly
     * @param horizonGrowthFactor divides the termination probability in each annealing stage
     * @param randomRelaxationProbability the probability of relaxing penalties in a restart from a random policy
     * @param perturbedRelaxationProbability the same probability in a restart from a perturbed incumbent
     * @param retainedPenaltyFraction 1 minus the initial penalty relaxation, sampled log-uniformly
     * @param relaxationDecrement is subtracted from the penalty relaxation in each annealing stage
     * @param uniformMixWeight the weight of the uniform policy that is mixed in when the rewards change
     */
    record SurrogateConfig(
            double longHorizonThreshold,
            double firstTerminationProbability,
            double shortHorizonProbability,
            SamplingInterval terminationProbability,
            double horizonGrowthFactor,
            double randomRelaxationProbability,
            double perturbedRelaxationProbability,
            SamplingInterval retainedPenaltyFraction,
            double relaxationDecrement,
            double uniformMixWeight) {}

    /**
     * The exponentiated gradient phase of {@link GradientAscent}. A step size is the change in logit for a Q-value
     * difference equal to the agent state's maximum advantage.
     *
     * @param stepCount the number of steps, including rejected ones
     * @param initialStepSize the step size of the first step
     * @param maxStepSize the upper bound of the step size
     * @param growthFactor multiplies the step size after an accepted step
     * @param shrinkDivisor divides the step size after a rejected step
     */
    record ExponentiatedStepConfig(
            int stepCount, double initialStepSize, double maxStepSize, double growthFactor, double shrinkDivisor) {}

    /**
     * The spectral projected gradient phase of {@link GradientAscent}.
     *
     * @param initialStepScale the first step size times the occupancy-weighted mean of the maximum advantage
     * @param historyLength the number of recent values that the nonmonotone line search compares with
     * @param sufficientIncrease the fraction of the predicted increase that a step must achieve (Armijo condition)
     * @param maxGrowthFactor the maximum ratio of a spectral step size to the previous step size
     * @param convexGrowthFactor multiplies the step size if the objective is not concave along the step
     * @param minBacktrackFactor the lower bound of the step size factor after a rejected step
     * @param maxBacktrackFactor the upper bound of that factor
     */
    record ProjectedStepConfig(
            double initialStepScale,
            int historyLength,
            double sufficientIncrease,
            double maxGrowthFactor,
            double convexGrowthFactor,
            double minBacktrackFactor,
            double maxBacktrackFactor) {}

    /**
     * When {@link GradientAscent} stops before convergence. Progress is the increase in value between two checks.
     *
     * @param checkInterval the accepted projected steps between checks
     * @param maxStepCount the maximum number of accepted projected steps per objective
     * @param extrapolatedCheckCount an ascent stops if this many checks at its current progress would not reach the
     *     incumbent's value
     * @param minRelativeProgress the minimum progress on the true objective, relative to the smaller of the total
     *     increase and the absolute value
     * @param minSurrogateProgress the minimum progress on a surrogate objective, relative to the total increase
     */
    record AscentTerminationConfig(
            int checkInterval,
            int maxStepCount,
            int extrapolatedCheckCount,
            double minRelativeProgress,
            double minSurrogateProgress) {}

    /**
     * The numerical precision of {@link SearchProblem}, which depends on the linear solver.
     *
     * @param maxFactorizationWork the maximum work per factorization for a chain on which iteration does not converge
     * @param directTerminationProbability per step; approximates an undiscounted objective with the direct solver
     * @param iterativeTerminationProbability the same with the iterative solver
     * @param directTolerance the relative error of a value from the direct solver
     * @param iterativeTolerance the same for the iterative solver
     * @param rewardTolerance the additional error of a value, relative to the largest absolute reward
     * @param improvementFactor an improvement must exceed this multiple of the error
     * @param divergentEpisodeFraction a total return is divergent if more than this fraction of episodes is truncated
     *     by the horizon, and its reward rate exceeds {@code divergentRewardRate}
     * @param divergentRewardRate the absolute return per step of the horizon, relative to the largest absolute reward
     */
    record PrecisionConfig(
            long maxFactorizationWork,
            double directTerminationProbability,
            double iterativeTerminationProbability,
            double directTolerance,
            double iterativeTolerance,
            double rewardTolerance,
            double improvementFactor,
            double divergentEpisodeFraction,
            double divergentRewardRate) {}

    /**
     * The work limit of {@link DeterministicSearch} and of the search for {@link Baselines}.
     *
     * @param evaluationCount the limit in evaluations, before it is clamped to {@code minWork} and {@code maxWork}
     * @param minEvaluationCount the search is skipped if this many evaluations exceed {@code maxWork}
     */
    record ShortSearchConfig(int evaluationCount, int minEvaluationCount, long minWork, long maxWork) {}

    /**
     * The parameters of {@link DeterministicSearch}.
     *
     * @param exhaustiveWorkFactor enumeration proves optimality, so it may take this multiple of the work limit
     * @param maxFallbackCount the maximum number of policies that {@code PolicyEvaluator} evaluates after the iterative
     *     solver fails
     * @param minPerturbationCount the minimum number of random reassignments between two local searches
     */
    record DeterministicSearchConfig(double exhaustiveWorkFactor, int maxFallbackCount, int minPerturbationCount) {}

    /** The bounds of a randomly sampled parameter. */
    record SamplingInterval(double min, double max) {
        double sampleUniform(UniformRandomProvider random) {
            return min + (max - min) * random.nextDouble();
        }

        double sampleLogUniform(UniformRandomProvider random) {
            return min * StrictMath.pow(max / min, random.nextDouble());
        }
    }
}

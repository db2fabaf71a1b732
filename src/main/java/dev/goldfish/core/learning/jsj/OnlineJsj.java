package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.learning.jsj.JsjTuning.OnlineTuning;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;

/**
 * The default learner for live sessions, which have no step budget. Each stream is one environment. The learning rate
 * has a positive lower bound, so the policy tracks a nonstationary environment.
 *
 * <p>Stored sessions replay their journals when they are loaded, so any change to the arithmetic changes their
 * policies.
 */
public final class OnlineJsj extends JsjLearner {
    private static final OnlineTuning TUNING = JsjTuning.DEFAULT.online();

    public static final int MAX_BATCH_SIZE = TUNING.maxBatchSize();

    private static final int CHECKPOINT_VERSION = 1;

    private final RewardClipper rewardClipper = new RewardClipper();
    private final boolean isTotalObjective;
    private final double explorationRate;
    private final OptionalDouble fixedLearningRate;
    private final OptionalDouble fixedTraceHorizon;
    private long batchCount;
    private long episodeCount;
    private int batchSize = TUNING.minBatchSize();

    public OnlineJsj(
            Policy initialPolicy,
            boolean isInitialPolicySupplied,
            OptimalityCriterion criterion,
            Hyperparameters hyperparameters) {
        int jointActionCount = initialPolicy.getMemory().getJointActionCount();
        double minProbability = hyperparameters.getDouble(
                "minProbability", 0, 1.0 / jointActionCount, TUNING.explorationRate() / jointActionCount);
        double explorationRate = jointActionCount * minProbability;
        double logitRange = TUNING.baseLogitRange() + StrictMath.log(jointActionCount);
        var optimizer = new PolicyOptimizer(initialPolicy, initialPolicy, logitRange, explorationRate, StrictMath::exp);
        double cutoff = hyperparameters.getDouble("cutoff", 0, 1, TUNING.cutoffMass() / jointActionCount);
        super(initialPolicy, isInitialPolicySupplied, criterion, optimizer, cutoff);

        this.isTotalObjective = criterion.objective() == Objective.TOTAL;
        this.explorationRate = explorationRate;
        this.fixedLearningRate = readLearningRate(hyperparameters);
        this.fixedTraceHorizon = hyperparameters.getOptionalDouble("horizon", 1, 1_000_000);
    }

    /** Clips the rewards of {@code batch} in place. Ignores {@code budgetFraction}. */
    @Override
    public void learnBatch(RolloutBuffer batch, double budgetFraction) {
        int maxEnvironmentIndex = 0;
        for (int step = 0; step < batch.length; step++) {
            batch.rewards[step] = rewardClipper.clipReward(batch.rewards[step]);
            episodeCount += batch.stepTypes[step] == RolloutBuffer.CONTINUING ? 0 : 1;
            maxEnvironmentIndex = Math.max(maxEnvironmentIndex, batch.environmentIndices[step]);
        }
        advantageEstimator.ensureEnvironmentCapacity(maxEnvironmentIndex + 1);
        double decayedLearningRate =
                TUNING.initialLearningRate() / Math.sqrt(1 + (double) batchCount / TUNING.learningRateDecayBatches());
        batchCount++;
        double meanEpisodeLength =
                isTotalObjective ? (double) (stepCount + batch.length) / (double) (episodeCount + 1) : 0;
        double defaultHorizon = Math.max(TUNING.minTraceHorizon(), TUNING.episodesPerHorizon() * meanEpisodeLength);
        updatePolicy(
                batch,
                new UpdateParameters(
                        fixedTraceHorizon.orElse(defaultHorizon),
                        TUNING.valueLearningRate(),
                        fixedLearningRate.orElse(Math.max(TUNING.minLearningRate(), decayedLearningRate)),
                        explorationRate,
                        TUNING.regularizationWeight(),
                        /* averagingEnabled= */ false));
        batchSize = (int) Math.clamp(Math.sqrt((double) stepCount), TUNING.minBatchSize(), TUNING.maxBatchSize());
    }

    /** With unavailable actions or off-policy steps, the action frequencies differ from the policy's probabilities. */
    @Override
    boolean usesEmpiricalBaseline() {
        return true;
    }

    /**
     * The policies that a stopped session can return. All have the initial probabilities in unvisited agent states.
     *
     * @param behaviorPolicy with exploration
     * @param targetPolicy without exploration
     * @param prunedPolicy without exploration and without the probabilities below the cutoff
     */
    public record ResultCandidates(Policy behaviorPolicy, Policy targetPolicy, Policy prunedPolicy) {}

    /** Returns the candidates. {@code maxProbabilityByEntry} limits the probability of a joint action that was tried. */
    public ResultCandidates computeResultCandidates(IntToDoubleFunction maxProbabilityByEntry) {
        double[] maxProbabilities = computeMaxProbabilities(maxProbabilityByEntry);
        PolicyMemory memory = initialPolicy.getMemory();
        int jointActionCount = memory.getJointActionCount();
        QValues qValues = getQValues();
        double[] probabilities = initialPolicy.copyProbabilities();
        for (int agentState = 0; agentState < memory.getAgentStateCount(); agentState++) {
            if (qValues.isVisited(agentState)) {
                int offset = agentState * jointActionCount;
                System.arraycopy(
                        getBehaviorPolicy().getProbabilities(), offset, probabilities, offset, jointActionCount);
            }
        }
        return new ResultCandidates(
                new Policy(memory, probabilities).limitTo(maxProbabilities),
                computeResultPolicy(0, maxProbabilities),
                computeResultPolicy(cutoff, maxProbabilities));
    }

    /** Stops credit assignment to an environment's earlier steps, for example when its stream is closed. */
    public void resetTrace(int environmentIndex) {
        advantageEstimator.resetTrace(environmentIndex);
    }

    @Override
    public int getEnvironmentCount() {
        return 1;
    }

    @Override
    public int getBatchSize() {
        return batchSize;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        int version = codec.serialize(CHECKPOINT_VERSION);
        if (version != CHECKPOINT_VERSION) {
            throw new IllegalArgumentException(
                    "Learner checkpoint version is %d; expected %d.".formatted(version, CHECKPOINT_VERSION));
        }
        super.serialize(codec);
        rewardClipper.serialize(codec);
        batchCount = codec.serialize(batchCount);
        episodeCount = codec.serialize(episodeCount);
        batchSize = codec.serialize(batchSize);
    }
}

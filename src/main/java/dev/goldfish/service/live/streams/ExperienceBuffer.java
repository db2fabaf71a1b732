package dev.goldfish.service.live.streams;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.learning.jsj.OnlineJsj;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.service.live.evaluation.RecentSteps;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects the completed steps of all streams into batches and passes each batch to the learner. */
final class ExperienceBuffer implements Checkpointable {
    private static final Logger LOG = LoggerFactory.getLogger(ExperienceBuffer.class);

    /** Truncated importance sampling (Ionides, 2008): bounds the weight of a step with a low behavior probability. */
    private static final double MAX_IMPORTANCE_WEIGHT = 2;

    private final LiveConfig config;

    /** Until {@link #flushToLearner} runs, {@code importanceWeights} holds the steps' behavior probabilities. */
    private final RolloutBuffer batch = new RolloutBuffer(OnlineJsj.MAX_BATCH_SIZE);

    final LiveStatistics statistics;
    final RecentSteps recentSteps = new RecentSteps();
    OnlineJsj learner;
    long policyVersion;
    boolean paused;

    ExperienceBuffer(LiveConfig config) {
        this.config = config;
        statistics = new LiveStatistics(config);
        learner = createLearner(config.initialPolicy());
    }

    void addStep(int environmentIndex, int entryIndex, double reward, double behaviorProbability, byte stepType) {
        statistics.addReward(reward);
        if (paused) {
            truncateTrajectory(environmentIndex);
            return;
        }
        batch.addStep(environmentIndex, entryIndex, reward, behaviorProbability, stepType);
        if (batch.length >= learner.getBatchSize()) {
            flushToLearner();
        }
    }

    /** Prevents later rewards at {@code environmentIndex} from being credited to earlier steps. */
    void truncateTrajectory(int environmentIndex) {
        for (int step = batch.length - 1; step >= 0; step--) {
            if (batch.environmentIndices[step] == environmentIndex) {
                batch.setStepType(step, RolloutBuffer.TRUNCATED);
                return;
            }
        }
        learner.resetTrace(environmentIndex);
    }

    /** Learns from the buffered steps, each weighted by its current probability divided by its behavior probability. */
    void flushToLearner() {
        if (batch.length == 0 || paused) {
            return;
        }
        double[] currentProbabilities = learner.getBehaviorPolicy().getProbabilities();
        for (int step = 0; step < batch.length; step++) {
            double behaviorProbability = batch.importanceWeights[step];
            batch.importanceWeights[step] = behaviorProbability == 0
                    ? 0
                    : Math.min(
                            MAX_IMPORTANCE_WEIGHT,
                            currentProbabilities[batch.entryIndices[step]] / behaviorProbability);
        }
        learner.learnBatch(batch, 0);
        batch.clear();
        policyVersion++;
    }

    private OnlineJsj createLearner(Policy initialPolicy) {
        return new OnlineJsj(
                initialPolicy,
                config.isInitialPolicySupplied(),
                config.getCriterion(),
                new Hyperparameters(config.parameters()));
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        statistics.serialize(codec);
        policyVersion = codec.serialize(policyVersion);
        paused = codec.serialize(paused);
        batch.serialize(codec);
        serializeLearner(codec);
    }

    /** The policy is stored separately, as a fallback for a release whose learner has another checkpoint format. */
    private void serializeLearner(CheckpointCodec codec) {
        double[] probabilities = learner.getBehaviorPolicy().getProbabilities().clone();
        codec.serialize(probabilities);
        byte[] learnerCheckpoint =
                codec.serializeResizable(codec.isRestoring() ? new byte[0] : learner.saveCheckpoint());
        if (codec.isRestoring()) {
            try {
                learner.restoreCheckpoint(learnerCheckpoint);
            } catch (RuntimeException e) {
                LOG.warn(
                        "Cannot restore the learner of a live session; resuming from its stored policy: {}",
                        e.toString());
                learner = createLearner(new Policy(config.getMemory(), probabilities));
            }
        }
    }
}

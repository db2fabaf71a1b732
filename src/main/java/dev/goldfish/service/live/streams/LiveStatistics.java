package dev.goldfish.service.live.streams;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.evaluation.BatchMeans;
import dev.goldfish.core.training.LearningCurve;
import dev.goldfish.service.sessions.SessionProgress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The step count, step rate, learning curve and recent mean reward of a live session. */
public final class LiveStatistics implements Checkpointable {
    private static final long STEP_WINDOW_SIZE = 10_000;
    private static final long EPISODE_WINDOW_SIZE = 1000;
    private static final long INITIAL_CURVE_INTERVAL_STEPS = 32;
    private static final long RATE_INTERVAL_MILLIS = 2000;

    private final LiveConfig config;
    private final BatchMeans rewards = new BatchMeans(STEP_WINDOW_SIZE);
    private final BatchMeans episodeReturns = new BatchMeans(EPISODE_WINDOW_SIZE);
    private final LearningCurve curve = new LearningCurve(INITIAL_CURVE_INTERVAL_STEPS);
    private long stepCount;
    private long stepCountAtRateUpdate;
    private long lastRateUpdateMillis;
    private double stepsPerSecond;

    LiveStatistics(LiveConfig config) {
        this.config = config;
    }

    void addReward(double reward) {
        rewards.addSample(reward);
    }

    void addEpisodeReturn(double episodeReturn) {
        episodeReturns.addSample(episodeReturn);
    }

    void incrementStepCount(int increment) {
        stepCount += increment;
        if (curve.recordWorkAndCheckDue(increment)) {
            addCurvePoint();
        }
    }

    void addCurvePoint() {
        curve.addPoint(
                stepCount,
                config.objectiveSense().applySign(getObjectiveSamples().getMean()),
                Double.NaN);
    }

    boolean isRateStale(long nowMillis) {
        return nowMillis - lastRateUpdateMillis >= RATE_INTERVAL_MILLIS
                && (stepsPerSecond > 0 || stepCount > stepCountAtRateUpdate);
    }

    void updateRate(long nowMillis) {
        long elapsedMillis = nowMillis - lastRateUpdateMillis;
        if (elapsedMillis >= RATE_INTERVAL_MILLIS) {
            stepsPerSecond = 1000 * (double) (stepCount - stepCountAtRateUpdate) / (double) elapsedMillis;
            stepCountAtRateUpdate = stepCount;
            lastRateUpdateMillis = nowMillis;
        }
    }

    public long getStepCount() {
        return stepCount;
    }

    public List<LearningCurve.CurvePoint> getCurvePoints() {
        return curve.getPoints();
    }

    public SessionProgress toProgress(@Nullable Double entropy) {
        return new SessionProgress(
                stepCount, null, stepsPerSecond, computeMean(getObjectiveSamples()), computeStandardError(), entropy);
    }

    /** Returns the number of steps or episodes in the progress estimate. */
    long getSampleCount() {
        return getObjectiveSamples().getSampleCount();
    }

    private BatchMeans getObjectiveSamples() {
        return config.episodic() ? episodeReturns : rewards;
    }

    /** Returns the mean as a reward or a cost, according to the objective sense, or null without samples. */
    private @Nullable Double computeMean(BatchMeans samples) {
        return LearningCurve.toFiniteOrNull(config.objectiveSense().applySign(samples.getMean()));
    }

    private @Nullable Double computeStandardError() {
        return LearningCurve.toFiniteOrNull(getObjectiveSamples().getStandardError());
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        rewards.serialize(codec);
        episodeReturns.serialize(codec);
        curve.serialize(codec);
        stepCount = codec.serialize(stepCount);
        stepCountAtRateUpdate = codec.serialize(stepCountAtRateUpdate);
        lastRateUpdateMillis = codec.serialize(lastRateUpdateMillis);
        stepsPerSecond = codec.serialize(stepsPerSecond);
    }
}

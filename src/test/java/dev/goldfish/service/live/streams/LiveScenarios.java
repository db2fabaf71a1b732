package dev.goldfish.service.live.streams;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;

/** Small environments that model production conditions. Each method runs a live session and returns one metric. */
final class LiveScenarios {
    private LiveScenarios() {}

    /** Action 1 yields reward 1 after a delay of 20 steps. Returns the final probability of action 1. */
    static double runDelayedReward(int streamCount, int stepCount, long seed) {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 2, seed);
        int[][] actionsByStream = new int[streamCount][21];
        for (int step = 0; step < stepCount; step++) {
            int[] ringBuffer = actionsByStream[step % streamCount];
            int index = step / streamCount % ringBuffer.length;
            ringBuffer[index] = fixture.sendStep("s" + step % streamCount, 0, ringBuffer[index]);
        }
        return fixture.getProbability(0, 1);
    }

    /**
     * One of 4 servers fails after 20,000 of 50,000 jobs. Returns the fraction of the last 10,000 jobs routed to it.
     */
    static double runServerFailure(long seed) {
        record DelayedOutcome(int dueStep, long sequence, double reward) {}
        LiveFixture fixture = LiveFixture.of(
                Policy.createUniform(LiveFixture.createMemoryless(1, 4)), false, Duration.ofMinutes(1), seed);
        Random random = new Random(seed);
        Queue<DelayedOutcome> pendingOutcomes = new PriorityQueue<>(Comparator.comparingInt(DelayedOutcome::dueStep));
        int failedServerJobCount = 0;
        for (int job = 0; job < 50_000; job++) {
            boolean routedToFailedServer = fixture.sendStep("router", 0, 0) == 0 && job >= 20_000;
            failedServerJobCount += routedToFailedServer && job >= 40_000 ? 1 : 0;
            pendingOutcomes.add(new DelayedOutcome(
                    job + 500 + random.nextInt(200), job, routedToFailedServer ? 0 : sampleBernoulli(random, 0.9)));
            while (pendingOutcomes.element().dueStep() <= job) {
                DelayedOutcome outcome = pendingOutcomes.remove();
                fixture.sendOutcome("router", outcome.sequence(), outcome.reward());
            }
        }
        return failedServerJobCount / 10_000.0;
    }

    /** Returns the maximum fraction of jobs routed to one of 6 identical servers. */
    static double runIdenticalServers(int stepCount, long seed) {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 6, seed);
        Random random = new Random(seed);
        int[] jobCounts = new int[6];
        for (int step = 0; step < stepCount; step++) {
            jobCounts[fixture.sendStep("router", 0, step == 0 ? 0 : sampleBernoulli(random, 0.8))]++;
        }
        return (double) Arrays.stream(jobCounts).max().orElseThrow() / stepCount;
    }

    /** A 100-armed Bernoulli bandit: action 37 has mean 0.8, the others below 0.5. Returns its final probability. */
    static double runLargeActionSpace(int stepCount, long seed) {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 100, seed);
        Random random = new Random(seed);
        double reward = 0;
        for (int step = 0; step < stepCount; step++) {
            int action = fixture.sendStep("s", 0, reward);
            reward = sampleBernoulli(random, action == 37 ? 0.8 : 0.2 + 0.003 * action);
        }
        return fixture.getProbability(0, 37);
    }

    /** The behavior policy selects the optimal action with probability 0.1. Returns that action's final probability. */
    static double runOffPolicyBatches(int batchCount, int batchSize, long seed) {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 2, seed);
        Random random = new Random(seed);
        for (int batch = 0; batch < batchCount; batch++) {
            int[] actions = random.doubles(batchSize)
                    .mapToInt(sample -> sample < 0.1 ? 1 : 0)
                    .toArray();
            fixture.sendBatch(
                    "log",
                    actions,
                    Arrays.stream(actions)
                            .mapToDouble(action -> action == 1 ? 0.1 : 0.9)
                            .toArray(),
                    Arrays.stream(actions)
                            .mapToDouble(action -> 5 + sampleBernoulli(random, action == 1 ? 0.7 : 0.3))
                            .toArray());
        }
        return fixture.getProbability(0, 1);
    }

    /**
     * The reward is 1 if the action equals the observation and 0 otherwise, except that the first incorrect action at
     * or after {@code outlierStep} receives {@code outlierReward}. Returns the mean reward of the last 1,000 steps.
     */
    static double runRewardOutlier(int outlierStep, double outlierReward, int stepCount, long seed) {
        LiveFixture fixture = LiveFixture.ofContinuingTask(2, 2, seed);
        Random random = new Random(seed);
        double reward = 0;
        double rewardSum = 0;
        boolean outlierSent = false;
        for (int step = 0; step < stepCount; step++) {
            int observation = random.nextInt(2);
            reward = fixture.sendStep("s", observation, reward) == observation ? 1 : 0;
            rewardSum += step >= stepCount - 1000 ? reward : 0;
            if (step >= outlierStep && reward == 0 && !outlierSent) {
                reward = outlierReward;
                outlierSent = true;
            }
        }
        return rewardSum / 1000;
    }

    /**
     * Action 0 has reward 0. Action 1 has reward 1, minus a penalty of 1,000 with probability 0.005. Returns the
     * frequency of action 0 in the second half of the run.
     */
    static double runRarePenalty(long seed) {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 2, seed);
        Random random = new Random(seed);
        double reward = 0;
        int optimalActionCount = 0;
        for (int step = 0; step < 200_000; step++) {
            int action = fixture.sendStep("s", 0, reward);
            reward = action == 0 ? 0 : 1 - 1000 * sampleBernoulli(random, 0.005);
            optimalActionCount += step >= 100_000 && action == 0 ? 1 : 0;
        }
        return optimalActionCount / 100_000.0;
    }

    /** The terminal reward depends only on the first action. Returns the final probability of the optimal one. */
    static double runLongEpisodes(int streamCount, int episodeLength, int episodesPerStream, long seed) {
        LiveFixture fixture =
                LiveFixture.of(Policy.createUniform(LiveFixture.createMemoryless(2, 2)), true, null, seed);
        Random random = new Random(seed);
        List<String> streamNames =
                IntStream.range(0, streamCount).mapToObj(i -> "s" + i).toList();
        for (int episode = 0; episode < episodesPerStream; episode++) {
            int[] firstActions = streamNames.stream()
                    .mapToInt(name -> fixture.sendStep(name, 0, 0))
                    .toArray();
            for (int step = 1; step < episodeLength; step++) {
                streamNames.forEach(name -> fixture.sendStep(name, 1, 0));
            }
            for (int i = 0; i < streamCount; i++) {
                fixture.endTrajectory(
                        streamNames.get(i), 10 + firstActions[i] + random.nextDouble(), RolloutBuffer.TERMINATED);
            }
        }
        return fixture.getProbability(0, 1);
    }

    /**
     * The reward is 1 if the action equals the previous observation. Returns the mean reward of the last 1,000 steps.
     */
    static double runObservationRecall(Policy initialPolicy, int stepCount, long seed) {
        LiveFixture fixture = LiveFixture.of(initialPolicy, false, null, seed);
        Random random = new Random(seed);
        int previousObservation = 0;
        double reward = 0;
        double rewardSum = 0;
        for (int step = 0; step < stepCount; step++) {
            int observation = random.nextInt(2);
            reward = fixture.sendStep("s", observation, reward) == previousObservation ? 1 : 0;
            previousObservation = observation;
            rewardSum += step >= stepCount - 1000 ? reward : 0;
        }
        return rewardSum / 1000;
    }

    /**
     * The best of 3 servers is unavailable in every second period of 5,000 steps. Returns the fraction of jobs routed
     * to the second-best server in the last such period.
     */
    static double runUnavailableBestAction(long seed) {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 3, seed);
        Random random = new Random(seed);
        BitSet suboptimalActions = BitSet.valueOf(new long[] {0b110});
        double reward = 0;
        int secondBestJobCount = 0;
        for (int step = 0; step < 60_000; step++) {
            BitSet availableActions = step / 5000 % 2 == 1 ? suboptimalActions : null;
            int server = fixture.sendCommand(
                            new StepCommand("s", step, 0, reward, availableActions, false, RolloutBuffer.CONTINUING))
                    .entryIndex();
            reward = sampleBernoulli(random, 0.9 - 0.35 * server);
            secondBestJobCount += step >= 55_000 && server == 1 ? 1 : 0;
        }
        return secondBestJobCount / 5000.0;
    }

    private static double sampleBernoulli(Random random, double probability) {
        return random.nextDouble() < probability ? 1 : 0;
    }
}

package dev.goldfish.service.live.streams;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;

/** One stream that runs a {@link TabularLiveTask} against a {@link LiveFixture}. */
final class SimulatedLiveClient {
    private static final int OUTCOME_DELAY_STEPS = 20;

    private record DelayedReward(long sequence, double reward) {}

    private final TabularLiveTask task;
    private final LiveFixture fixture;
    private final String stream;
    private final Random random;
    private final Deque<DelayedReward> delayedRewards = new ArrayDeque<>();
    private int state;
    private double lastReward;
    private boolean overridden;

    SimulatedLiveClient(TabularLiveTask task, LiveFixture fixture, String stream, Random random) {
        this.task = task;
        this.fixture = fixture;
        this.stream = stream;
        this.random = random;
    }

    /** With {@code overrideProbability}, the last action is executed instead of the sampled one. */
    void sendStep(double overrideProbability) {
        PolicyMemory memory = fixture.state.config.getMemory();
        long sequence = fixture.getNextSequence(stream);
        CallRecord call = fixture.sendCommand(new StepCommand(
                stream,
                sequence,
                sampleObservation(),
                lastReward,
                task.sampleAvailableActions(random),
                overridden,
                RolloutBuffer.CONTINUING));
        overridden = random.nextDouble() < overrideProbability;
        int sampledAction = memory.getAction(call.entryIndex() % memory.getJointActionCount());
        lastReward = executeAction(overridden ? task.transitions().length - 1 : sampledAction);
        if (fixture.state.config.outcomeTimeout() != null) {
            delayedRewards.addLast(new DelayedReward(sequence, lastReward));
            lastReward = 0;
            if (delayedRewards.size() > OUTCOME_DELAY_STEPS) {
                DelayedReward outcome = delayedRewards.removeFirst();
                fixture.sendOutcome(stream, outcome.sequence(), outcome.reward());
            }
        }
        if (state < 0) {
            fixture.sendCommand(
                    new StepCommand(stream, sequence + 1, -1, lastReward, null, overridden, RolloutBuffer.TERMINATED));
            state = 0;
            lastReward = 0;
            overridden = false;
        }
    }

    /** Sends one batch that is sampled from the memoryless {@code policy}. */
    void sendBatch(Policy policy, int stepCount) {
        int actionCount = task.transitions().length;
        double[] table = policy.copyProbabilities();
        int[] entryIndices = new int[stepCount];
        double[] probabilities = new double[stepCount];
        double[] rewards = new double[stepCount];
        byte[] stepTypes = new byte[stepCount];
        for (int step = 0; step < stepCount; step++) {
            entryIndices[step] = Policy.findEntryByCumulativeWeight(
                    table, sampleObservation() * actionCount, actionCount, random.nextDouble());
            probabilities[step] = table[entryIndices[step]];
            rewards[step] = executeAction(entryIndices[step] % actionCount);
            stepTypes[step] = state < 0 ? RolloutBuffer.TERMINATED : RolloutBuffer.CONTINUING;
            state = Math.max(0, state);
        }
        fixture.sendBatch(stream, entryIndices, probabilities, rewards, stepTypes);
    }

    private int sampleObservation() {
        return TabularLiveTask.sampleIndex(task.emissions()[state], random);
    }

    private double executeAction(int action) {
        double reward = task.rewards()[state][action] + task.noise() * random.nextGaussian();
        state = TabularLiveTask.sampleIndex(task.transitions()[action][state], random);
        return reward;
    }
}

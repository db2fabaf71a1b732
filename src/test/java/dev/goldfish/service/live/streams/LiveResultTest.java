package dev.goldfish.service.live.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.PolicyValue;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LiveResultTest {
    private static final int STEP_COUNT = 8000;
    private static final int SEED_COUNT = 10;

    /** A session that was run on a task and then stopped, with the exact values of its policies. */
    record StoppedRun(LiveResult result, double servedValue, double returnedValue) {
        static StoppedRun stopSession(TabularLiveTask task, LiveFixture fixture) {
            double servedValue =
                    task.computeValue(fixture.state.getPolicySnapshot().policy());
            LiveResult result = fixture.stopSession();
            return new StoppedRun(
                    result, servedValue, task.computeValue(result.snapshot().policy()));
        }

        boolean isCovered() {
            List<Double> interval = result.value().interval();
            return interval != null && interval.getFirst() <= returnedValue && returnedValue <= interval.getLast();
        }

        double getProbability(int action) {
            return result.snapshot().policy().getProbability(0, action);
        }
    }

    record CoverageCase(String name, LongFunction<StoppedRun> runBySeed) {
        @Override
        public String toString() {
            return name;
        }
    }

    static List<CoverageCase> createCoverageCases() {
        TabularLiveTask bandit = TabularLiveTask.ofBandit(0.9, 0.6, 0.1);
        TabularLiveTask maintenance = TabularLiveTask.ofMaintenance();
        TabularLiveTask episodic = TabularLiveTask.ofEpisodicInvestment();
        Policy uniform = Policy.createUniform(maintenance.createMemoryless());
        Policy window = Policy.createUniform(new ObservationWindow(LiveFixture.createSpaces(2, 2), 2));
        Policy controller = Policy.createInitial(
                new FiniteStateController(LiveFixture.createSpaces(2, 2), 2), Seeds.createGenerator(1));
        Policy banditPolicy = Policy.createUniform(bandit.createMemoryless());
        Duration timeout = Duration.ofMinutes(1);
        return List.of(
                new CoverageCase("bandit log", seed -> runLog(bandit, STEP_COUNT, seed, 0.2, 0.4, 0.4)),
                new CoverageCase(
                        "hidden-state log", seed -> runLog(maintenance, 2 * STEP_COUNT, seed, 0.9, 0.1, 0.6, 0.4)),
                new CoverageCase("32 streams", seed -> runSteps(maintenance, uniform, 32, null, 0, seed)),
                new CoverageCase("window", seed -> runSteps(maintenance, window, 1, null, 0, seed)),
                new CoverageCase("controller", seed -> runSteps(maintenance, controller, 1, null, 0, seed)),
                new CoverageCase("delayed outcomes", seed -> runSteps(maintenance, uniform, 2, timeout, 0, seed)),
                new CoverageCase(
                        "available", seed -> runSteps(bandit.withOutages(0.5), banditPolicy, 1, null, 0, seed)),
                new CoverageCase("overridden", seed -> runSteps(bandit, banditPolicy, 1, null, 0.3, seed)),
                new CoverageCase(
                        "episodic, overridden, delayed", seed -> runSteps(episodic, uniform, 8, timeout, 0.05, seed)));
    }

    /** A null estimate counts as not covered, and the interval must be narrower than the value on average. */
    @ParameterizedTest
    @MethodSource("createCoverageCases")
    void intervalContainsValueOfReturnedPolicy(CoverageCase coverageCase) {
        List<StoppedRun> coveredRuns = LongStream.rangeClosed(1, SEED_COUNT)
                .mapToObj(coverageCase.runBySeed())
                .filter(StoppedRun::isCovered)
                .toList();

        assertThat(coveredRuns).hasSizeGreaterThanOrEqualTo(SEED_COUNT - 2);
        assertThat(coveredRuns.stream()
                        .mapToDouble(run -> (run.result().value().interval().getLast()
                                        - run.result().value().interval().getFirst())
                                / run.returnedValue())
                        .average()
                        .orElseThrow())
                .isLessThan(1);
    }

    /** Logs on which the learned policy has longer-lasting effects or longer episodes than the weights can represent. */
    static List<CoverageCase> createDistantLogCases() {
        TabularLiveTask maintenance = TabularLiveTask.ofMaintenance();
        TabularLiveTask episodic = TabularLiveTask.ofEpisodicInvestment();
        return List.of(
                new CoverageCase("uniform log", seed -> runLog(maintenance, 2 * STEP_COUNT, seed, 0.5, 0.5, 0.5, 0.5)),
                new CoverageCase(
                        "log without sensor", seed -> runLog(maintenance, 2 * STEP_COUNT, seed, 0.7, 0.3, 0.7, 0.3)),
                new CoverageCase(
                        "frequent resets", seed -> runLog(TabularLiveTask.ofJam(0.01), 20_000, seed, 0.9, 0.1)),
                new CoverageCase("episodic log", seed -> runLog(episodic, STEP_COUNT, seed, 0.4, 0.6, 0.7, 0.3)));
    }

    @ParameterizedTest
    @MethodSource("createDistantLogCases")
    void valueFromDistantLogIsNullOrCovered(CoverageCase coverageCase) {
        assertThat(LongStream.rangeClosed(1, SEED_COUNT).mapToObj(coverageCase.runBySeed()))
                .filteredOn(run -> run.result().value().averageReward() != null && !run.isCovered())
                .hasSizeLessThanOrEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.01, 0.001, 0.0003})
    void stopRetainsRareActionThatLeavesHiddenState(double jamProbability) {
        for (long seed = 1; seed <= 3; seed++) {
            StoppedRun run = runBatches(TabularLiveTask.ofJam(jamProbability), 60, seed);

            assertThat(run.getProbability(1)).isPositive();
            assertThat(run.returnedValue()).isGreaterThan(run.servedValue() - 0.02);
        }
    }

    @Test
    void stopRetainsRareActionThatEndsEpisodes() {
        StoppedRun run = runBatches(TabularLiveTask.ofEpisodicTrap(), 40, 1);

        assertThat(run.getProbability(1)).isPositive();
        assertThat(run.returnedValue()).isGreaterThan(run.servedValue() - 0.02);
    }

    @Test
    void stopRemovesExplorationIfStepsSupportIt() {
        StoppedRun run = runBatches(TabularLiveTask.ofBandit(1, 0), 20, 1);

        assertThat(run.getProbability(0)).isOne();
        assertThat(run.result().summary()).doesNotContain("retains its exploration");
    }

    @Test
    void untriedActionHasProbabilityZero() {
        assertThat(runLog(TabularLiveTask.ofBandit(0.7, 0.65, 0.1), STEP_COUNT, 1, 0.5, 0.5, 0)
                        .getProbability(2))
                .isZero();
        assertThat(runLog(TabularLiveTask.ofBandit(0.6, 0.1), 1, 1, 1, 0).getProbability(1))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {20_000, 200_000})
    void rarelyTriedActionHasLowProbability(int stepCount) {
        StoppedRun run = runLog(TabularLiveTask.ofBandit(0.6, 0.5), stepCount, 1, 0.9998, 0.0002);

        assertThat(run.result().snapshot().qValues().getVisitCount(0, 1)).isPositive();
        assertThat(run.getProbability(1)).isLessThan(0.002);
    }

    @Test
    void untriedActionRetainsProbabilityOfSuppliedPolicyAndValueIsNull() {
        TabularLiveTask task = TabularLiveTask.ofBandit(0.6, 0.1, 0.1);
        Policy supplied = new Policy(task.createMemoryless(), new double[] {0.9, 0.1, 0});
        LiveFixture fixture =
                new LiveFixture(new LiveConfig(supplied, true, ObjectiveSense.REWARD, false, null, Map.of(), 1));
        new SimulatedLiveClient(task, fixture, "log", new Random(1))
                .sendBatch(new Policy(task.createMemoryless(), new double[] {1, 0, 0}), STEP_COUNT);

        StoppedRun run = StoppedRun.stopSession(task, fixture);

        assertThat(run.getProbability(1)).isPositive().isLessThanOrEqualTo(0.1);
        assertThat(run.getProbability(2)).isZero();
        assertThat(run.result().value().averageReward()).isNull();
        assertThat(run.result().value().note()).contains("never executed");
    }

    /** The reward is the action of 20 steps earlier. One-step weighting would report the log's mean of 0.5. */
    @Test
    void valueIsNullIfEffectsOutlastUsableHorizon() {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 2, 1);
        int[] actions = new Random(1).ints(30_000, 0, 2).toArray();
        double[] probabilities = new double[actions.length];
        Arrays.fill(probabilities, 0.5);
        double[] rewards = new double[actions.length];
        Arrays.setAll(rewards, step -> step < 20 ? 0 : actions[step - 20]);
        fixture.sendBatch("log", actions, probabilities, rewards);

        PolicyValue value = fixture.stopSession().value();

        assertThat(value.averageReward()).isNull();
        assertThat(value.note()).contains("earlier steps");
    }

    @Test
    void valueExcludesStepsBeforeEnvironmentChange() {
        LiveFixture fixture = LiveFixture.ofContinuingTask(1, 1, 1);
        Policy policy = fixture.state.config.initialPolicy();
        Random random = new Random(1);
        new SimulatedLiveClient(TabularLiveTask.ofBandit(0), fixture, "s", random).sendBatch(policy, 50_000);
        new SimulatedLiveClient(TabularLiveTask.ofBandit(1), fixture, "s", random).sendBatch(policy, 5000);

        assertThat(fixture.stopSession().value().averageReward()).isCloseTo(1, within(0.05));
    }

    @Test
    void intervalAllowsForOutcomesThatArePendingAtStop() {
        Policy policy = Policy.createUniform(LiveFixture.createMemoryless(1, 1));
        LiveFixture fixture = LiveFixture.of(policy, false, Duration.ofHours(1), 1);
        for (int step = 0; step < 1000; step++) {
            fixture.sendStep("s", 0, 0);
            if (step % 10 != 0) {
                fixture.sendOutcome("s", step, 1);
            }
        }

        assertThat(fixture.stopSession().value().interval().getFirst())
                .isCloseTo(0.9 + 0.1 * LiveFixture.MISSING_REWARD, within(1e-9));
    }

    /** Of every 10 episodes, 5 are truncated and 4 are closed after 50 steps, and 1 terminates after 1 step. */
    @Test
    void truncatedEpisodesCountInValueAndProgress() {
        Policy policy = Policy.createUniform(LiveFixture.createMemoryless(1, 1));
        LiveFixture fixture =
                new LiveFixture(new LiveConfig(policy, false, ObjectiveSense.COST, true, null, Map.of(), 1));
        for (int episode = 0; episode < 200; episode++) {
            int length = episode % 10 == 0 ? 1 : 50;
            double[] probabilities = new double[length];
            Arrays.fill(probabilities, 1);
            double[] rewards = new double[length];
            Arrays.fill(rewards, -1);
            byte[] stepTypes = new byte[length];
            if (episode % 10 <= 5) {
                stepTypes[length - 1] = length == 1 ? RolloutBuffer.TERMINATED : RolloutBuffer.TRUNCATED;
            }
            fixture.sendBatch("s", new int[length], probabilities, rewards, stepTypes);
            fixture.closeStream("s");
        }

        PolicyValue value = fixture.stopSession().value();

        assertThat(value.totalReturn()).isCloseTo(45.1, within(1e-9));
        assertThat(value.truncatedEpisodes()).isEqualTo(180);
        assertThat(value.interval().getFirst()).isBetween(40.0, 45.1);
        assertThat(value.interval().getLast()).isBetween(45.1, 50.0);
        assertThat(fixture.state.getStatistics().toProgress(null).estimate()).isCloseTo(45.1, within(1e-9));
    }

    @Test
    void restoredCheckpointOfFullBufferProducesIdenticalResult() {
        TabularLiveTask task = TabularLiveTask.ofMaintenance().withOutages(0.1);
        LiveFixture fixture = createFixture(task, 1);
        SimulatedLiveClient client = new SimulatedLiveClient(task, fixture, "s", new Random(1));
        for (int step = 0; step < 40_000; step++) {
            client.sendStep(0.01);
        }
        LiveState restored = new LiveState(fixture.state.config);
        restored.restoreCheckpoint(fixture.state.saveCheckpoint());

        LiveResult actual = restored.finishLearning(fixture.createTick());
        LiveResult expected = fixture.stopSession();

        assertThat(actual.value().averageReward()).isNotNull();
        assertThat(actual.value()).isEqualTo(expected.value());
        assertThat(actual.snapshot().toBytes()).isEqualTo(expected.snapshot().toBytes());
    }

    @Test
    void sessionWithoutStepsHasNullValue() {
        LiveResult result = LiveFixture.ofContinuingTask(1, 2, 1).stopSession();

        assertThat(result.value().averageReward()).isNull();
        assertThat(result.value().note()).startsWith("averageReward is null");
    }

    private static LiveFixture createFixture(TabularLiveTask task, long seed) {
        return LiveFixture.of(Policy.createUniform(task.createMemoryless()), task.isEpisodic(), null, seed);
    }

    static StoppedRun runLog(TabularLiveTask task, int stepCount, long seed, double... loggingProbabilities) {
        LiveFixture fixture = createFixture(task, seed);
        new SimulatedLiveClient(task, fixture, "log", new Random(seed))
                .sendBatch(new Policy(task.createMemoryless(), loggingProbabilities), stepCount);
        return StoppedRun.stopSession(task, fixture);
    }

    static StoppedRun runBatches(TabularLiveTask task, int batchCount, long seed) {
        LiveFixture fixture = createFixture(task, seed);
        SimulatedLiveClient client = new SimulatedLiveClient(task, fixture, "s", new Random(seed));
        for (int batch = 0; batch < batchCount; batch++) {
            client.sendBatch(fixture.state.getPolicySnapshot().policy(), 500);
        }
        return StoppedRun.stopSession(task, fixture);
    }

    private static StoppedRun runSteps(
            TabularLiveTask task,
            Policy initialPolicy,
            int streamCount,
            Duration outcomeTimeout,
            double overrideProbability,
            long seed) {
        LiveFixture fixture = LiveFixture.of(initialPolicy, task.isEpisodic(), outcomeTimeout, seed);
        Random random = new Random(seed);
        List<SimulatedLiveClient> clients = IntStream.range(0, streamCount)
                .mapToObj(i -> new SimulatedLiveClient(task, fixture, "s" + i, random))
                .toList();
        for (int step = 0; step < STEP_COUNT; step++) {
            clients.get(step % streamCount).sendStep(overrideProbability);
        }
        return StoppedRun.stopSession(task, fixture);
    }
}

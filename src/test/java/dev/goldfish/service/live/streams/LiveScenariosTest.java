package dev.goldfish.service.live.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.random.Seeds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LiveScenariosTest {
    @ParameterizedTest
    @CsvSource({"1, 20000", "32, 40000", "1000, 200000"})
    void learnsFromRewardDelayedByTwentySteps(int streamCount, int stepCount) {
        assertThat(LiveScenarios.runDelayedReward(streamCount, stepCount, 1)).isGreaterThan(0.95);
    }

    @Test
    void avoidsFailedServerGivenDelayedOutOfOrderOutcomes() {
        assertThat(LiveScenarios.runServerFailure(1)).isLessThan(0.03);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void distributesJobsAcrossIdenticalServers(long seed) {
        assertThat(LiveScenarios.runIdenticalServers(100_000, seed)).isLessThan(0.45);
    }

    @Test
    void findsBestOfOneHundredActions() {
        assertThat(LiveScenarios.runLargeActionSpace(200_000, 1)).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @CsvSource({"500, 100", "1, 50000"})
    void learnsOptimalActionFromSuboptimalBehaviorPolicy(int batchCount, int batchSize) {
        assertThat(LiveScenarios.runOffPolicyBatches(batchCount, batchSize, 1)).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @CsvSource({"0, 1e100", "1, -1e100", "3000, 1e100", "3000, 1e6"})
    void toleratesSingleRewardOutlier(int outlierStep, double outlierReward) {
        assertThat(LiveScenarios.runRewardOutlier(outlierStep, outlierReward, 6000, 1))
                .isGreaterThan(0.95);
    }

    @Test
    void avoidsActionWithRareRecurringPenalty() {
        assertThat(LiveScenarios.runRarePenalty(1)).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @CsvSource({"1, 500, 400", "32, 50, 100", "500, 20, 30"})
    void creditsTerminalRewardToFirstActionOfEpisode(int streamCount, int episodeLength, int episodesPerStream) {
        assertThat(LiveScenarios.runLongEpisodes(streamCount, episodeLength, episodesPerStream, 1))
                .isGreaterThan(0.85);
    }

    @Test
    void observationWindowLearnsRecallTask() {
        Policy initialPolicy = Policy.createUniform(new ObservationWindow(LiveFixture.createSpaces(2, 2), 2));
        assertThat(LiveScenarios.runObservationRecall(initialPolicy, 20_000, 1)).isGreaterThan(0.95);
    }

    @Test
    void finiteStateControllerLearnsRecallTask() {
        Policy initialPolicy = Policy.createRandom(
                new FiniteStateController(LiveFixture.createSpaces(2, 2), 2), 0.5, Seeds.createGenerator(1));
        assertThat(LiveScenarios.runObservationRecall(initialPolicy, 100_000, 1))
                .isGreaterThan(0.9);
    }

    @Test
    void learnsSecondBestActionWhileBestIsUnavailable() {
        assertThat(LiveScenarios.runUnavailableBestAction(1)).isGreaterThan(0.75);
    }
}

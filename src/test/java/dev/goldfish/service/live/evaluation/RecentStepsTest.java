package dev.goldfish.service.live.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecentStepsTest {
    @Test
    void evictsOldestStepsAtCapacity() {
        RecentSteps recentSteps = new RecentSteps();
        for (int step = 0; step < RecentSteps.CAPACITY + 5; step++) {
            recentSteps.addStep(0, step == 0, 0, 1, null, step, RolloutBuffer.CONTINUING);
        }

        LoggedTrajectory trajectory = recentSteps.toTrajectories().getFirst();

        assertThat(trajectory.hasFirstStep).isFalse();
        assertThat(trajectory.steps).hasSize(RecentSteps.CAPACITY);
        assertThat(trajectory.steps.getFirst().reward()).isEqualTo(5);
    }

    @Test
    void boundsSizeOfAvailableActions() {
        RecentSteps recentSteps = new RecentSteps();
        BitSet availableActions = new BitSet();
        availableActions.set(8 * 1024 - 1);
        for (int step = 0; step < 3000; step++) {
            recentSteps.addStep(0, step == 0, 0, 1, availableActions, 0, RolloutBuffer.CONTINUING);
        }

        List<LoggedStep> steps = recentSteps.toTrajectories().getFirst().steps;

        assertThat(steps).hasSize(1024).allMatch(step -> availableActions.equals(step.availableActions()));
    }
}

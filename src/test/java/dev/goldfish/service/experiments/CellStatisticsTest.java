package dev.goldfish.service.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.pomdp.ObjectiveSense;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CellStatisticsTest {
    private static final Map<String, Double> VALUES_BY_SESSION_ID = Map.of("a", 7.0, "b", 1.0, "c", 2.0, "d", 4.0);

    @Test
    void computesInterpolatedQuartilesMeanAndStandardError() {
        CellStatistics statistics = CellStatistics.of(VALUES_BY_SESSION_ID, ObjectiveSense.REWARD);
        assertThat(statistics)
                .extracting(
                        CellStatistics::lowerQuartile,
                        CellStatistics::median,
                        CellStatistics::upperQuartile,
                        CellStatistics::mean)
                .containsExactly(1.75, 3.0, 4.75, 3.5);
        assertThat(statistics.standardError()).isCloseTo(Math.sqrt(21.0 / 3 / 4), within(1e-14));
    }

    @Test
    void bestIsMaximumRewardOrMinimumCost() {
        assertThat(CellStatistics.of(VALUES_BY_SESSION_ID, ObjectiveSense.REWARD))
                .extracting(CellStatistics::best, CellStatistics::bestSessionId)
                .containsExactly(7.0, "a");
        assertThat(CellStatistics.of(VALUES_BY_SESSION_ID, ObjectiveSense.COST))
                .extracting(CellStatistics::best, CellStatistics::bestSessionId)
                .containsExactly(1.0, "b");
    }

    @Test
    void omitsStandardErrorForOneRunAndStatisticsForZeroRuns() {
        assertThat(CellStatistics.of(Map.of("a", 2.0), ObjectiveSense.REWARD))
                .isEqualTo(new CellStatistics(1, 2, 2, 2, 2, null, 2, "a"));
        assertThat(CellStatistics.of(Map.of(), ObjectiveSense.REWARD)).isNull();
    }
}

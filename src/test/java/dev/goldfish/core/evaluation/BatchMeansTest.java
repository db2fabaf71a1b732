package dev.goldfish.core.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchMeansTest {
    @Test
    void standardErrorAccountsForAutocorrelation() {
        Random random = new Random(1);
        BatchMeans batchMeans = new BatchMeans();
        double value = 0;
        for (int step = 0; step < 1_000_000; step++) {
            value = 0.99 * value + random.nextGaussian();
            batchMeans.addSample(value);
        }

        // The standard error for this AR(1) series is 1 / (1 - 0.99) / √n, 14 times that of independent samples.
        assertThat(batchMeans.getStandardError()).isCloseTo(0.1, withinPercentage(30));
        assertThat(batchMeans.getSampleCount()).isEqualTo(1_000_000);
    }

    @Test
    void windowDropsOldSamplesAfterCheckpointRestore() {
        BatchMeans original = new BatchMeans(1_000);
        IntStream.range(0, 5_003).forEach(step -> original.addSample(step < 4_500 ? 7 : 1));
        BatchMeans restored = new BatchMeans(1_000);
        restored.restoreCheckpoint(original.saveCheckpoint());
        IntStream.range(0, 497).forEach(step -> restored.addSample(1));

        assertThat(restored.getMean()).isEqualTo(1);
        assertThat(restored.getSampleCount()).isBetween(480L, 1_000L);
        assertThat(restored.getStandardError()).isZero();
    }
}

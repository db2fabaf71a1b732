package dev.goldfish.core.training;

import static dev.goldfish.core.training.TrainingFixtures.createBuiltInProblem;
import static dev.goldfish.core.training.TrainingFixtures.runToCompletion;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.GoldenFiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Golden-byte tests of training checkpoint version 2. The format is positional, so they detect reordered fields. */
class TrainingCheckpointFormatTest {
    private static final Map<String, String> MEMORY_BY_NAME =
            Map.of("memoryless", "{'nodes': 1}", "controller", "{'nodes': 2}", "window", "{'window': 2}");

    /** A training run that is checkpointed after {@code work} units. */
    record CheckpointCase(String name, String problem, String settings, long work) {
        Training createTraining() {
            return TrainingFixtures.createTraining(createBuiltInProblem(problem), settings + ", 'seed': 7");
        }

        Training advanceToCheckpoint() {
            Training training = createTraining();
            assertThat(training.advance(work)).as("unfinished").isTrue();
            return training;
        }

        byte[] readGoldenBytes() {
            return GoldenFiles.readOrCreate(
                    "training-2/" + name + ".bin", () -> advanceToCheckpoint().saveCheckpoint());
        }
    }

    static List<CheckpointCase> createCases() {
        List<CheckpointCase> cases = new ArrayList<>();
        for (Algorithm algorithm : Algorithm.values()) {
            MEMORY_BY_NAME.forEach((name, memory) -> cases.add(
                    algorithm.usesSampling()
                            ? new CheckpointCase(
                                    algorithm + "-" + name,
                                    "grid-world",
                                    "'algorithm': '%s', 'memory': %s, 'steps': 600001, 'restarts': 2"
                                            .formatted(algorithm, memory),
                                    300_007)
                            : createExactCase("exact-passes-", name)));
        }
        cases.add(new CheckpointCase("jsj-halving-discounted", "tiger", "'steps': 2000000", 500_009));
        cases.add(new CheckpointCase(
                "jsj-halving-total", "short-corridor", "'objective': 'total', 'steps': 2000000", 500_009));
        cases.add(new CheckpointCase("jsj-simulator", "multi-server-queue", "'steps': 100000", 50_021));
        return cases;
    }

    private static CheckpointCase createExactCase(String prefix, String memoryName) {
        return new CheckpointCase(
                prefix + memoryName,
                "grid-world",
                "'algorithm': 'exact', 'memory': %s, 'restarts': 40".formatted(MEMORY_BY_NAME.get(memoryName)),
                memoryName.equals("memoryless") ? 50_021 : 2_000_003);
    }

    /** These files have the layout without pass state, and were written in the middle of a search. */
    @ParameterizedTest
    @ValueSource(strings = {"memoryless", "controller", "window"})
    void exactCheckpointWithoutPassStateResumesToSameValue(String memoryName) {
        CheckpointCase checkpointCase = createExactCase("exact-", memoryName);
        Training actual = checkpointCase.createTraining();

        actual.restoreCheckpoint(checkpointCase.readGoldenBytes());

        assertThat(actual.progress().steps()).isPositive();
        assertThat(runToCompletion(actual).progress().estimate())
                .isCloseTo(
                        runToCompletion(checkpointCase.createTraining())
                                .progress()
                                .estimate(),
                        within(1e-9));
    }

    @ParameterizedTest
    @MethodSource("createCases")
    void savedCheckpointMatchesGoldenBytes(CheckpointCase checkpointCase) {
        Training training = checkpointCase.advanceToCheckpoint();
        byte[] actual = training.saveCheckpoint();
        byte[] expected = checkpointCase.readGoldenBytes();

        // The suffix depends on timing: 3 values for each curve point, 3 for the curve and 3 for the training.
        int prefixLength =
                expected.length - Long.BYTES * (3 * training.getCurvePoints().size() + 6);
        assertThat(actual).hasSameSizeAs(expected).startsWith(Arrays.copyOf(expected, prefixLength));
    }

    @ParameterizedTest
    @MethodSource("createCases")
    void restoredGoldenCheckpointProducesIdenticalPolicy(CheckpointCase checkpointCase) {
        Training expected = checkpointCase.advanceToCheckpoint();
        Training actual = checkpointCase.createTraining();
        actual.restoreCheckpoint(checkpointCase.readGoldenBytes());

        assertThat(actual.saveCheckpoint()).isEqualTo(checkpointCase.readGoldenBytes());
        assertThat(actual.getCurvePoints())
                .usingRecursiveComparison()
                .ignoringFields("value")
                .isEqualTo(expected.getCurvePoints());
        assertThat(runToCompletion(actual).getPolicy().copyProbabilities())
                .isEqualTo(runToCompletion(expected).getPolicy().copyProbabilities());
    }
}

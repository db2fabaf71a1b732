package dev.goldfish.core.solving;

import static dev.goldfish.core.solving.SolverFixtures.createBuiltInProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.pomdp.Spaces;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BaselinesTest {
    @Test
    void matchesKnownGridWorldValues() {
        Baselines baselines = Baselines.of(createBuiltInProblem("grid-world"), OptimalityCriterion.AVERAGE);

        assertThat(baselines.bestDeterministic().value()).isCloseTo(0.02722, within(1e-5));
        assertThat(baselines.bestDeterministic().proven()).isTrue();
        assertThat(baselines.bestMemoryless().value()).isCloseTo(0.06137, within(1e-5));
        assertThat(baselines.fullyObserved().value()).isCloseTo(0.1845, within(1e-4));
    }

    @Test
    void matchesKnownQueueValues() {
        Baselines baselines = Baselines.of(createBuiltInProblem("multi-server-queue"), OptimalityCriterion.AVERAGE);

        assertThat(baselines.bestDeterministic().value()).isCloseTo(0.8744, within(1e-4));
        assertThat(baselines.bestDeterministic().proven()).isTrue();
        assertThat(baselines.bestMemoryless().value()).isCloseTo(0.9580, within(1e-4));
        assertThat(baselines.fullyObserved().reason()).contains("too many states");
    }

    @Test
    void unavailableBaselineReportsReason() {
        assertThat(Baselines.of(createBuiltInProblem("short-corridor"), OptimalityCriterion.TOTAL)
                        .bestDeterministic()
                        .reason())
                .contains("indefinitely");
        assertThat(Baselines.of(createBuiltInProblem("matrix-game"), OptimalityCriterion.AVERAGE)
                        .uniform()
                        .reason())
                .contains("too many states");
        assertThat(Baselines.of(SolverFixtures.createRandomGraphModel(250_000), OptimalityCriterion.AVERAGE)
                        .bestMemoryless()
                        .reason())
                .contains("too large");
    }

    @Test
    void preservesCostSignAndUsesLocalSearchIfEnumerationIsTooLarge() {
        // Each of 40 observations has one cheapest action, so there are too many policies to enumerate.
        Model model = new TestModelBuilder(40, 3, (state, _, row) -> row.addWeight((state + 1) % 40, 1))
                .withObservations(40, true, (state, _, row) -> row.addWeight(state, 1))
                .withCosts((state, action) -> state % 3 == action ? 1 : 4)
                .build();

        Baselines baselines = Baselines.of(model, OptimalityCriterion.AVERAGE);

        assertThat(baselines.uniform().value()).isCloseTo(3, within(1e-12));
        assertThat(baselines.bestDeterministic().value()).isCloseTo(1, within(1e-12));
        assertThat(baselines.bestDeterministic().proven()).isFalse();
        assertThat(baselines.fullyObserved().value()).isCloseTo(1, within(1e-12));
    }

    @Property(seed = "5", tries = 100)
    void memorylessValueIsBoundedByOtherBaselines(@ForAll long seed) {
        Model model = TestModelBuilder.createRandom(seed).build();

        Baselines baselines =
                Baselines.of(model, seed % 2 == 0 ? OptimalityCriterion.AVERAGE : OptimalityCriterion.ofDiscount(0.9));

        double memorylessValue = baselines.bestMemoryless().value();
        assertThat(baselines.uniform().value()).isLessThan(memorylessValue + 1e-9);
        assertThat(baselines.bestDeterministic().value()).isLessThan(memorylessValue + 1e-9);
        assertThat(baselines.fullyObserved().value()).isGreaterThan(memorylessValue - 1e-9);
        assertThat(Arrays.stream(baselines.bestDeterministic().policy().copyProbabilities()))
                .containsOnly(0.0, 1.0);
    }

    @ParameterizedTest
    @CsvSource({"true, 5.5", "false, 3.75"})
    void fullyObservedUsesActionOnlyForInputsThatAllowIt(boolean observeStart, double expectedValue) {
        // Action 0 has reward 8 and is allowed in a quarter of the steps. Action 1 has reward 1.
        Model model = new TestModelBuilder(1, 2, (_, _, row) -> row.addWeight(0, 1))
                .withObservations(
                        2, observeStart, (_, _, row) -> row.addWeight(0, 1).addWeight(1, 3))
                .withRewards((_, action) -> action == 0 ? 8 : 1)
                .build(
                        observeStart
                                ? Map.of("1", List.of("1"))
                                : Map.of("1", List.of("1"), Spaces.START, List.of("1")));

        Baselines baselines = Baselines.of(model, OptimalityCriterion.ofDiscount(0.5));

        assertThat(baselines.fullyObserved().value()).isCloseTo(expectedValue, within(1e-12));
        assertThat(baselines.bestMemoryless().value()).isCloseTo(expectedValue, within(1e-12));
    }

    @Property(seed = "6", tries = 60)
    void baselinesAndImprovementGapRespectAllowedActions(@ForAll long seed) {
        Model model = TestModelBuilder.createRandom(seed).build(Map.of("0", List.of("1")));
        OptimalityCriterion criterion =
                seed % 2 == 0 ? OptimalityCriterion.AVERAGE : OptimalityCriterion.ofDiscount(0.9);
        Baselines baselines = Baselines.of(model, criterion);
        Baselines unrestricted =
                Baselines.of(TestModelBuilder.createRandom(seed).build(), criterion);

        assertThat(baselines.fullyObserved().value())
                .isBetween(
                        baselines.bestMemoryless().value() - 1e-9,
                        unrestricted.fullyObserved().value() + 1e-9);
        assertThat(baselines.bestDeterministic().policy().getProbability(0, 1)).isEqualTo(1);
        assertThat(baselines.bestMemoryless().policy().getProbability(0, 1)).isCloseTo(1, within(1e-12));
        assertThat(ImprovementGap.of(model, baselines.bestMemoryless().policy(), criterion)
                        .rate()
                        .orElse(0))
                .isLessThan(1e-2);
    }

    @Test
    void findsBestDeterministicPolicyWithSlowMixingChain() {
        int stateCount = 1500;
        Model model = new TestModelBuilder(stateCount, 2, (state, action, row) -> {
                    if (action == 0) {
                        row.addWeight((state + 1) % stateCount, 1).addWeight((state + stateCount - 1) % stateCount, 1);
                    } else {
                        IntStream.of(7, 11, 13)
                                .forEach(stride -> row.addWeight((stride * state + stride / 2) % stateCount, 1));
                    }
                })
                .withObservations(1, true, (_, _, row) -> row.addWeight(0, 1))
                .withRewards((state, action) -> action == 1 ? 0 : state % 5 == 0 ? 2 : 1)
                .build();

        Baseline deterministic =
                Baselines.of(model, OptimalityCriterion.AVERAGE).bestDeterministic();

        assertThat(deterministic.value()).isCloseTo(1.2, within(1e-9));
        assertThat(deterministic.proven()).isTrue();
    }

    @Test
    void reportsHorizonAsReasonForExcessiveRoundingError() {
        Baselines baselines =
                Baselines.of(createBuiltInProblem("two-state"), OptimalityCriterion.ofDiscount(1 - 1e-12));

        assertThat(baselines.uniform().reason()).contains("horizon");
    }
}

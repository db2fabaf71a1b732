package dev.goldfish.core.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.BehaviorPolicy;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.random.AliasMethod;
import dev.goldfish.core.random.AliasTable;
import dev.goldfish.core.random.RandomBuffer;
import dev.goldfish.core.random.Seeds;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.commons.rng.core.source64.SplitMix64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplingTest {
    @Test
    void randomBufferMatchesLibrarySplitMix64() {
        RandomBuffer random = new RandomBuffer(7);
        SplitMix64 expected = new SplitMix64(7L);

        assertThat(LongStream.generate(random::nextLong).limit(2000).toArray())
                .isEqualTo(expected.longs(2000).toArray());
    }

    @Property(seed = "1")
    void aliasTableSamplesOutcomesWithTheirProbabilities(
            @ForAll @Size(min = 1, max = 20) List<@IntRange(max = 9) Integer> weights) {
        double sum = 1 + weights.stream().mapToInt(weight -> weight).sum();
        double[] probabilities =
                weights.stream().mapToDouble(weight -> weight / sum).toArray();
        probabilities[0] += 1 / sum;
        AliasTable table = new AliasTable(3 * probabilities.length);
        double[] threeRows = new double[3 * probabilities.length];
        Arrays.setAll(threeRows, index -> probabilities[index % probabilities.length]);
        for (int row : new int[] {1, 0, 2}) {
            table.updateDistribution(threeRows, row * probabilities.length, probabilities.length);
        }

        double[] frequencies = new double[probabilities.length];
        for (long randomBits = 0; randomBits < 1L << 32; randomBits += 65_537) {
            frequencies[
                    table.sampleIndex(probabilities.length, probabilities.length, (int) randomBits)
                            - probabilities.length] += 0x1p-17;
            frequencies[table.sampleIndexInRow(1, probabilities.length, (int) randomBits) - probabilities.length] +=
                    0x1p-17;
        }

        for (int outcome = 0; outcome < probabilities.length; outcome++) {
            assertThat(frequencies[outcome])
                    .isCloseTo(probabilities[outcome], within(probabilities[outcome] == 0 ? 0 : 1e-3));
        }
    }

    @Property(seed = "3")
    void aliasOutcomeListLengthIsWithinBound(
            @ForAll @Size(min = 1, max = 12) List<@IntRange(min = 1, max = 99) Integer> cubeRoots) {
        double sum = cubeRoots.stream().mapToDouble(root -> root * root * root).sum();
        double[] probabilities =
                cubeRoots.stream().mapToDouble(root -> root * root * root / sum).toArray();

        int listLength = new AliasMethod()
                .buildSlots(probabilities, 0, probabilities.length, new long[probabilities.length], 0, 0);

        assertThat(listLength)
                .isBetween(probabilities.length, AliasMethod.getMaxOutcomeListLength(probabilities.length));
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 0.3, 0.01})
    void truncationIsIndependentOverTimeWithGivenProbability(double probability) {
        int environmentCount = 7;
        Model model = new TestModelBuilder(1, 1, (state, action, row) -> row.addWeight(0, 1))
                .withRewards((state, action) -> 1)
                .build();
        var policy = new BehaviorPolicy(Policy.createUniform(new Memoryless(model.getSpaces())));
        RolloutBuffer buffer = new RolloutCollector(
                        model.createSimulator(environmentCount, 1),
                        policy,
                        environmentCount,
                        OptimalityCriterion.AVERAGE,
                        2)
                .collectSteps(environmentCount * 100_000, 1 / probability);

        double[] truncationCounts = new double[environmentCount];
        double consecutiveTruncationCount = 0;
        for (int step : buffer.finalStepIndices.toArray()) {
            truncationCounts[buffer.environmentIndices[step]]++;
            consecutiveTruncationCount +=
                    step >= environmentCount && buffer.stepTypes[step - environmentCount] == RolloutBuffer.TRUNCATED
                            ? 1
                            : 0;
        }

        assertThat(Arrays.stream(truncationCounts))
                .allSatisfy(count -> assertThat(count / 100_000 / probability).isCloseTo(1, within(0.1)));
        assertThat(consecutiveTruncationCount / buffer.finalStepIndices.size()).isCloseTo(probability, within(0.005));
    }

    @Property(seed = "2", tries = 30)
    void sampledDiscountedReturnMatchesExactValue(@ForAll long seed, @ForAll @IntRange(max = 2) int memoryType) {
        Model model = TestModelBuilder.createRandom(seed).build();
        Spaces spaces = model.getSpaces();
        PolicyMemory memory = List.of(
                        new Memoryless(spaces), new FiniteStateController(spaces, 2), new ObservationWindow(spaces, 2))
                .get(memoryType);

        assertEstimateMatchesExactValue(model, TestModelBuilder.createRandomPolicy(memory, 0.2, seed));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void separatelySampledObservationsMatchExactValue(boolean observeStart) {
        int size = 60;
        Model model = new TestModelBuilder(size, 2, (state, action, row) -> {
                    for (int next = 0; next < size; next++) {
                        row.addWeight(next, next % 2 == action ? 5 : 1);
                    }
                })
                .withObservations(size, observeStart, (state, action, row) -> {
                    for (int observation = 0; observation < size; observation++) {
                        row.addWeight(observation, observation % 2 == state % 2 ? 9 : 1);
                    }
                })
                .withRewards((state, action) -> state % 2 == action ? 1 : 0)
                .build();
        Memoryless memory = new Memoryless(model.getSpaces());
        double[] parityPolicy = new double[memory.getEntryCount()];
        Arrays.setAll(parityPolicy, entryIndex -> entryIndex / 2 % 2 == entryIndex % 2 ? 1 : 0);

        assertEstimateMatchesExactValue(model, new Policy(memory, parityPolicy));
    }

    @Test
    void largeModelSamplingMatchesExactValue() {
        int size = 100_000;
        Model model = new TestModelBuilder(
                        size,
                        2,
                        (state, action, row) -> row.addWeight(action, 1).addWeight(2 + state % 3, 3))
                .withStartDistribution(
                        (state, action, row) -> row.addWeight(1, 1).addWeight(size - 1, 4))
                .withRewards((state, action) -> state % 5 + action)
                .build();

        assertEstimateMatchesExactValue(
                model, TestModelBuilder.createRandomPolicy(new Memoryless(model.getSpaces()), 0, 1));
    }

    private static void assertEstimateMatchesExactValue(Model model, Policy policy) {
        OptimalityCriterion criterion = OptimalityCriterion.ofDiscount(0.7);
        RolloutCollector collector =
                new RolloutCollector(model.createSimulator(16, 1), new BehaviorPolicy(policy), 16, criterion, 2);
        double maxAbsReward = 0;
        for (int batch = 0; batch < 50; batch++) {
            maxAbsReward = Arrays.stream(collector.collectSteps(4096, 1).rewards)
                    .map(Math::abs)
                    .reduce(maxAbsReward, Math::max);
        }

        assertThat(collector.getReturnEstimator().getEstimate())
                .isCloseTo(
                        PolicyEvaluator.computeExactValue(1L << 40, model, policy, criterion)
                                .orElseThrow(),
                        within(0.03 * maxAbsReward));
    }

    @Test
    void sampleIsRestrictedToAvailableAndAllowedActions() {
        Spaces spaces = new Spaces(NameIndex.of("observation"), NameIndex.of("a", "b", "c", "d"), true)
                .withAllowedActions(Map.of("observation", List.of("a", "b", "c")));
        Policy policy = new Policy(new Memoryless(spaces), new double[] {0.25, 0.75, 0, 0});

        assertThat(policy.sampleJointAction(0, toBitSet(0, 2, 3), Seeds.createGenerator(1)))
                .isEqualTo(new Policy.JointActionSample(0, 1));
        assertThat(policy.sampleJointAction(0, toBitSet(2, 3), Seeds.createGenerator(1)))
                .isEqualTo(new Policy.JointActionSample(2, 1));
        assertThatThrownBy(() -> policy.sampleJointAction(0, toBitSet(3), Seeds.createGenerator(1)))
                .hasMessageContaining("available");
    }

    private static BitSet toBitSet(int... actions) {
        BitSet set = new BitSet();
        Arrays.stream(actions).forEach(set::set);
        return set;
    }
}

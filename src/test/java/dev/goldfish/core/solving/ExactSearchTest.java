package dev.goldfish.core.solving;

import static dev.goldfish.core.solving.SolverFixtures.computeExactValue;
import static dev.goldfish.core.solving.SolverFixtures.createBuiltInProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.formats.ModelFormats;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExactSearchTest {
    private static final Problem GRID_WORLD = createBuiltInProblem("grid-world");

    private static ExactSearch runSearch(
            Problem problem,
            OptimalityCriterion criterion,
            PolicyMemory memory,
            Policy initialPolicy,
            Integer restartCount) {
        ExactSearch search = new ExactSearch(problem, criterion, memory, initialPolicy, restartCount, 1, Crew.ALONE);
        assertThat(search.advance(Long.MAX_VALUE, 0)).isFalse();
        return search;
    }

    private static Policy findMemorylessPolicy(Problem problem, OptimalityCriterion criterion, Integer restartCount) {
        return runSearch(problem, criterion, new Memoryless(problem.getSpaces()), null, restartCount)
                .getPolicy();
    }

    @ParameterizedTest
    @CsvSource({
        "two-state, 1, 0, 1e-9",
        "grid-world, 1, 0.06137, 1e-5",
        "grid-world, 2, 0.1265, 1e-4",
        "short-corridor, 1, -10.89897949, 1e-7",
        "tiger, 1, -20, 1e-9",
        "tiger, 4, 19.37136837, 1e-7"
    })
    void reachesBestKnownValue(String problemName, int nodeCount, double expectedValue, double tolerance) {
        Problem problem = createBuiltInProblem(problemName);
        OptimalityCriterion criterion = problem.resolveCriterion(null, null);

        ExactSearch search = runSearch(
                problem,
                criterion,
                new FiniteStateController(problem.getSpaces(), nodeCount),
                null,
                nodeCount == 1 ? null : 200);

        assertThat(computeExactValue(problem, search.getPolicy(), criterion))
                .isCloseTo(expectedValue, within(tolerance));
        assertThat(search.getValueEstimate()).isCloseTo(expectedValue, within(tolerance));
    }

    @Test
    void solvesQueueFromServerSubmodels() {
        Problem queue = createBuiltInProblem("multi-server-queue");

        assertThat(computeExactValue(
                        queue,
                        findMemorylessPolicy(queue, OptimalityCriterion.AVERAGE, 1),
                        OptimalityCriterion.AVERAGE))
                .isCloseTo(0.9580, within(1e-4));
    }

    @Test
    void solvesModelThatRequiresIterativeSolver() {
        Model model = SolverFixtures.createRandomGraphModel(3_000);

        assertThat(computeExactValue(
                        model,
                        findMemorylessPolicy(model, OptimalityCriterion.AVERAGE, 2),
                        OptimalityCriterion.AVERAGE))
                .isCloseTo(1, within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(doubles = {1.5, 50})
    void assignsZeroProbabilityToActionWithIrreversibleFailure(double riskyReward) {
        // State 0 is operational, 1 is failed and 2 is terminal. Action 1 has a higher reward and a 1% failure rate.
        Function<Double, Model> episodicModelFactory =
                terminationWeight -> new TestModelBuilder(3, 2, (state, action, row) -> {
                            row.addWeight(state, 1).addWeight(2, state == 2 ? 0 : terminationWeight);
                            row.addWeight(1, state == 0 && action == 1 ? 0.01 : 0);
                        })
                        .withRewards((state, action) -> state != 0 ? 0 : action == 1 ? riskyReward : 1)
                        .build();
        Model continuingModel = new TestModelBuilder(
                        2, 2, (state, action, row) -> row.addWeight(state, 1).addWeight(1, 0.01 * action))
                .withRewards((state, action) -> state == 1 ? -1 : action == 1 ? riskyReward : 1)
                .build();

        for (Integer restartCount : new Integer[] {1, null}) {
            assertThat(findMemorylessPolicy(continuingModel, OptimalityCriterion.AVERAGE, restartCount)
                            .getProbability(0, 1))
                    .isZero();
            assertThat(findMemorylessPolicy(continuingModel, OptimalityCriterion.ofDiscount(0.9999), restartCount)
                            .getProbability(0, 1))
                    .isZero();
            assertThat(findMemorylessPolicy(episodicModelFactory.apply(1e-5), OptimalityCriterion.TOTAL, restartCount)
                            .getProbability(0, 1))
                    .isZero();
            assertThat(findMemorylessPolicy(episodicModelFactory.apply(0.0), OptimalityCriterion.TOTAL, restartCount)
                            .getProbability(0, 1))
                    .isZero();
        }
    }

    @Test
    void findsDeterministicOptimumWithVanishingGradient() {
        // 300 consecutive correct actions have reward 300, and a wrong action resets to state 0, where action 1 has
        // reward 0.1.
        Model model = new TestModelBuilder(
                        300, 3, (state, action, row) -> row.addWeight(action == state % 3 ? (state + 1) % 300 : 0, 1))
                .withObservations(3, true, (state, _, row) -> row.addWeight(state % 3, 1))
                .withRewards((state, action) -> state == 299 && action == 2 ? 300 : state == 0 && action == 1 ? 0.1 : 0)
                .build();

        assertThat(computeExactValue(
                        model,
                        findMemorylessPolicy(model, OptimalityCriterion.AVERAGE, 1),
                        OptimalityCriterion.AVERAGE))
                .isCloseTo(1, within(1e-9));
    }

    @Test
    void reportsNoValueForDivergentTotalReturn() {
        Model model = new TestModelBuilder(2, 2, (state, action, row) -> row.addWeight(Math.max(state, action), 1))
                .withRewards((state, _) -> 1 - state)
                .build();

        ExactSearch search = runSearch(model, OptimalityCriterion.TOTAL, new Memoryless(model.getSpaces()), null, 1);

        assertThat(search.getValueEstimate()).isNaN();
        assertThat(search.getRestartValues()).isEmpty();
    }

    @Test
    void selectsOnlyAllowedActions() {
        Model model = new TestModelBuilder(1, 3, (_, _, row) -> row.addWeight(0, 1))
                .withObservations(1, true, (_, _, row) -> row.addWeight(0, 1))
                .withRewards((_, action) -> action + 1)
                .build(Map.of("0", List.of("0", "1")));

        ExactSearch search =
                runSearch(model, OptimalityCriterion.ofDiscount(0.5), new Memoryless(model.getSpaces()), null, 20);
        QValues qValues = search.getQValues();

        assertThat(search.getPolicy().copyProbabilities()).containsExactly(0, 1, 0);
        assertThat(qValues.getValue(0, 0)).isCloseTo(3, within(1e-12));
        assertThat(qValues.getValue(0, 1)).isCloseTo(4, within(1e-12));
        assertThat(new long[] {qValues.getVisitCount(0, 1), qValues.getVisitCount(0, 2)})
                .containsExactly(1, 0);
        assertThat(search.getRestartValues()).hasSize(20);
    }

    @Property(seed = "4", tries = 25)
    void valueIsNonDecreasingFromInitialPolicyAcrossMemorySizes(@ForAll long seed) {
        Model model = TestModelBuilder.createRandom(seed).build();
        OptimalityCriterion criterion =
                seed % 2 == 0 ? OptimalityCriterion.AVERAGE : OptimalityCriterion.ofDiscount(0.95);
        Policy initialPolicy = TestModelBuilder.createRandomPolicy(new Memoryless(model.getSpaces()), 0.8, seed);
        double previousValue = computeExactValue(model, initialPolicy, criterion);
        for (int memorySize = 1; memorySize <= 3; memorySize++) {
            PolicyMemory memory = seed % 3 == 0
                    ? new ObservationWindow(model.getSpaces(), memorySize)
                    : new FiniteStateController(model.getSpaces(), memorySize);

            double value = computeExactValue(
                    model, runSearch(model, criterion, memory, initialPolicy, 2).getPolicy(), criterion);

            assertThat(value).isGreaterThan(previousValue - 1e-9);
            previousValue = value;
        }
    }

    @Test
    void unreachableWindowsRemainUniform() {
        ObservationWindow window = new ObservationWindow(GRID_WORLD.getSpaces(), 3);

        ExactSearch search = runSearch(GRID_WORLD, OptimalityCriterion.AVERAGE, window, null, 10);
        QValues qValues = search.getQValues();
        Policy policy = search.getPolicy();

        assertThat(computeExactValue(GRID_WORLD, policy, OptimalityCriterion.AVERAGE))
                .isGreaterThan(0.12);
        assertThat(IntStream.range(0, window.getAgentStateCount()).filter(agentState -> !qValues.isVisited(agentState)))
                .isNotEmpty()
                .allMatch(agentState -> policy.getProbability(agentState, 0) == 0.25);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void resultIsIndependentOfThreadsAndCheckpointRestores(boolean useIterativeSolver) {
        Problem problem = useIterativeSolver ? SolverFixtures.createRandomGraphModel(1_200) : GRID_WORLD;
        PolicyMemory memory = new FiniteStateController(problem.getSpaces(), 2);
        int restartCount = useIterativeSolver ? 3 : 200;
        Crew parallelCrew = tasks -> tasks.parallelStream().forEach(Runnable::run);
        ExactSearch expected = runSearch(problem, OptimalityCriterion.AVERAGE, memory, null, restartCount);

        ExactSearch actual =
                new ExactSearch(problem, OptimalityCriterion.AVERAGE, memory, null, restartCount, 1, parallelCrew);
        for (long work = 1; actual.advance(work, 0); work += 1 + work / 2) {
            actual.getQValues();
            byte[] checkpoint = actual.saveCheckpoint();
            actual = new ExactSearch(problem, OptimalityCriterion.AVERAGE, memory, null, restartCount, 1, parallelCrew);
            actual.restoreCheckpoint(checkpoint);
        }

        assertThat(actual.saveCheckpoint()).isEqualTo(expected.saveCheckpoint());
        assertThat(actual.getPolicy().copyProbabilities())
                .isEqualTo(expected.getPolicy().copyProbabilities());
    }

    @Test
    void returnsBestPolicySoFarOnTimeout() {
        PolicyMemory memory = new FiniteStateController(GRID_WORLD.getSpaces(), 3);
        ExactSearch search =
                new ExactSearch(GRID_WORLD, OptimalityCriterion.AVERAGE, memory, null, null, 1, Crew.ALONE);

        assertThat(search.advance(100_000, 0)).isTrue();
        assertThat(search.advance(100_000, 1)).isFalse();

        assertThat(search.getPolicy().getMemory()).isEqualTo(memory);
        assertThat(computeExactValue(GRID_WORLD, search.getPolicy(), OptimalityCriterion.AVERAGE))
                .isCloseTo(search.getValueEstimate(), within(1e-9));
    }

    @Test
    void interruptedSearchHasUsedMemoryBeforeMemorylessRestartsFinish() {
        PolicyMemory memory = new FiniteStateController(GRID_WORLD.getSpaces(), 16);
        ExactSearch search =
                new ExactSearch(GRID_WORLD, OptimalityCriterion.AVERAGE, memory, null, 10_000, 1, Crew.ALONE);

        assertThat(search.advance(6_000_000, 0)).isTrue();

        // The best memoryless policy has 0.0614.
        assertThat(computeExactValue(GRID_WORLD, search.getPolicy(), OptimalityCriterion.AVERAGE))
                .isGreaterThan(0.12);
    }

    @Test
    void timeLimitedSearchNeverDegradesAndConvergesOnlyAfterAllRestarts() {
        PolicyMemory memory = new FiniteStateController(GRID_WORLD.getSpaces(), 2);
        Supplier<ExactSearch> searchFactory =
                () -> new ExactSearch(GRID_WORLD, OptimalityCriterion.AVERAGE, memory, null, 600, 1, Crew.ALONE);
        ExactSearch unlimited = runSearch(GRID_WORLD, OptimalityCriterion.AVERAGE, memory, null, 600);
        ExactSearch search = searchFactory.get();
        double previousValue = Double.NEGATIVE_INFINITY;

        // The time fraction approaches 1, so it exceeds the share of size 1 in every pass.
        for (double remainingTime = 1; search.advance(500_000, 1 - remainingTime); remainingTime *= 0.8) {
            byte[] checkpoint = search.saveCheckpoint();
            search = searchFactory.get();
            search.restoreCheckpoint(checkpoint);
            double value = computeExactValue(GRID_WORLD, search.getPolicy(), OptimalityCriterion.AVERAGE);
            assertThat(value).isGreaterThan(previousValue - 1e-9);
            previousValue = value;
        }

        assertThat(search.getStepCount()).isGreaterThan(unlimited.getStepCount());
        assertThat(search.getPolicy().copyProbabilities())
                .isEqualTo(unlimited.getPolicy().copyProbabilities());
    }

    @Test
    void isAtLeastAsGoodAsEveryPeriodicInspectionPolicy() throws IOException {
        Model model;
        try (InputStream input = Files.newInputStream(Path.of("examples/maintenance.pomdp"))) {
            model = ModelFormats.read(input, false, Limits.DEFAULT).model();
        }
        double bestPeriodicValue = IntStream.rangeClosed(2, 12)
                .mapToDouble(period -> computeExactValue(
                        model, createPeriodicInspectionPolicy(period, model), OptimalityCriterion.AVERAGE))
                .max()
                .orElseThrow();

        Policy policy = runSearch(
                        model, OptimalityCriterion.AVERAGE, new FiniteStateController(model.getSpaces(), 4), null, 300)
                .getPolicy();

        assertThat(computeExactValue(model, policy, OptimalityCriterion.AVERAGE))
                .isGreaterThan(bestPeriodicValue - 1e-9);
    }

    /** Creates a controller whose node counts the shifts since the last inspection or repair. */
    private static Policy createPeriodicInspectionPolicy(int period, Model model) {
        FiniteStateController controller = new FiniteStateController(model.getSpaces(), period);
        double[] probabilities = new double[controller.getEntryCount()];
        for (int agentState = 0; agentState < controller.getAgentStateCount(); agentState++) {
            int shiftCount = controller.getMemoryState(agentState);
            boolean worn = model.getSpaces()
                    .getInputName(controller.getInput(agentState))
                    .equals("looks-worn");
            String action = worn ? "repair" : shiftCount == period - 1 ? "inspect" : "run";
            int jointAction = controller.toJointAction(
                    model.getSpaces().resolveAction(action, ""), action.equals("run") ? shiftCount + 1 : 0);
            probabilities[agentState * controller.getJointActionCount() + jointAction] = 1;
        }
        return new Policy(controller, probabilities);
    }

    @Test
    void constructorRejectsNonTabularProblemAndOversizedMemory() {
        Model largeModel = TestModelBuilder.createLineRandomWalk(10_000, 0.5).build();

        assertThatThrownBy(
                        () -> findMemorylessPolicy(createBuiltInProblem("matrix-game"), OptimalityCriterion.AVERAGE, 1))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("use jsj");
        assertThatThrownBy(() -> new ExactSearch(
                        largeModel,
                        OptimalityCriterion.AVERAGE,
                        new FiniteStateController(largeModel.getSpaces(), 100),
                        null,
                        null,
                        1,
                        Crew.ALONE))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("less memory");
    }
}

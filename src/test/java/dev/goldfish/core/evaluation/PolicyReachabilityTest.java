package dev.goldfish.core.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import java.util.BitSet;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The example models have one observation, so agent state 1 of a memoryless policy is the start row. */
class PolicyReachabilityTest {
    private static final Model CYCLE =
            new TestModelBuilder(2, 2, (state, _, row) -> row.addWeight(1 - state, 1)).build();

    private static BitSet findRelevant(Model model, Policy policy, Objective objective) {
        return PolicyReachability.findRelevantAgentStates(model, policy, objective, HeapAccount.UNLIMITED)
                .orElseThrow();
    }

    private static int[] findRelevantForFirstAction(Model model, Objective objective) {
        Policy policy = new Policy(new Memoryless(model.getSpaces()), new double[] {1, 0, 1, 0});
        return findRelevant(model, policy, objective).stream().toArray();
    }

    @Test
    void startRowOfUnichainModelIsIrrelevantOnlyUnderAverage() {
        assertThat(findRelevantForFirstAction(CYCLE, Objective.AVERAGE)).containsExactly(0);
        assertThat(findRelevantForFirstAction(CYCLE, Objective.DISCOUNTED)).containsExactly(0, 1);
    }

    @Test
    void partialWindowsOfUnichainModelAreIrrelevantOnlyUnderAverage() {
        ObservationWindow window = new ObservationWindow(CYCLE.getSpaces(), 3);
        Policy policy = Policy.createUniform(window);

        assertThat(findRelevant(CYCLE, policy, Objective.AVERAGE).stream().mapToObj(window::getInputs))
                .containsExactly(List.of(0, 0, 0));
        assertThat(findRelevant(CYCLE, policy, Objective.DISCOUNTED).cardinality())
                .isEqualTo(4);
    }

    @Test
    void startRowIsRelevantIfEpisodesEnd() {
        Model model = new TestModelBuilder(3, 2, (state, _, row) -> row.addWeight(Math.min(state + 1, 2), 1)).build();

        assertThat(findRelevantForFirstAction(model, Objective.AVERAGE)).containsExactly(0, 1);
    }

    @Test
    void startRowIsRelevantOnlyIfItsActionSelectsClosedClass() {
        TestModelBuilder builder = new TestModelBuilder(
                        3, 2, (state, action, row) -> row.addWeight(state == 0 ? 1 + action : state, 1))
                .withRewards((state, _) -> state);
        Model selectedByAction = builder.build();
        Model selectedByStartState = builder.withStartDistribution(
                        (_, _, row) -> row.addWeight(1, 1).addWeight(2, 1))
                .build();

        assertThat(findRelevantForFirstAction(selectedByAction, Objective.AVERAGE))
                .containsExactly(0, 1);
        assertThat(findRelevantForFirstAction(selectedByStartState, Objective.AVERAGE))
                .containsExactly(0);
    }

    @Test
    void excludesObservationThatOnlyUnusedActionLeadsTo() {
        Model model = new TestModelBuilder(2, 2, (_, action, row) -> row.addWeight(action, 1))
                .withObservations(2, true, (state, _, row) -> row.addWeight(state, 1))
                .build();

        assertThat(findRelevantForFirstAction(model, Objective.DISCOUNTED)).containsExactly(0);
    }

    @Test
    void returnsEmptyIfHeapIsInsufficient() {
        Policy policy = Policy.createUniform(new FiniteStateController(CYCLE.getSpaces(), 2));
        HeapAccount exhaustedHeap = bytes -> {
            if (bytes > 0) {
                throw new WorkBudgetExceededException();
            }
        };

        assertThat(PolicyReachability.findRelevantAgentStates(CYCLE, policy, Objective.AVERAGE, exhaustedHeap))
                .isEmpty();
    }

    @Property(seed = "1", tries = 500)
    void replacingIrrelevantRowPreservesValue(@ForAll long seed) {
        Model model = TestModelBuilder.createRandom(seed).build();
        PolicyMemory memory = switch (Math.floorMod(seed, 3)) {
            case 0 -> new Memoryless(model.getSpaces());
            case 1 -> new FiniteStateController(model.getSpaces(), 3);
            default -> new ObservationWindow(model.getSpaces(), 2);
        };
        OptimalityCriterion criterion =
                seed % 4 == 0 ? OptimalityCriterion.ofDiscount(0.9) : OptimalityCriterion.AVERAGE;
        Policy policy = TestModelBuilder.createRandomPolicy(memory, 0.95, seed);
        double[] replacement =
                TestModelBuilder.createRandomPolicy(memory, 0.95, ~seed).copyProbabilities();
        BitSet relevant = findRelevant(model, policy, criterion.objective());
        int rowLength = memory.getJointActionCount();

        for (int row = relevant.nextClearBit(0);
                row < memory.getAgentStateCount();
                row = relevant.nextClearBit(row + 1)) {
            double[] probabilities = policy.copyProbabilities();
            System.arraycopy(replacement, row * rowLength, probabilities, row * rowLength, rowLength);

            assertThat(computeValue(model, new Policy(memory, probabilities), criterion))
                    .isCloseTo(computeValue(model, policy, criterion), within(1e-9));
        }
    }

    private static double computeValue(Model model, Policy policy, OptimalityCriterion criterion) {
        return PolicyEvaluator.computeExactValue(Long.MAX_VALUE, model, policy, criterion)
                .orElseThrow();
    }
}

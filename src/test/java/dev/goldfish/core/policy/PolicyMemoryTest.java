package dev.goldfish.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.evaluation.TestModelBuilder;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PolicyMemoryTest {
    private static final Spaces SPACES = new Spaces(NameIndex.ofNumbered(3), NameIndex.ofNumbered(2), false);

    @Property(seed = "1")
    void windowEncodesLastObservationsOldestFirst(
            @ForAll @Size(min = 1, max = 8) List<@IntRange(max = 2) Integer> observations,
            @ForAll @IntRange(min = 1, max = 4) int length) {
        ObservationWindow window = new ObservationWindow(SPACES, length);

        int agentState = window.getInitialAgentState(SPACES.getStartInput());
        for (int observation : observations) {
            agentState = window.getNextAgentState(agentState, 0, observation);
        }

        assertThat(window.getInputs(agentState))
                .isEqualTo(observations.subList(Math.max(0, observations.size() - length), observations.size()));
    }

    @Property(seed = "2", tries = 40)
    void expandedPolicyHasSameValue(@ForAll long seed, @ForAll boolean isController, @ForAll boolean fromMemoryless) {
        Model model = TestModelBuilder.createRandom(seed).build();
        Spaces spaces = model.getSpaces();
        PolicyMemory memory = isController ? new FiniteStateController(spaces, 2) : new ObservationWindow(spaces, 2);
        Policy original =
                TestModelBuilder.createRandomPolicy(fromMemoryless ? new Memoryless(spaces) : memory, 0.2, seed);

        Policy expanded = MemoryExpansion.expandPolicy(
                isController ? new FiniteStateController(spaces, 3) : new ObservationWindow(spaces, 3), original);

        assertThat(PolicyEvaluator.evaluatePolicy(model, expanded, 0.9, 0).discountedReturn())
                .isCloseTo(
                        PolicyEvaluator.evaluatePolicy(model, original, 0.9, 0).discountedReturn(), within(1e-7));
    }

    @Test
    void rejectsSmallerOrDifferentMemory() {
        Policy threeNodes = Policy.createUniform(new FiniteStateController(SPACES, 3));

        for (PolicyMemory target : List.of(
                new Memoryless(SPACES), new FiniteStateController(SPACES, 2), new ObservationWindow(SPACES, 3))) {
            assertThatThrownBy(() -> MemoryExpansion.expandPolicy(target, threeNodes))
                    .hasMessageContaining("larger or different memory");
        }
    }

    @Test
    void rejectsOversizedMemoryAndReportsEntryCount() {
        assertThatThrownBy(() -> FiniteStateController.of(SPACES, 1000, Limits.DEFAULT))
                .hasMessageContaining("8,000,000 cells");
        assertThatThrownBy(() -> FiniteStateController.of(SPACES, Integer.MAX_VALUE, Limits.DEFAULT))
                .isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> ObservationWindow.of(SPACES, 12, Limits.DEFAULT))
                .hasMessageContaining("2,125,760 cells");
    }
}

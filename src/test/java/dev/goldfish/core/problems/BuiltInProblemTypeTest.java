package dev.goldfish.core.problems;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.model.Simulator;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.VectorEnvironment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BuiltInProblemTypeTest {
    @ParameterizedTest
    @EnumSource
    void resolvesNameAndReusesInstanceForDefaultParameters(BuiltInProblemType problemType) {
        assertThat(BuiltInProblemType.fromName(problemType.toString())).isSameAs(problemType);
        assertThat(problemType.createProblem(problemType.getDefaultParameters(), Limits.DEFAULT))
                .isSameAs(createDefaultProblem(problemType));
    }

    @ParameterizedTest
    @EnumSource
    void submodelMatrixRowsSumToOne(BuiltInProblemType problemType) {
        for (Model submodel : createDefaultProblem(problemType).getSubmodels()) {
            for (CsrMatrix matrix :
                    List.of(submodel.getStartDistribution(), submodel.getTransitions(), submodel.getEmissions())) {
                for (int row = 0; row < matrix.getRowCount(); row++) {
                    assertThat(IntStream.range(matrix.getRowStart(row), matrix.getRowEnd(row))
                                    .mapToDouble(matrix::getValue)
                                    .sum())
                            .isCloseTo(1, within(1e-13));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void restoredCheckpointProducesIdenticalTrajectory(BuiltInProblemType problemType) {
        assertResumesFromCheckpoint(createDefaultProblem(problemType));
    }

    static void assertResumesFromCheckpoint(Problem problem) {
        Simulator original = problem.createSimulator(1, 7);
        original.reset(0);
        simulateTrajectory(problem, original);
        Simulator restored = problem.createSimulator(1, 7);
        restored.restoreCheckpoint(original.saveCheckpoint());

        assertThat(simulateTrajectory(problem, restored)).isEqualTo(simulateTrajectory(problem, original));
    }

    @Test
    void rejectsUnknownProblemOrParameterWithSuggestion() {
        assertThatThrownBy(() -> BuiltInProblemType.fromName("gridworld"))
                .hasMessageContaining("Did you mean \"grid-world\"");
        assertThatThrownBy(
                        () -> BuiltInProblemType.MULTI_SERVER_QUEUE.createProblem(Map.of("capacty", 3), Limits.DEFAULT))
                .hasMessageContaining("problemParameters.capacty")
                .hasMessageContaining("Did you mean \"capacity\"");
        assertThatThrownBy(() -> BuiltInProblemType.TIGER.createProblem(Map.of("doors", 3), Limits.DEFAULT))
                .hasMessageContaining("It has no parameters");
    }

    static Problem createDefaultProblem(BuiltInProblemType problemType) {
        return problemType.createProblem(Map.of(), Limits.DEFAULT);
    }

    private static List<String> simulateTrajectory(Problem problem, Simulator simulator) {
        UniformRandomProvider random = Seeds.createGenerator(1);
        List<String> trajectory = new ArrayList<>();
        double[] rewards = new double[1];
        while (trajectory.size() < 200) {
            int[] actionsOrObservations = {
                random.nextInt(problem.getSpaces().getActions().size())
            };
            simulator.step(actionsOrObservations, new long[] {random.nextInt()}, rewards);
            trajectory.add(simulator.getStateName(0) + " " + actionsOrObservations[0] + " " + rewards[0]);
            if (actionsOrObservations[0] == VectorEnvironment.TERMINAL) {
                simulator.reset(0);
            }
        }
        return trajectory;
    }
}

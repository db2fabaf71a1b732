package dev.goldfish.core.problems;

import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.PaperSettings;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.model.RewardFunction;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.List;
import java.util.Map;

/**
 * The two aliased states of Williams and Singh (1998), section 5.1. Action A leads to the right state and B to the left
 * state. The reward is 1 if the state changes, and -1 otherwise.
 */
final class TwoState {
    static final ProblemDefinition DEFINITION = ProblemDefinition.withoutParameters(
            "Two states with the same observation require opposite actions. The average reward is -1 for any"
                    + " deterministic memoryless policy and 0 for the uniform policy.",
            Map.of(
                    "source",
                    PublishedProblem.CITATION_PREFIX + "5.1",
                    "optimalProbabilities",
                    List.of(0.5, 0.5),
                    "optimalAverageReward",
                    0,
                    "deterministicAverageReward",
                    -1),
            createProblem());

    private TwoState() {}

    private static Problem createProblem() {
        Spaces spaces = new Spaces(NameIndex.of("none"), NameIndex.of("A", "B"), true);
        Dynamics dynamics = new Dynamics(
                Matrices.createUniformRow(2),
                Matrices.createDeterministic(4, row -> 1 - row % 2),
                Matrices.createDeterministic(2, _ -> 0));
        RewardFunction rewards = (_, state, nextState, _) -> nextState == state ? -1 : 1;
        Model model = new Model(NameIndex.of("left", "right"), spaces, 1, ObjectiveSense.REWARD, dynamics, rewards);
        Policy initialPolicy = new Policy(new Memoryless(spaces), new double[] {0.1, 0.9});
        return new PublishedProblem(
                model,
                new PaperSettings(PublishedProblem.createHyperparameters(0.0002, 0.9995, 0), 50_000, initialPolicy));
    }
}

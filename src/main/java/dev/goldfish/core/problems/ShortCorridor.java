package dev.goldfish.core.problems;

import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.RewardFunction;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.Map;

/** The short corridor with switched actions of Sutton and Barto (2018), example 13.1. */
final class ShortCorridor {
    static final ProblemDefinition DEFINITION = ProblemDefinition.withoutParameters(
            "Three cells with the same observation lead to a goal, and the middle cell swaps left and right. Each"
                    + " step has a reward of -1. A policy that always selects one action never reaches the goal.",
            Map.of("source", "Sutton and Barto (2018), example 13.1"),
            createModel());

    private static final int GOAL = 3;

    private ShortCorridor() {}

    private static Model createModel() {
        int[][] nextStates = {{0, 1}, {2, 0}, {1, GOAL}, {GOAL, GOAL}};
        Spaces spaces = new Spaces(NameIndex.of("cell"), NameIndex.of("left", "right"), false);
        Dynamics dynamics = new Dynamics(
                Matrices.createDeterministic(1, _ -> 0),
                Matrices.createDeterministic(8, row -> nextStates[row / 2][row % 2]),
                Matrices.createDeterministic(4, _ -> 0));
        RewardFunction rewards = (_, state, _, _) -> state == GOAL ? 0 : -1;
        return new Model(NameIndex.of("a", "b", "c", "goal"), spaces, 1, ObjectiveSense.REWARD, dynamics, rewards);
    }
}

package dev.goldfish.core.problems;

import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.RewardFunction;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.Map;

/** The tiger problem of Kaelbling, Littman and Cassandra (1998). Opening a door resamples the state uniformly. */
final class Tiger {
    static final ProblemDefinition DEFINITION = ProblemDefinition.withoutParameters(
            "A tiger is behind one of two doors and a prize behind the other. Listening costs 1 and is correct with"
                    + " probability 0.85. A policy requires memory to outperform always listening.",
            Map.of("source", "Kaelbling, Littman and Cassandra (1998)"),
            createModel());

    private static final int LISTEN = 0;

    private Tiger() {}

    private static Model createModel() {
        Spaces spaces = new Spaces(
                NameIndex.of("hear-left", "hear-right"), NameIndex.of("listen", "open-left", "open-right"), false);
        double[] uniform = {0.5, 0.5};
        Dynamics dynamics = new Dynamics(
                Matrices.fromRows(uniform),
                Matrices.fromRows(new double[] {1, 0}, uniform, uniform, new double[] {0, 1}, uniform, uniform),
                Matrices.fromRows(
                        new double[] {0.85, 0.15}, uniform, uniform, new double[] {0.15, 0.85}, uniform, uniform));
        RewardFunction rewards = (action, state, _, _) -> action == LISTEN ? -1 : action - 1 == state ? -100 : 10;
        return new Model(
                NameIndex.of("tiger-left", "tiger-right"), spaces, 0.95, ObjectiveSense.REWARD, dynamics, rewards);
    }
}

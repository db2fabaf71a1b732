package dev.goldfish.core.problems;

import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.RewardFunction;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The load-unload problem of Peshkin, Meuleau and Kaelbling (1999). The state index is {@code 2 * position} if the cart
 * is loaded and {@code 2 * position + 1} if it is empty.
 */
final class LoadUnload {
    static final ProblemDefinition DEFINITION = ProblemDefinition.withoutParameters(
            "A cart receives a reward of 1 for loading at the left end of a road and 1 for unloading at the right end."
                    + " Its load is not observed, so the optimal policy requires one bit of memory.",
            Map.of("source", "Peshkin, Meuleau and Kaelbling (1999)"),
            createModel());

    private static final int POSITION_COUNT = 5;
    private static final int STATE_COUNT = 2 * POSITION_COUNT;
    private static final int RIGHT = 0;
    private static final int LOADING = 0;
    private static final int UNLOADING = 1;
    private static final int TRAVEL = 2;

    private LoadUnload() {}

    private static Model createModel() {
        NameIndex states = NameIndex.of(IntStream.range(0, STATE_COUNT)
                .mapToObj(state -> (isEmpty(state) ? "empty-at-" : "loaded-at-") + getPosition(state))
                .toList());
        Spaces spaces =
                new Spaces(NameIndex.of("loading", "unloading", "travel"), NameIndex.of("right", "left"), false);
        Dynamics dynamics = new Dynamics(
                Matrices.createUniformRow(STATE_COUNT),
                Matrices.createDeterministic(2 * STATE_COUNT, row -> getNextState(row / 2, row % 2)),
                Matrices.createDeterministic(STATE_COUNT, LoadUnload::getObservation));
        RewardFunction rewards = (_, state, nextState, _) -> isEmpty(state) == isEmpty(nextState) ? 0 : 1;
        return new Model(states, spaces, 0.95, ObjectiveSense.REWARD, dynamics, rewards);
    }

    /** At an end of the road, the cart is loaded or unloaded before it moves. */
    private static int getNextState(int state, int action) {
        int observation = getObservation(state);
        boolean isNextEmpty = observation == TRAVEL ? isEmpty(state) : observation == UNLOADING;
        int nextPosition = Math.clamp(getPosition(state) + (action == RIGHT ? 1L : -1L), 0, POSITION_COUNT - 1);
        return 2 * nextPosition + (isNextEmpty ? 1 : 0);
    }

    private static int getObservation(int state) {
        return switch (getPosition(state)) {
            case 0 -> LOADING;
            case POSITION_COUNT - 1 -> UNLOADING;
            default -> TRAVEL;
        };
    }

    private static int getPosition(int state) {
        return state / 2;
    }

    private static boolean isEmpty(int state) {
        return state % 2 == 1;
    }
}

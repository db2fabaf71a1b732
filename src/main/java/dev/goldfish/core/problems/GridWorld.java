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
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The 4 by 3 grid of Parr and Russell (1995). Entering an exit moves the agent to a uniformly random cell in the same
 * step. A state is a pair of a cell and an arrival type (no exit, goal or penalty), so that each transition has its
 * actual reward instead of a mean over the arrival types.
 */
final class GridWorld {
    private static final GridPosition OBSTACLE = new GridPosition(1, 1);
    private static final GridPosition GOAL = new GridPosition(3, 2);
    private static final GridPosition PENALTY = new GridPosition(3, 1);
    private static final List<GridPosition> CELLS = IntStream.range(0, 12)
            .mapToObj(index -> new GridPosition(index / 3, index % 3))
            .filter(cell -> !cell.isWall() && !cell.isExit())
            .toList();

    /** The offset (dx, dy) of each action. */
    private static final int[][] DIRECTIONS = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

    private static final List<String> NAME_SUFFIX_BY_ARRIVAL_TYPE = List.of("", "-after-goal", "-after-penalty");
    private static final double[] REWARD_BY_ARRIVAL_TYPE = {-0.04, 1, -1};
    private static final int STATE_COUNT = NAME_SUFFIX_BY_ARRIVAL_TYPE.size() * CELLS.size();

    static final ProblemDefinition DEFINITION = ProblemDefinition.withoutParameters(
            "A 4 by 3 grid with stochastic moves, a goal and a penalty. The agent observes only the walls to its east"
                    + " and west.",
            Map.of(
                    "source", PublishedProblem.CITATION_PREFIX + "5.3",
                    "learnedAverageReward", 0.047,
                    "deterministicAverageReward", 0.024),
            createProblem());

    private record GridPosition(int x, int y) {
        GridPosition translateBy(int dx, int dy) {
            return new GridPosition(x + dx, y + dy);
        }

        boolean isWall() {
            return x < 0 || x > 3 || y < 0 || y > 2 || equals(OBSTACLE);
        }

        boolean isExit() {
            return equals(GOAL) || equals(PENALTY);
        }
    }

    private GridWorld() {}

    private static Problem createProblem() {
        NameIndex states = NameIndex.of(IntStream.range(0, STATE_COUNT)
                .mapToObj(GridWorld::formatStateName)
                .toList());
        Spaces spaces = new Spaces(
                NameIndex.of("wall-west", "wall-east", "no-wall", "both-walls"),
                NameIndex.of("north", "east", "south", "west"),
                true);
        double[][] transitions = new double[STATE_COUNT * DIRECTIONS.length][];
        Arrays.setAll(
                transitions,
                row -> computeTransitionRow(getCell(row / DIRECTIONS.length), DIRECTIONS[row % DIRECTIONS.length]));
        Dynamics dynamics = new Dynamics(
                Matrices.createUniformRow(CELLS.size()),
                Matrices.fromRows(transitions),
                Matrices.createDeterministic(STATE_COUNT, GridWorld::getObservation));
        RewardFunction rewards = (_, _, nextState, _) -> REWARD_BY_ARRIVAL_TYPE[getArrivalType(nextState)];
        return new PublishedProblem(
                new Model(states, spaces, 1, ObjectiveSense.REWARD, dynamics, rewards),
                new PaperSettings(
                        PublishedProblem.createHyperparameters(0.02, 0.9999, 0.03),
                        100_000,
                        Policy.createUniform(new Memoryless(spaces))));
    }

    private static double[] computeTransitionRow(GridPosition from, int[] direction) {
        double[] row = new double[STATE_COUNT];
        addTransition(row, from, from.translateBy(direction[0], direction[1]), 0.8);
        addTransition(row, from, from.translateBy(direction[1], direction[0]), 0.1);
        addTransition(row, from, from.translateBy(-direction[1], -direction[0]), 0.1);
        return row;
    }

    private static void addTransition(double[] row, GridPosition from, GridPosition to, double probability) {
        if (to.isExit()) {
            int firstState = (to.equals(GOAL) ? 1 : 2) * CELLS.size();
            for (int state = firstState; state < firstState + CELLS.size(); state++) {
                row[state] += probability / CELLS.size();
            }
        } else {
            row[CELLS.indexOf(to.isWall() ? from : to)] += probability;
        }
    }

    private static int getObservation(int state) {
        boolean hasEastWall = getCell(state).translateBy(1, 0).isWall();
        boolean hasWestWall = getCell(state).translateBy(-1, 0).isWall();
        return hasWestWall ? (hasEastWall ? 3 : 0) : (hasEastWall ? 1 : 2);
    }

    private static String formatStateName(int state) {
        GridPosition cell = getCell(state);
        return "x" + cell.x() + "y" + cell.y() + NAME_SUFFIX_BY_ARRIVAL_TYPE.get(getArrivalType(state));
    }

    private static GridPosition getCell(int state) {
        return CELLS.get(state % CELLS.size());
    }

    private static int getArrivalType(int state) {
        return state / CELLS.size();
    }
}

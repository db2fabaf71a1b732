package dev.goldfish.core.evaluation;

import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.CsrMatrix.CsrMatrixBuilder;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.ToDoubleBiFunction;

/** Builds a model from row generators. The defaults are start state 0, observation 0 and reward 0. */
public final class TestModelBuilder {
    /** Adds weights to the row of a state and an action. The builder normalizes them. */
    public interface RowWeightGenerator {
        void fillRow(int state, int action, RowWeights row);
    }

    public static final class RowWeights {
        private final Map<Integer, Double> weights = new TreeMap<>();

        public RowWeights addWeight(int column, double weight) {
            weights.merge(column, weight, Double::sum);
            return this;
        }
    }

    private final int stateCount;
    private final int actionCount;
    private final RowWeightGenerator transitions;
    private RowWeightGenerator startDistribution = (_, _, row) -> row.addWeight(0, 1);
    private RowWeightGenerator emissions = (_, _, row) -> row.addWeight(0, 1);
    private int observationCount = 1;
    private boolean observeStart;
    private ObjectiveSense objectiveSense = ObjectiveSense.REWARD;
    private ToDoubleBiFunction<Integer, Integer> rewards = (_, _) -> 0;

    public TestModelBuilder(int stateCount, int actionCount, RowWeightGenerator transitions) {
        this.stateCount = stateCount;
        this.actionCount = actionCount;
        this.transitions = transitions;
    }

    public TestModelBuilder withStartDistribution(RowWeightGenerator startDistribution) {
        this.startDistribution = startDistribution;
        return this;
    }

    public TestModelBuilder withObservations(int observationCount, boolean observeStart, RowWeightGenerator emissions) {
        this.observationCount = observationCount;
        this.observeStart = observeStart;
        this.emissions = emissions;
        return this;
    }

    public TestModelBuilder withRewards(ToDoubleBiFunction<Integer, Integer> rewards) {
        this.rewards = rewards;
        return this;
    }

    public TestModelBuilder withCosts(ToDoubleBiFunction<Integer, Integer> costs) {
        objectiveSense = ObjectiveSense.COST;
        return withRewards(costs);
    }

    public Model build() {
        return build(Map.of());
    }

    public Model build(Map<String, List<String>> allowedActions) {
        Spaces spaces =
                new Spaces(NameIndex.ofNumbered(observationCount), NameIndex.ofNumbered(actionCount), observeStart);
        Dynamics dynamics = new Dynamics(
                buildMatrix(1, 1, startDistribution),
                buildMatrix(stateCount, actionCount, transitions),
                buildMatrix(stateCount, actionCount, emissions));
        return new Model(
                NameIndex.ofNumbered(stateCount),
                spaces.withAllowedActions(allowedActions),
                1,
                objectiveSense,
                dynamics,
                (action, state, _, _) -> rewards.applyAsDouble(state, action));
    }

    private static CsrMatrix buildMatrix(int stateCount, int actionCount, RowWeightGenerator generator) {
        CsrMatrixBuilder matrix = new CsrMatrixBuilder(stateCount * actionCount, stateCount * actionCount);
        for (int index = 0; index < stateCount * actionCount; index++) {
            RowWeights row = new RowWeights();
            generator.fillRow(index / actionCount, index % actionCount, row);
            double sum =
                    row.weights.values().stream().mapToDouble(weight -> weight).sum();
            row.weights.forEach((column, weight) -> matrix.addEntry(column, weight / sum));
            matrix.endRow();
        }
        return matrix.build();
    }

    /** Creates a small sparse model, often periodic or multichain. It has a terminal state with probability 0.5. */
    public static TestModelBuilder createRandom(long seed) {
        Random random = new Random(seed);
        int stateCount = 2 + random.nextInt(5);
        int terminalState = random.nextBoolean() ? stateCount - 1 : -1;
        int observationCount = 1 + random.nextInt(3);
        boolean observeStart = random.nextBoolean();
        RowWeightGenerator randomStart = (_, _, row) -> addRandomWeights(row, stateCount, random);
        return new TestModelBuilder(stateCount, 2 + random.nextInt(3), (state, _, row) -> {
                    if (state == terminalState) {
                        row.addWeight(state, 1);
                    } else {
                        addRandomWeights(row, stateCount, random);
                    }
                })
                .withStartDistribution(randomStart)
                .withObservations(
                        observationCount,
                        observeStart,
                        (state, _, row) -> addRandomWeights(
                                row, observationCount, observeStart ? new Random(seed + 977L * state) : random))
                .withRewards((state, _) -> state == terminalState ? 0 : random.nextInt(7) - 3);
    }

    private static void addRandomWeights(RowWeights row, int columnCount, Random random) {
        for (int count = random.nextInt(2); count >= 0; count--) {
            row.addWeight(random.nextInt(columnCount), 0.2 + random.nextDouble());
        }
    }

    /** Each joint action, except one per agent state, has probability 0 with probability {@code sparsity}. */
    public static Policy createRandomPolicy(PolicyMemory memory, double sparsity, long seed) {
        Random random = new Random(seed);
        double[] weights = new double[memory.getEntryCount()];
        for (int agentState = 0; agentState < memory.getAgentStateCount(); agentState++) {
            int requiredAction = random.nextInt(memory.getJointActionCount());
            for (int jointAction = 0; jointAction < memory.getJointActionCount(); jointAction++) {
                boolean inSupport = jointAction == requiredAction || random.nextDouble() >= sparsity;
                weights[agentState * memory.getJointActionCount() + jointAction] =
                        inSupport ? 0.2 + random.nextDouble() : 0;
            }
        }
        return Policy.fromWeights(memory, weights);
    }

    /** Creates a random walk on a line, with reward 1 in state 0. */
    public static TestModelBuilder createLineRandomWalk(int stateCount, double forwardProbability) {
        return new TestModelBuilder(
                        stateCount,
                        1,
                        (state, _, row) -> row.addWeight(Math.max(0, state - 1), 1 - forwardProbability)
                                .addWeight(Math.min(stateCount - 1, state + 1), forwardProbability))
                .withRewards((state, _) -> state == 0 ? 1 : 0);
    }

    /** Creates a random walk on a square grid, with reward 1 in the first row. */
    public static TestModelBuilder createGridRandomWalk(int width) {
        return new TestModelBuilder(
                        width * width,
                        1,
                        (state, _, row) -> row.addWeight(state % width == 0 ? state : state - 1, 1)
                                .addWeight(state % width == width - 1 ? state : state + 1, 1)
                                .addWeight(state < width ? state : state - width, 1)
                                .addWeight(state + width < width * width ? state + width : state, 1))
                .withRewards((state, _) -> state < width ? 1 : 0);
    }

    /**
     * Creates a fast-mixing chain with reward 1 in every fourth state. Its stationary distribution is uniform unless 7
     * divides {@code stateCount}.
     */
    public static TestModelBuilder createFastMixingChain(int stateCount) {
        return new TestModelBuilder(stateCount, 1, (state, _, row) -> addFastMixingTransitions(row, state, stateCount))
                .withRewards((state, _) -> state % 4 == 0 ? 1 : 0);
    }

    static void addFastMixingTransitions(RowWeights row, int state, int stateCount) {
        for (long shift : new long[] {1, 2, 5, 4321}) {
            row.addWeight((int) ((343L * state + shift) % stateCount), 1);
        }
    }
}

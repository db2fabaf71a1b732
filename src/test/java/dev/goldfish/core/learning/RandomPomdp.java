package dev.goldfish.core.learning;

import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.RewardFunction;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.random.Seeds;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * A random, dense, rapidly mixing POMDP. It computes the quantities of Jaakkola, Singh and Jordan (1995) from their
 * definitions, with that paper's symbols and equation numbers.
 */
final class RandomPomdp {
    private static final int STATE_COUNT = 4;
    private static final int OBSERVATION_COUNT = 2;
    private static final int ACTION_COUNT = 3;
    private static final int ITERATION_COUNT = 200;
    private static final Spaces SPACES =
            new Spaces(NameIndex.ofNumbered(OBSERVATION_COUNT), NameIndex.ofNumbered(ACTION_COUNT), true);

    private final UniformRandomProvider random;
    private final double[][] transitions;
    private final double[][] emissions;
    private final double[] rewards;

    @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
    record ExactPolicyStatistics(double averageReward, double[] occupancy, double[][] q, double[] v) {}

    RandomPomdp(long seed) {
        random = Seeds.createGenerator(seed);
        transitions = createRandomDistributions(STATE_COUNT * ACTION_COUNT, STATE_COUNT);
        emissions = createRandomDistributions(STATE_COUNT, OBSERVATION_COUNT);
        rewards = random.doubles(STATE_COUNT * ACTION_COUNT, -1, 1).toArray();
    }

    double[][] createRandomPolicyTable() {
        return createRandomDistributions(OBSERVATION_COUNT, ACTION_COUNT);
    }

    Policy toPolicy(double[][] pi) {
        return new Policy(
                new Memoryless(SPACES),
                Arrays.stream(pi).flatMapToDouble(Arrays::stream).toArray());
    }

    Model createModel() {
        return createModel(1, 0);
    }

    /** Creates the model with each reward r replaced by {@code scale * r + offset}. */
    Model createModel(double scale, double offset) {
        Dynamics dynamics = new Dynamics(toCsrMatrix(transitions[0]), toCsrMatrix(transitions), toCsrMatrix(emissions));
        RewardFunction rewardFunction =
                (action, state, _, _) -> scale * rewards[state * ACTION_COUNT + action] + offset;
        return new Model(NameIndex.ofNumbered(STATE_COUNT), SPACES, 1, ObjectiveSense.REWARD, dynamics, rewardFunction);
    }

    double computeAverageReward(Policy policy) {
        double[][] pi = new double[OBSERVATION_COUNT][];
        Arrays.setAll(pi, m -> createArray(ACTION_COUNT, a -> policy.getProbability(m, a)));
        return evaluatePolicy(pi).averageReward();
    }

    ExactPolicyStatistics evaluatePolicy(double[][] pi) {
        double[] actionProbabilities = createArray(
                rewards.length,
                i -> sumTerms(OBSERVATION_COUNT, m -> emissions[i / ACTION_COUNT][m] * pi[m][i % ACTION_COUNT]));
        double[] p = createArray(STATE_COUNT, _ -> 1.0 / STATE_COUNT);
        for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
            double[] previousP = p.clone();
            Arrays.setAll(
                    p,
                    nextState -> sumTerms(
                            actionProbabilities.length,
                            i -> previousP[i / ACTION_COUNT] * actionProbabilities[i] * transitions[i][nextState]));
        }
        double averageReward =
                sumTerms(actionProbabilities.length, i -> p[i / ACTION_COUNT] * actionProbabilities[i] * rewards[i]);
        double[] stateQ = new double[actionProbabilities.length];
        for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
            double[] stateV = createArray(
                    STATE_COUNT,
                    s -> sumTerms(
                            ACTION_COUNT,
                            a -> actionProbabilities[s * ACTION_COUNT + a] * stateQ[s * ACTION_COUNT + a]));
            Arrays.setAll(
                    stateQ,
                    i -> rewards[i]
                            - averageReward
                            + sumTerms(STATE_COUNT, s -> transitions[i][s] * stateV[s])); // eq. (14)
        }
        double[] occupancy = createArray(OBSERVATION_COUNT, m -> sumTerms(STATE_COUNT, s -> p[s] * emissions[s][m]));
        double[][] q = new double[OBSERVATION_COUNT][];
        Arrays.setAll(
                q,
                m -> createArray(
                        ACTION_COUNT,
                        a -> sumTerms(
                                STATE_COUNT,
                                s -> p[s] * emissions[s][m] / occupancy[m] * stateQ[s * ACTION_COUNT + a]))); // eq. (9)
        return new ExactPolicyStatistics(
                averageReward,
                occupancy,
                q,
                createArray(OBSERVATION_COUNT, m -> sumTerms(ACTION_COUNT, a -> pi[m][a] * q[m][a])));
    }

    private double[][] createRandomDistributions(int rowCount, int columnCount) {
        double[][] distributions = new double[rowCount][];
        Arrays.setAll(distributions, _ -> {
            double[] weights = createArray(columnCount, _ -> 0.1 + Math.pow(random.nextDouble(), 3));
            return createArray(
                    columnCount,
                    column -> weights[column] / Arrays.stream(weights).sum());
        });
        return distributions;
    }

    private static CsrMatrix toCsrMatrix(double[]... rows) {
        CsrMatrix.CsrMatrixBuilder builder = new CsrMatrix.CsrMatrixBuilder(rows.length, 0);
        for (double[] row : rows) {
            IntStream.range(0, row.length).forEach(column -> builder.addEntry(column, row[column]));
            builder.endRow();
        }
        return builder.build();
    }

    private static double[] createArray(int size, IntToDoubleFunction term) {
        return IntStream.range(0, size).mapToDouble(term).toArray();
    }

    private static double sumTerms(int size, IntToDoubleFunction term) {
        return Arrays.stream(createArray(size, term)).sum();
    }
}

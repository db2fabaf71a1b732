package dev.goldfish.core.problems;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.PaperSettings;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.model.Simulator;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The zero-sum game of Williams and Singh (1998), section 5.2. The opponent plays a best response to an exponential
 * moving average of the agent's actions.
 */
final class MatrixGame implements Problem {
    private static final Spaces SPACES =
            new Spaces(NameIndex.of("none"), NameIndex.of("scissors", "paper", "stone", "glass", "water"), true);

    static final ProblemDefinition DEFINITION = ProblemDefinition.withoutParameters(
            "Scissors, paper, stone, glass, water, against an opponent that plays a best response to the"
                    + " agent's recent actions. Only one mixed strategy has a non-negative average reward.",
            Map.of(
                    "source",
                    PublishedProblem.CITATION_PREFIX + "5.2",
                    "learnedProbabilities",
                    List.of(0.1124, 0.1033, 0.3350, 0.1117, 0.3376),
                    "optimalProbabilities",
                    List.of(1 / 9.0, 1 / 9.0, 1 / 3.0, 1 / 9.0, 1 / 3.0),
                    "deterministicAverageReward",
                    -1),
            new MatrixGame());

    private static final int ACTION_COUNT = 5;
    private static final double DECAY = 0.9995;

    /** Prevents the frequency of an unused action from decaying to a subnormal number, for which arithmetic is slow. */
    private static final double SUBNORMAL_OFFSET = 1e-200;

    /** The agent's payoff, indexed by the agent's action and then by the opponent's action. */
    private static final double[][] PAYOFF = {
        {0, -1, 1, 1, -1},
        {1, 0, 1, -1, -1},
        {-1, -1, 0, -1, 1},
        {-1, 1, 1, 0, -1},
        {1, 1, -1, 1, 0}
    };

    private MatrixGame() {}

    @Override
    public Spaces getSpaces() {
        return SPACES;
    }

    @Override
    public Simulator createSimulator(int environmentCount, long seed) {
        return new BestResponseSimulator(environmentCount);
    }

    /** The action frequencies are a continuous state, so this problem has no tabular model. */
    @Override
    public List<Model> getSubmodels() {
        return List.of();
    }

    @Override
    public PaperSettings getPaperSettings() {
        return new PaperSettings(
                PublishedProblem.createHyperparameters(0.00005, DECAY, 0),
                50_000,
                Policy.createUniform(new Memoryless(SPACES)));
    }

    private static final class BestResponseSimulator implements Simulator {
        private final double[][] frequencies;
        private final double[] expectedPayoffs = new double[ACTION_COUNT];

        BestResponseSimulator(int environmentCount) {
            frequencies = new double[environmentCount][ACTION_COUNT];
        }

        @Override
        public int reset(int environmentIndex) {
            Arrays.fill(frequencies[environmentIndex], 1.0 / ACTION_COUNT);
            return 0;
        }

        @Override
        public void step(int[] actionsOrObservations, long[] randomBits, double[] rewards) {
            for (int i = 0; i < frequencies.length; i++) {
                double[] actionFrequencies = frequencies[i];
                int action = actionsOrObservations[i];
                rewards[i] = PAYOFF[action][sampleBestResponse(actionFrequencies, (int) randomBits[i])];
                actionsOrObservations[i] = 0;
                for (int agentAction = 0; agentAction < ACTION_COUNT; agentAction++) {
                    actionFrequencies[agentAction] = DECAY * actionFrequencies[agentAction] + SUBNORMAL_OFFSET;
                }
                actionFrequencies[action] += 1 - DECAY;
            }
        }

        /** Returns the opponent action that minimizes the agent's expected payoff; ties are broken uniformly. */
        private int sampleBestResponse(double[] actionFrequencies, int randomBits) {
            double minPayoff = Double.POSITIVE_INFINITY;
            for (int response = 0; response < ACTION_COUNT; response++) {
                double payoff = 0;
                for (int agentAction = 0; agentAction < ACTION_COUNT; agentAction++) {
                    payoff += actionFrequencies[agentAction] * PAYOFF[agentAction][response];
                }
                expectedPayoffs[response] = payoff;
                minPayoff = Math.min(minPayoff, payoff);
            }
            int bestResponseMask = 0;
            for (int response = 0; response < ACTION_COUNT; response++) {
                bestResponseMask |= expectedPayoffs[response] == minPayoff ? 1 << response : 0;
            }
            long tieIndex = (Integer.toUnsignedLong(randomBits) * Integer.bitCount(bestResponseMask)) >>> 32;
            for (; tieIndex > 0; tieIndex--) {
                bestResponseMask &= bestResponseMask - 1;
            }
            return Integer.numberOfTrailingZeros(bestResponseMask);
        }

        @Override
        public String getStateName(int environmentIndex) {
            return IntStream.range(0, ACTION_COUNT)
                    .mapToObj(agentAction -> String.format(
                            Locale.ROOT,
                            "%s %.4f",
                            SPACES.getActions().get(agentAction),
                            frequencies[environmentIndex][agentAction]))
                    .collect(Collectors.joining(", "));
        }

        @Override
        public void serialize(CheckpointCodec codec) {
            Arrays.stream(frequencies).forEach(codec::serialize);
        }
    }
}

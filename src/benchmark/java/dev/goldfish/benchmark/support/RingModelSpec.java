package dev.goldfish.benchmark.support;

import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.CsrMatrix.CsrMatrixBuilder;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.random.Seeds;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * The dimensions of a random model with a ring topology and discount 0.95. Each state emits one fixed observation.
 * Each state-action pair has two successors, whose distance on the ring is at most {@code maxTransitionDistance}.
 */
public record RingModelSpec(int stateCount, int observationCount, int actionCount, int maxTransitionDistance) {
    public static final RingModelSpec SMALL = new RingModelSpec(100, 10, 4, 10);
    public static final RingModelSpec LARGE = new RingModelSpec(5_000, 30, 5, 30);

    public Model generateModel() {
        UniformRandomProvider random = Seeds.createGenerator(1);
        Dynamics dynamics =
                new Dynamics(createUniformStartDistribution(), generateTransitions(random), generateEmissions(random));
        int[] rewardHundredths =
                random.ints((long) stateCount * actionCount, -100, 101).toArray();
        return new Model(
                NameIndex.ofNumbered(stateCount),
                new Spaces(NameIndex.ofNumbered(observationCount), NameIndex.ofNumbered(actionCount), false),
                0.95,
                ObjectiveSense.REWARD,
                dynamics,
                (action, state, _, _) -> rewardHundredths[state * actionCount + action] / 100.0);
    }

    private CsrMatrix createUniformStartDistribution() {
        CsrMatrixBuilder builder = new CsrMatrixBuilder(1, stateCount);
        for (int state = 0; state < stateCount; state++) {
            builder.addEntry(state, 1.0 / stateCount);
        }
        builder.endRow();
        return builder.build();
    }

    private CsrMatrix generateTransitions(UniformRandomProvider random) {
        int rowCount = stateCount * actionCount;
        CsrMatrixBuilder builder = new CsrMatrixBuilder(rowCount, 2 * rowCount);
        for (int row = 0; row < rowCount; row++) {
            int state = row / actionCount;
            int forwardSuccessor = Math.floorMod(state + 1 + random.nextInt(maxTransitionDistance), stateCount);
            int backwardSuccessor = Math.floorMod(state - random.nextInt(maxTransitionDistance), stateCount);
            int percent = random.nextInt(1, 100);
            builder.addEntry(Math.min(forwardSuccessor, backwardSuccessor), percent / 100.0);
            builder.addEntry(Math.max(forwardSuccessor, backwardSuccessor), (100 - percent) / 100.0);
            builder.endRow();
        }
        return builder.build();
    }

    private CsrMatrix generateEmissions(UniformRandomProvider random) {
        CsrMatrixBuilder builder = new CsrMatrixBuilder(stateCount, stateCount);
        for (int state = 0; state < stateCount; state++) {
            builder.addEntry(random.nextInt(observationCount), 1);
            builder.endRow();
        }
        return builder.build();
    }
}

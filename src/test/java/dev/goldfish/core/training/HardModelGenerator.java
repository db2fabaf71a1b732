package dev.goldfish.core.training;

import dev.goldfish.core.formats.ModelFormats;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Generates models that each isolate one difficulty for a learner. */
final class HardModelGenerator {
    private final StringBuilder source = new StringBuilder();

    private HardModelGenerator(int stateCount, int actionCount, int observationCount) {
        appendLine(
                "discount: 1 values: reward states: %d actions: %d observations: %d",
                stateCount, actionCount, observationCount);
        appendLine("start: 0");
    }

    /** Action 0 has an immediate reward of 0.3. Action 1 has reward 1 after {@code delay} aliased steps with ±noise. */
    static Model createDelayedRewardModel(int delay, double noise, boolean isEpisodic) {
        int terminalState = 2 * delay + 1;
        var generator = new HardModelGenerator(terminalState + 1, 2, 3)
                .appendLine("T: 0 : 0 : 1 1 T: 1 : 0 : %d 1 T: * : %d : %d 1", delay + 1, terminalState, terminalState)
                .appendLine("O: * : * 0 0.5 0.5 O: * : 0 1 0 0")
                .appendLine("R: * : * : * : 1 %s R: * : * : * : 2 %s", noise, -noise);
        for (int state = 1; state < terminalState; state++) {
            generator.appendLine(
                    "T: * : %d : %d 1", state, state % delay > 0 ? state + 1 : isEpisodic ? terminalState : 0);
        }
        return generator
                .appendLine("R: 0 : 0 : * : * 0.3 R: * : %d : * : * 1 R: * : %d : * : * 0", 2 * delay, terminalState)
                .parseModel();
    }

    /** Moving right in the last state has reward 1 and resets. Moving left in state 0 has a small distractor reward. */
    static Model createCorridorModel(int length, boolean isObserved) {
        var generator = new HardModelGenerator(length, 2, isObserved ? length : 1);
        for (int state = 0; state < length; state++) {
            generator
                    .appendLine("T: 0 : %d : %d 1", state, Math.max(0, state - 1))
                    .appendLine("T: 1 : %d : %d 1", state, (state + 1) % length)
                    .appendLine("O: * : %d : %d 1", state, isObserved ? state : 0);
        }
        return generator
                .appendLine("R: 1 : %d : * : * 1 R: 0 : 0 : * : * %s", length - 1, 0.1 / length)
                .parseModel();
    }

    /** Half of the optimal value depends on one action at an observation with probability 1 / {@code meanInterval}. */
    static Model createRareObservationModel(int meanInterval) {
        return new HardModelGenerator(2, 4, 2)
                .appendLine("T: * : * %s %s O: * 1 0 0 1", 1 - 1.0 / meanInterval, 1.0 / meanInterval)
                .appendLine("R: 0 : 0 : * : * 1 R: 3 : 1 : * : * %d", meanInterval)
                .parseModel();
    }

    /**
     * Action 1 has twice the reward of action 0, but can lead to an absorbing failure state with reward −1 per step.
     */
    static Model createAbsorbingFailureModel(
            double failureProbability, boolean isObserved, double terminationProbability) {
        return new HardModelGenerator(3, 2, 2)
                .appendLine("T: * identity T: 0 : 0 %s 0 %s", 1 - terminationProbability, terminationProbability)
                .appendLine(
                        "T: 1 : 0 %s %s %s",
                        (1 - failureProbability) * (1 - terminationProbability),
                        failureProbability * (1 - terminationProbability),
                        terminationProbability)
                .appendLine("O: * : * 1 0 O: * : 1 %s", isObserved ? "0 1" : "1 0")
                .appendLine("R: 0 : 0 : * : * 1 R: 1 : 0 : * : * 2 R: * : 1 : * : * -1")
                .parseModel();
    }

    /** A contextual bandit with Bernoulli rewards and a different optimal action for each of 5 observations. */
    static Model createLargeActionSpaceModel(int actionCount) {
        int observationCount = 5;
        var generator = new HardModelGenerator(2 * observationCount, actionCount, observationCount);
        for (int state = 0; state < 2 * observationCount; state++) {
            generator.appendLine("O: * : %d : %d 1 R: * : * : %d : * %d", state, state / 2, state, state % 2);
            for (int action = 0; action < actionCount; action++) {
                int rank = (37 * action + 11 * (state / 2)) % actionCount;
                double successProbability = rank == 0 ? 0.7 : 0.6 * rank / actionCount;
                generator.appendLine(
                        "T: %d : %d %s",
                        action,
                        state,
                        ((1 - successProbability) / observationCount + " " + successProbability / observationCount
                                        + " ")
                                .repeat(observationCount));
            }
        }
        return generator.parseModel();
    }

    /**
     * The only reward follows a sequence of {@code length} correct actions out of 4. Any other action resets to state
     * 0.
     */
    static Model createCombinationLockModel(int length) {
        var generator = new HardModelGenerator(length, 4, length).appendLine("T: * : * : 0 1 O: * identity");
        for (int state = 0; state < length - 1; state++) {
            generator.appendLine("T: %d : %d : 0 0 T: %d : %d : %d 1", state % 4, state, state % 4, state, state + 1);
        }
        return generator.appendLine("R: 2 : %d : * : * 1", length - 1).parseModel();
    }

    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a declared dependency.
    private HardModelGenerator appendLine(String format, Object... arguments) {
        source.append(String.format(Locale.ROOT, format, arguments)).append('\n');
        return this;
    }

    private Model parseModel() {
        try {
            var input = new ByteArrayInputStream(source.toString().getBytes(StandardCharsets.UTF_8));
            return ModelFormats.read(input, true, Limits.DEFAULT).model();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

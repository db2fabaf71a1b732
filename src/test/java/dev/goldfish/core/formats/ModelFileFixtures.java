package dev.goldfish.core.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.core.model.AvailableActions;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.Spaces;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** One small model in every format, and helpers to parse and compare models. */
final class ModelFileFixtures {
    static final String TEXT = """
            discount: 0.9
            values: reward
            states: cold warm
            actions: wait stir
            observations: low high
            start: 0.25 0.75
            T: wait identity
            T: stir
            0.2 0.8
            0.5 0.5
            O: * : * : low 1
            O: stir : warm
            0.4 0.6
            R: wait : * : * : * -1
            R: stir : cold : warm : * 3
            """;

    static final String JSON = """
            {"discount": 0.9,
             "states": ["cold", "warm"], "actions": ["wait", "stir"], "observations": ["low", "high"],
             "start": {"cold": 0.25, "warm": 0.75},
             "transitions": [
              {"action": "wait", "from": "cold", "to": "cold", "probability": 1},
              {"action": "wait", "from": "warm", "to": "warm", "probability": 1},
              {"action": "stir", "probability": 0.5},
              {"action": "stir", "from": "cold", "to": "cold", "probability": 0.2},
              {"action": "stir", "from": "cold", "to": "warm", "probability": 0.8}],
             "emissions": [
              {"state": "*", "observation": "low", "probability": 1},
              {"action": "stir", "state": "warm", "observation": "low", "probability": 0.4},
              {"action": "stir", "state": "warm", "observation": "high", "probability": 0.6}],
             "rewards": [
              {"action": "wait", "reward": -1},
              {"action": "stir", "from": "cold", "to": "warm", "reward": 3}]}
            """;

    /** Declares the names after the tables, so that the reader must buffer the tables. */
    static final String JSON_ARRAYS = """
            {"discount": 0.9,
             "start": [0.25, 0.75],
             "transitions": [[[1, 0], [0, 1]], [[0.2, 0.8], [0.5, 0.5]]],
             "emissions": [[[1, 0], [1, 0]], [[1, 0], [0.4, 0.6]]],
             "rewards": [[[-1, -1], [-1, -1]], [[0, 3], [0, 0]]],
             "states": ["cold", "warm"], "actions": ["wait", "stir"], "observations": ["low", "high"]}
            """;

    static final String POMDPX = """
            <?xml version="1.0"?>
            <pomdpx version="1.0">
            <Discount>0.9</Discount>
            <Variable>
            <StateVar vnamePrev="was" vnameCurr="is"><ValueEnum>cold warm</ValueEnum></StateVar>
            <ActionVar vname="act"><ValueEnum>wait stir</ValueEnum></ActionVar>
            <ObsVar vname="gauge"><ValueEnum>low high</ValueEnum></ObsVar>
            <RewardVar vname="pay"/>
            </Variable>
            <InitialStateBelief><CondProb><Var>was</Var><Parent>null</Parent><Parameter>
            <Entry><Instance>-</Instance><ProbTable>0.25 0.75</ProbTable></Entry>
            </Parameter></CondProb></InitialStateBelief>
            <StateTransitionFunction><CondProb><Var>is</Var><Parent>act was</Parent><Parameter type="TBL">
            <Entry><Instance>* * -</Instance><ProbTable>uniform</ProbTable></Entry>
            <Entry><Instance>wait - -</Instance><ProbTable>identity</ProbTable></Entry>
            <Entry><Instance>stir cold -</Instance><ProbTable>0.2 0.8</ProbTable></Entry>
            </Parameter></CondProb></StateTransitionFunction>
            <ObsFunction><CondProb><Var>gauge</Var><Parent>act is</Parent><Parameter>
            <Entry><Instance>* * low</Instance><ProbTable>1</ProbTable></Entry>
            <Entry><Instance>stir warm -</Instance><ProbTable>0.4 0.6</ProbTable></Entry>
            </Parameter></CondProb></ObsFunction>
            <RewardFunction><Func><Var>pay</Var><Parent>act was is</Parent><Parameter>
            <Entry><Instance>wait * *</Instance><ValueTable>-1</ValueTable></Entry>
            <Entry><Instance>stir - warm</Instance><ValueTable>3 0</ValueTable></Entry>
            </Parameter></Func></RewardFunction>
            </pomdpx>
            """;

    static final List<String> ALL = List.of(TEXT, JSON, JSON_ARRAYS, POMDPX);

    private ModelFileFixtures() {}

    static ParsedModel parseModel(String text) {
        return parseModel(text.getBytes(UTF_8));
    }

    static ParsedModel parseModel(byte[] bytes) {
        return parseModel(bytes, false, Limits.DEFAULT);
    }

    static ParsedModel parseModel(byte[] bytes, boolean observeStart, Limits limits) {
        try {
            return ModelFormats.read(new ByteArrayInputStream(bytes), observeStart, limits);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Model parseModel(String text, FormatVersion version) throws IOException {
        return ModelFormats.read(
                        new ByteArrayInputStream(text.getBytes(UTF_8)),
                        new ParseOptions(false, version),
                        Limits.DEFAULT)
                .model();
    }

    static byte[] exportModel(Model model, ExportFormat format) throws IOException {
        format.checkExportable(model);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        format.writeModel(model, output);
        return output.toByteArray();
    }

    /**
     * Replaces the first occurrence of {@code target}. In both arguments, a backslash followed by n denotes a line
     * feed.
     */
    static String replaceOnce(String text, String target, String replacement) {
        String unescapedTarget = target.replace("\\n", "\n");
        assertThat(text).contains(unescapedTarget);
        int offset = text.indexOf(unescapedTarget);
        return text.substring(0, offset)
                + replacement.replace("\\n", "\n")
                + text.substring(offset + unescapedTarget.length());
    }

    static AbstractStringAssert<?> assertRejected(String text) {
        return assertRejected(InvalidInputException.Kind.CONTENT, () -> parseModel(text));
    }

    static AbstractStringAssert<?> assertRejected(InvalidInputException.Kind kind, ThrowingCallable call) {
        return assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        InvalidInputException.class,
                        exception -> assertThat(exception.getKind())
                                .as(exception.getMessage())
                                .isEqualTo(kind))
                .message();
    }

    /** Returns an exact textual representation of {@code model}, for equality assertions. */
    static List<String> describeModel(Model model) {
        Spaces spaces = model.getSpaces();
        List<String> lines = new ArrayList<>();
        lines.add(model.getStates() + " " + spaces.getActions() + " " + spaces.getObservations());
        lines.add(model.getDiscount() + " " + model.getObjectiveSense()
                + (spaces.isStartObserved() ? " observed" : " unobserved"));
        lines.add("start " + formatRow(model.getStartDistribution(), 0));
        if (spaces.getInputCount() > spaces.getStartInput() + 1) {
            lines.add("start inputs "
                    + IntStream.range(0, model.getStartDistribution().getEntryCount())
                            .mapToObj(entry -> spaces.getInputName(model.getStartInput(entry)))
                            .toList());
        }
        AvailableActions availableActions = AvailableActions.of(model);
        for (int action = 0; action < spaces.getActions().size(); action++) {
            int currentAction = action;
            lines.add("forbidden "
                    + IntStream.range(0, spaces.getInputCount())
                            .filter(input -> !spaces.isAllowed(input, currentAction))
                            .boxed()
                            .toList());
            for (int state = 0; state < model.getStates().size(); state++) {
                boolean isAvailable = availableActions.isAvailable(state, action);
                lines.add("T " + action + " " + state + " "
                        + (isAvailable
                                ? formatRow(model.getTransitions(), model.getTransitionRow(state, action))
                                : "unavailable"));
                lines.add("O " + action + " " + state + " "
                        + formatRow(model.getEmissions(), model.getEmissionRow(action, state)));
                lines.add("R " + action + " " + state + " "
                        + (isAvailable ? listRewards(model, action, state) : "unavailable"));
            }
        }
        return lines;
    }

    /** Formats the non-zero entries of {@code row} as "column=value". */
    static List<String> formatRow(CsrMatrix matrix, int row) {
        return IntStream.range(matrix.getRowStart(row), matrix.getRowEnd(row))
                .mapToObj(entry -> matrix.getColumn(entry) + "=" + matrix.getValue(entry))
                .toList();
    }

    /** Returns the reward of each possible (next state, observation) outcome. */
    static List<Double> listRewards(Model model, int action, int state) {
        List<Double> rewards = new ArrayList<>();
        int row = model.getTransitionRow(state, action);
        for (int entry = model.getTransitions().getRowStart(row);
                entry < model.getTransitions().getRowEnd(row);
                entry++) {
            int emissionRow =
                    model.getEmissionRow(action, model.getTransitions().getColumn(entry));
            for (int emissionOffset = 0;
                    emissionOffset < model.getEmissions().getRowLength(emissionRow);
                    emissionOffset++) {
                rewards.add(model.getReward(entry, emissionOffset) + 0.0);
            }
        }
        return rewards;
    }
}

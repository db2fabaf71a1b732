package dev.goldfish.core.formats;

import static dev.goldfish.core.formats.ModelFileFixtures.assertRejected;
import static dev.goldfish.core.formats.ModelFileFixtures.parseModel;
import static dev.goldfish.core.formats.ModelFileFixtures.replaceOnce;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Simulator;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.Spaces;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** The fixture starts in l or r, which is observed, and pays 1 if the first action is gl or gr respectively. */
class StartObservationsTest {
    private final String file = readFixture();
    private final Model model = parseModel(file).model();

    StartObservationsTest() throws IOException {}

    private static String readFixture() throws IOException {
        try (InputStream input = StartObservationsTest.class.getResourceAsStream("/observed-start-variable.pomdpx")) {
            return new String(input.readAllBytes(), UTF_8);
        }
    }

    @Test
    void hasOneStartInputPerPossibleValue() throws IOException {
        assertThat(model.getSpaces().getObservations()).hasSize(6);
        assertThat(listStartInputs(model)).containsExactly("(start)_l", "(start)_r");
        assertThat(listStartInputs(
                        parseModel(replaceOnce(file, "0.5 0.5 0", "0 1 0")).model()))
                .containsExactly("(start)");
        assertThat(listStartInputs(
                        parseModel(replaceOnce(file, "\"true\"", "\"false\"")).model()))
                .containsExactly("(start)");
        assertThat(listStartInputs(parseModel(file, FormatVersion.V1))).containsExactly("(start)");
    }

    @Test
    void simulatorEmitsTheStartInputOfItsState() {
        Simulator simulator = model.createSimulator(1, 1);
        Set<String> outcomes = new HashSet<>();
        for (int episode = 0; episode < 100; episode++) {
            outcomes.add(model.getSpaces().getInputName(simulator.reset(0)) + " " + simulator.getStateName(0));
        }
        assertThat(outcomes).containsExactlyInAnyOrder("(start)_l l", "(start)_r r");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1   | {"probabilities": {"(start)_l": "gl", "(start)_r": "gr"}}
            0   | {"probabilities": {"(start)_l": "gr", "(start)_r": "gl"}}
            0.5 | {"probabilities": {"(start)": "gl"}}
            1   | {"probabilities": {"(start)_r": "gr", "(start)": "gl"}}
            1   | {"window": {"length": 2, "rules": [{"observations": ["(start)"], "probabilities": "gl"}, \
                  {"observations": ["(start)_r"], "probabilities": "gr"}]}}
            1   | {"controller": {"nodes": 2, "rules": [ \
                  {"node": 0, "observation": "(start)", "choices": [{"action": "gl", "next": 1}]}, \
                  {"node": 0, "observation": "(start)_r", "choices": [{"action": "gr", "next": 0}]}]}}
            """)
    void plainStartRowAppliesToStartInputsWithoutTheirOwn(double expectedReturn, String json) {
        Policy policy = parsePolicy(json);
        assertThat(PolicyEvaluator.evaluatePolicy(model, policy, 0.9, 1).discountedReturn())
                .isCloseTo(expectedReturn, within(1e-9));
        assertThat(PolicyDocument.of(policy, null, null)
                        .toPolicy(model, Limits.DEFAULT)
                        .copyProbabilities())
                .isEqualTo(policy.copyProbabilities());
    }

    @Test
    void rejectsPolicyWithoutReachableStartRow() {
        assertRejected(
                        InvalidInputException.Kind.CONTENT,
                        () -> parsePolicy("{\"probabilities\": {\"(start)_l\": \"gl\"}}"))
                .contains("no row for \"(start)_r\"");
    }

    @Test
    void startInputsOccurOnlyWithEmptyMemory() {
        PolicyMemory window = new ObservationWindow(model.getSpaces(), 2);
        int input = model.getSpaces().resolveInput("(start)_r", "input");
        assertThat(window.getNextMemoryState(window.getInitialAgentState(input), 0))
                .isZero();
        assertThat(window.canOccur(window.toAgentState(1, input))).isFalse();
    }

    @Test
    void onlyJsonExportRepresentsStartObservations() throws IOException {
        ExportFormatTest.assertExportableOnlyAsJson(model);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"cold": "a"}                                    | "startObservations.warm" is missing
            {"cold": "a", "warm": "b", "hot": "c"}           | startObservations: there is no state "hot"
            {"cold": "a", "warm": ""}                        | not a valid name
            {"cold": "a", "warm": "b"}, "observeStart": true | only if observeStart is false
            """)
    void rejectsInvalidJsonField(String value, String expectedMessage) {
        assertRejected("{\"startObservations\": " + value + "," + ModelFileFixtures.JSON.substring(1))
                .contains(expectedMessage);
    }

    private Policy parsePolicy(String json) {
        return JsonMapper.shared().readValue(json, PolicyDocument.class).toPolicy(model, Limits.DEFAULT);
    }

    private static List<String> listStartInputs(Model model) {
        Spaces spaces = model.getSpaces();
        return IntStream.range(spaces.getStartInput(), spaces.getInputCount())
                .mapToObj(spaces::getInputName)
                .toList();
    }
}

package dev.goldfish.core.formats;

import static dev.goldfish.core.formats.ModelFileFixtures.TEXT;
import static dev.goldfish.core.formats.ModelFileFixtures.assertRejected;
import static dev.goldfish.core.formats.ModelFileFixtures.describeModel;
import static dev.goldfish.core.formats.ModelFileFixtures.formatRow;
import static dev.goldfish.core.formats.ModelFileFixtures.listRewards;
import static dev.goldfish.core.formats.ModelFileFixtures.parseModel;
import static dev.goldfish.core.formats.ModelFileFixtures.replaceOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.model.Model;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFormatTest {
    private static final String MDP = """
            discount: 1 values: cost states: a b actions: go
            T: go uniform
            R: go
            1 2
            3 4
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.5 0.5                  | .5 +5.e-1 # halves
            T: wait identity         | T:0:0:0 1.\\nT : 0 : 1\\n0 1
            T: wait identity         | T: * uniform T: * : * : * 0 T: wait : cold : cold 1 T: wait : 1 : 1 1
            T: wait identity         | T: wait : cold : warm 1 T: * identity
            O: * : * : low 1         | O: * 1 0 1 0
            O: * : * : low 1         | O: * : * uniform O: * : * : high 0 O: * : * : low 1
            R: wait : * : * : * -1   | R: wait : * : * -1 -1
            R: wait : * : * : * -1   | R: wait : cold : cold : low 7 R: wait : * -1 -1 -1 -1
            discount: 0.9            | discount\u00A0:\u30000.9
            """)
    void parsesEquivalentSyntax(String target, String replacement) {
        ParsedModel parsed = parseModel(replaceOnce(TEXT, target, replacement));
        assertThat(describeModel(parsed.model()))
                .isEqualTo(describeModel(parseModel(TEXT).model()));
        assertThat(parsed.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            values: reward   | values: rewards                                 | was interpreted as "values: reward"
            values: reward   | ''                                              | "values:" is missing
            low 1            | low : 1                                         | line 11: the colon before the value
            T: wait identity | T: wait : cold identity T: wait : warm identity | "identity" is not standard
            T: wait identity | T: wait reset T: wait identity                  | "reset" is not standard
            O: * : * : low 1 | O: * identity O: * : * 1 0                      | "identity" is not standard
            """)
    void warnsOnceAboutNonStandardSyntax(String target, String replacement, String expectedWarning) {
        ParsedModel parsed = parseModel(replaceOnce(TEXT, target, replacement));
        assertThat(describeModel(parsed.model()))
                .isEqualTo(describeModel(parseModel(TEXT).model()));
        assertThat(parsed.warnings()).singleElement().asString().contains(expectedWarning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            start: uniform             | [0=0.5, 1=0.5]
            start: warm                | [1=1.0]
            start: 0                   | [0=1.0]
            start: 0 1                 | [1=1.0]
            start: warm cold           | [0=0.5, 1=0.5]
            start include: 0 warm warm | [0=0.5, 1=0.5]
            start exclude: cold        | [1=1.0]
            """)
    void startMayPrecedeStatesAndIsUsedByReset(String start, String expected) {
        Model model = parseModel(start + "\n" + replaceOnce(TEXT, "start: 0.25 0.75", "") + "T: stir : warm reset")
                .model();
        assertThat(formatRow(model.getStartDistribution(), 0)).hasToString(expected);
        assertThat(formatRow(model.getTransitions(), model.getTransitionRow(1, 1)))
                .hasToString(expected);
    }

    @Test
    void singleStateStartAcceptsIndexOrProbability() {
        for (String start : new String[] {"0", "1", "1.0"}) {
            Model model = parseModel("states: 1 actions: 1 start: " + start + " T: * identity")
                    .model();
            assertThat(formatRow(model.getStartDistribution(), 0)).containsExactly("0=1.0");
        }
    }

    @Test
    void acceptsKeywordAsName() {
        Model model = parseModel(
                        TEXT.replace("cold", "T").replace("warm", "start").replace("low", "R"))
                .model();
        assertThat(model.getStates()).containsExactly("T", "start");
        assertThat(listRewards(model, 1, 0)).containsExactly(0.0, 3.0, 3.0);
    }

    @Test
    void rewardsMayDependOnAllFourIndices() {
        Model model = parseModel(TEXT + "R: stir : * : warm : high 7").model();
        assertThat(listRewards(model, 1, 0)).containsExactly(0.0, 3.0, 7.0);
        assertThat(parseModel(TEXT + "R: stir : * : warm 7 7").model().hasObservationDependentRewards())
                .isFalse();
    }

    @Test
    void mdpIsFullyObservable() {
        Model model = parseModel(MDP).model();
        assertThat(model.getSpaces().getObservations()).containsExactly("a", "b");
        assertThat(model.getSpaces().isStartObserved()).isTrue();
        assertThat(formatRow(model.getEmissions(), 1)).containsExactly("1=1.0");
        assertThat(listRewards(model, 0, 1)).containsExactly(-3.0, -4.0);
    }

    @ParameterizedTest
    @CsvSource({"O: go uniform", "R: go : a : b : * 1", "R: go : a : b : 0 1"})
    void rejectsObservationIndexInMdp(String statement) {
        assertRejected(MDP + statement).startsWith("line 6").contains("\"observations:\" is missing");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.5 0.5           | 0.5                         | line 8: T needs 4 numbers and has 3.
            0.5 0.5           | 0.5 0.5 0                   | line 8: T needs 4 numbers and has 5.
            0.5 0.5           | 0.5 0.49                    | line 10: T of stir, warm sums to 0.99
            0.5 0.5           | 1.5 -0.5                    | line 10: "1.5" is outside the range [0, 1]
            0.5 0.5           | 0.5, 0.5                    | separate numbers with whitespace
            0.5 0.5           | 1/2 1/2                     | write a fraction or a percentage as a decimal
            0.5 0.5           | 0,5 0,5                     | decimal comma
            * 3               | * NaN                       | line 15: "NaN" is not a number
            * 3               | * 3f                        | "3f" is not a number
            * 3               | * −3                        | typographic dash
            * 3               | * 1e101                     | outside the range [-1e100, 1e100]
            * 3               | *                           | line 15: R needs 1 number and has 0.
            * 3               | * 3 per step                | line 15: unexpected token "per"
            warm : * 3        | ''                          | expected the state or *, but found the end of the file
            warm : * 3        | 2 : * 3                     | there is no state "2". Indices begin at 0
            T: wait identity  | T: wait : cold : cold 1     | T has no row for action wait, state warm
            T: wait identity  | T: wait : * : * 0           | line 7: T of wait, cold sums to 0
            T: wait identity  | T: wait Identity            | "Identity" is not allowed here
            T: wait identity  | T: wiat identity            | Did you mean "wait"?
            O: * : * : low 1  | o: * : * : low 1            | there is no statement "o". Names are case-sensitive
            O: * : * : low 1  | O: * reset                  | "reset" is not allowed here
            R: wait : * : * : * | R: wait                   | R needs at least an action and a state
            * 3               | * 3\\ndiscount: 1           | line 16: discount is a header statement
            discount: 0.9     | discount: 1.1               | line 1: the discount "1.1" is outside the range [0, 1]
            discount: 0.9     | discount: 0.9 discount: 0.9 | already declared on line 1
            values: reward    | values: gain                | values is "gain"; expected reward or cost
            actions:          | Actions:                    | line 4: there is no statement "Actions"
            actions: wait stir | ''                         | "actions:" is missing
            cold warm         | 1 2                         | line 3: states takes one count, or names that are not numbers
            cold warm         | 0                           | a positive integer
            cold warm         | cold warm cold              | "cold" is listed twice
            low high          | low (start)                 | "(start)" is reserved
            0.25 0.75         | 0.0 0.0                     | line 6: start sums to 0
            0.25 0.75         | 0.25 0.25 0.5               | start needs 2 numbers and has 3
            0.25 0.75         | hot                         | line 6: there is no state "hot"
            start: 0.25 0.75  | start exclude: cold warm    | excludes every state
            """)
    void errorMessageNamesLineAndCause(String target, String replacement, String expectedMessage) {
        assertRejected(replaceOnce(TEXT, target, replacement))
                .contains(expectedMessage)
                .doesNotContain("curl");
    }
}

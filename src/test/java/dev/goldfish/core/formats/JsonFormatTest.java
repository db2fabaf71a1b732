package dev.goldfish.core.formats;

import static dev.goldfish.core.formats.ModelFileFixtures.JSON;
import static dev.goldfish.core.formats.ModelFileFixtures.JSON_ARRAYS;
import static dev.goldfish.core.formats.ModelFileFixtures.assertRejected;
import static dev.goldfish.core.formats.ModelFileFixtures.formatRow;
import static dev.goldfish.core.formats.ModelFileFixtures.listRewards;
import static dev.goldfish.core.formats.ModelFileFixtures.parseModel;
import static dev.goldfish.core.formats.ModelFileFixtures.replaceOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.ObjectiveSense;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFormatTest {
    private static final String COST_MODEL_WITH_STATE_EMISSIONS = """
            {"states": 2, "actions": ["a", "b"], "observations": 2, "transitions": [{"to": 1, "probability": 1}],
             "emissions": [[1, 0], [0.5, 0.5]], "costs": [[1, 2], [3, 4]]}""";

    private static final String OVERLAPPING_REWARDS = replaceOnce(JSON, "\"reward\": 3}", """
            "reward": 3}, {"to": "warm", "observation": "high", "reward": 10}, {"action": "wait", "reward": -4}""");

    private static String prependField(String field, String json) {
        return "{" + field + ", " + json.substring(1);
    }

    @Test
    void startIsObservedByDefaultIfEmissionsOmitAction() {
        Model model = parseModel(COST_MODEL_WITH_STATE_EMISSIONS).model();
        assertThat(model.getSpaces().isStartObserved()).isTrue();
        assertThat(model.getDiscount()).isEqualTo(1);
        assertThat(formatRow(model.getStartDistribution(), 0)).containsExactly("0=0.5", "1=0.5");
        assertThat(parseModel(prependField("\"observeStart\": false", COST_MODEL_WITH_STATE_EMISSIONS))
                        .model()
                        .getSpaces()
                        .isStartObserved())
                .isFalse();
    }

    @Test
    void readsCostsAsNegatedRewards() {
        Model model = parseModel(COST_MODEL_WITH_STATE_EMISSIONS).model();
        assertThat(model.getObjectiveSense()).isEqualTo(ObjectiveSense.COST);
        assertThat(model.getExpectedReward(0, 1)).isEqualTo(-3);
    }

    @Test
    void modelWithoutObservationsIsFullyObserved() {
        Model model = parseModel("""
                {"states": ["x", "y"], "actions": 1, "start": "y", "discount": null, "transitions": [{"probability": 0.5}], "rewards": []}""").model();
        assertThat(model.getSpaces().getObservations()).containsExactly("x", "y");
        assertThat(formatRow(model.getEmissions(), 1)).containsExactly("1=1.0");
        assertThat(formatRow(model.getStartDistribution(), 0)).containsExactly("1=1.0");
    }

    @Test
    void allowedActionsRestrictOnlyTheListedObservation() {
        Model model = parseModel(prependField("\"allowedActions\": {\"high\": [\"stir\"]}", JSON))
                .model();
        assertThat(model.getSpaces().isAllowed(1, 0)).isFalse();
        assertThat(model.getSpaces().isAllowed(0, 0)).isTrue();
    }

    @Test
    void overlappingRewardsRequireCombineMode() {
        assertRejected(OVERLAPPING_REWARDS).contains("rewards[0] and rewards[3]", "combine");
        assertRejected(replaceOnce(
                        OVERLAPPING_REWARDS,
                        "\"wait\", \"reward\": -4",
                        "\"stir\", \"from\": \"warm\", \"to\": \"cold\", \"reward\": 0"))
                .contains("rewards[0] and rewards[2]");

        Model sumModel = parseModel(prependField("\"combine\": \"sum\"", OVERLAPPING_REWARDS))
                .model();
        assertThat(listRewards(sumModel, 0, 0)).containsExactly(-5.0);
        assertThat(listRewards(sumModel, 1, 0)).containsExactly(0.0, 3.0, 13.0);

        Model lastModel = parseModel(prependField("\"combine\": \"last\"", OVERLAPPING_REWARDS))
                .model();
        assertThat(listRewards(lastModel, 0, 0)).containsExactly(-4.0);
        assertThat(listRewards(lastModel, 1, 0)).containsExactly(0.0, 3.0, 10.0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "discount"           | "discout"                       | discout: there is no field "discout". Did you mean "discount"?
            "probability": 0.2   | "probabilty": 0.2               | transitions[3].probabilty: there is no field
            "cold", "probability": 0.2 | "hot", "probability": 0.2 | transitions[3].to: there is no state "hot"
            "cold", "probability": 0.2 | ["cold"]                  | transitions[3].to: expected a name, but found an array
            , "probability": 0.2 | ''                              | transitions[3]: "probability" is missing
            0.2}                 | "0.2"}                          | transitions[3].probability: expected a number, but found the string "0.2"
            0.2}                 | 20}                             | transitions[3].probability: "20" is outside the range [0, 1]
            0.2}                 | 0.1}                            | transitions[4]: transitions of stir, cold sums to 0.9
            {"action": "stir", "probability": 0.5}, | ''           | transitions has no row for action stir, state warm
            "reward": 3          | "reward": 1e999                 | rewards[1].reward: "1e999" is outside the range [-1e100, 1e100]
            "reward": 3          | "reward": NaN                   | line 16: invalid JSON
            "reward": 3          | "cost": 3                       | rewards[1].cost: there is no field
            0.9,                 | 0.9, "discount": 1,             | discount: duplicate key
            0.9,                 | 0.9, "transitions": null,       | transitions: duplicate key
            0.2}                 | 0.2, "from": "cold"}            | transitions[3].from: duplicate key
            "warm": 0.75         | "warm": 0.75, "cold": 0.25      | start.cold: duplicate key
            0.9,                 | 0.9, "allowedActions": {"low": [], "low": []}, | allowedActions.low: duplicate key
            0.9,                 | 0.9, // comment                 | line 1: invalid JSON
            0.9,                 | 0.9, "costs": [],               | both rewards and costs
            0.9,                 | 0.9, "combine": "max",          | combine: expected "sum" or "last"
            0.9,                 | 0.9, "allowedActions": {"low": ["sit"]}, | allowedActions.low: there is no action "sit"
            3}]}                 | 3}]} {}                         | unexpected content after
            3}]}                 | 3}]                             | invalid JSON
            ["cold", "warm"]     | 2.5                             | states: expected a positive integer
            ["cold", "warm"]     | []                              | states: the list is empty
            ["cold", "warm"]     | ["cold", "*"]                   | states[1]: "*" is reserved
            ["cold", "warm"]     | ["cold", "\\u0000"]             | no control character
            "actions": ["wait", "stir"], | ''                      | "actions" is missing
            {"cold": 0.25        | {"cool": 0.25                   | start: there is no state "cool"
            """)
    void rejectsInvalidFieldWithItsJsonPath(String target, String replacement, String expectedMessage) {
        assertRejected(replaceOnce(JSON, target, replacement))
                .contains(expectedMessage)
                .doesNotContain("Feature", "Source");
    }

    @ParameterizedTest
    @ValueSource(strings = {"+0.25", ".25", "+.25", "25.e-2", "\n0.25"})
    void parsesLenientNumberSyntaxInAnyKeyOrder(String numberText) {
        String template = """
                {"states": 4, "actions": 1, "rewards": [], "transitions": [
                 {"to": 0, "probability": @}, {"to": 1, "probability": @}, {"probability":@, "to": 2},
                 {"pro\\u0062ability" : @, "to": 3}]}""";
        assertThat(formatRow(
                        parseModel(template.replace("@", numberText)).model().getTransitions(), 0))
                .containsExactly("0=0.25", "1=0.25", "2=0.25", "3=0.25");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [0.5, 0.5]           | [0.5, 0.4]           | transitions[1][1]: transitions of stir, warm sums to 0.9
            [0.5, 0.5]           | [1]                  | transitions[1][1]: has 1 element, but the preceding arrays have 2
            [0.5, 0.5]           | 1                    | transitions[1][1]: expected an array, but found 1
            [0.5, 0.5]           | [0.5, null]          | transitions[1][1][1]: expected a number, but found null
            [[[1, 0], [0, 1]],   | [[[]],               | transitions[0][0]: the array is empty
            [[[1, 0], [0, 1]],   | [[[[[[[[[[           | transitions[0][0][0]: expected a number, but found an array
            [[[1, 0], [0, 1]], [[0.2, 0.8], [0.5, 0.5]]] | [[1, 0], [0, 1]] | expected transitions[action][from][to]
            "warm"]              | "warm", "hot"]       | start: has 2 elements, but the model has 3 states
            "high"]              | "high", "off"]       | emissions[0][0]: has 2 elements, but the model has 3 observations
            """)
    void rejectsInvalidArrayWithItsIndices(String target, String replacement, String expectedMessage) {
        assertRejected(replaceOnce(JSON_ARRAYS, target, replacement)).contains(expectedMessage);
    }
}

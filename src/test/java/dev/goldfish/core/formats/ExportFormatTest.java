package dev.goldfish.core.formats;

import static dev.goldfish.core.formats.ModelFileFixtures.assertRejected;
import static dev.goldfish.core.formats.ModelFileFixtures.describeModel;
import static dev.goldfish.core.formats.ModelFileFixtures.exportModel;
import static dev.goldfish.core.formats.ModelFileFixtures.parseModel;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.RewardFunction;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.problems.BuiltInProblemType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportFormatTest {
    /** The reserved words of pomdp-solve's scanner. */
    private static final List<String> RESERVED_WORDS = List.of(
            "discount values states actions observations T O R uniform identity reward cost start include exclude reset"
                    .split(" "));

    private static final List<String> PORTABLE_NAMES = List.of("a", "Reset", "t", "go-left", "s_1", "e5", "NaN");
    private static final List<String> NON_PORTABLE_NAMES = Stream.concat(
                    RESERVED_WORDS.stream(),
                    Stream.of(
                            "-|1st|0-5|0|1|7|1.0|1e3|_a|a.b|a:b|#1| a  b |é\"\\|名|<a>|😀|\u2028|\u00A0|%s|@goldfish|(start)x"
                                    .split("\\|")))
            .toList();

    private static final String OBSERVED_START_JSON = """
            {"states": 2, "actions": ["run", "reset"], "transitions": [{"probability": 0.5}], "rewards": []}""";

    /** The tokens of pomdp-solve's scanner. A number has no exponent. */
    private static final Pattern PORTABLE_TOKEN = Pattern.compile("-?\\d+(\\.\\d+)?|[A-Za-z][\\w-]*|\\*");

    static void assertRoundTrip(Model model, ExportFormat format) throws IOException {
        ParsedModel actual = parseModel(exportModel(model, format));
        assertThat(describeModel(actual.model())).isEqualTo(describeModel(model));
        assertThat(actual.warnings()).noneMatch(warning -> warning.matches("line .*|.* is missing; .*|Rows .*"));
    }

    @Property(seed = "8", tries = 300)
    void randomModelRoundTripsExactly(@ForAll long seed, @ForAll ExportFormat format) throws IOException {
        assertRoundTrip(createRandomModel(new Random(seed)), format);
    }

    @Property(seed = "9", tries = 200)
    void textExportHasOnlyPortableTokens(@ForAll long seed) throws IOException {
        for (String line :
                exportText(createRandomModel(new Random(seed))).lines().toList()) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                List<String> tokens = List.of(line.split("[ :]+"));
                assertThat(tokens).allMatch(PORTABLE_TOKEN.asMatchPredicate());
                if (!tokens.getFirst().equals("values")) {
                    assertThat(tokens.subList(1, tokens.size())).noneMatch(RESERVED_WORDS::contains);
                }
            }
        }
    }

    @Test
    void longEscapedNamesRoundTripAcrossBufferRefills() throws IOException {
        String names = IntStream.range(0, 20)
                .mapToObj(index -> "\"" + index + "名".repeat(1998 - 97 * index) + "\"")
                .collect(Collectors.joining(","));
        String json = "{\"states\": [%s], \"actions\": 1, \"transitions\": [{\"probability\": 0.05}], \"rewards\": []}"
                .formatted(names);
        assertRoundTrip(parseModel(json).model(), ExportFormat.POMDP);
    }

    @Test
    void directivesApplyAfterEditingAndOnlyInVersion2() throws IOException {
        Model model = parseModel(OBSERVED_START_JSON).model();
        String edited =
                "# A title\r\n\r\n" + exportText(model).replace(" ", "\t ").replace("\n", " \r\n");

        assertThat(describeModel(parseModel(edited).model())).isEqualTo(describeModel(model));
        Spaces version1Spaces = parseModel(edited, FormatVersion.V1).getSpaces();
        assertThat(version1Spaces.isStartObserved()).isFalse();
        assertThat(version1Spaces.getActions()).containsExactly("0", "1");
    }

    @Test
    void version1ExportKeepsObservedStart() throws IOException {
        String export = """
                # The start state is observed: upload this file with observeStart=true.
                states: 1 actions: 1 observations: 1 T: * identity O: * uniform
                """;
        assertThat(parseModel(export).model().getSpaces().isStartObserved()).isTrue();
        assertThat(parseModel(export, FormatVersion.V1).getSpaces().isStartObserved())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            actions: 2        | actions: 3     | line 2: @goldfish directives name 2 actions, so the header must be "actions: 2"
            actions: 2        | actions: a b   | line 2: @goldfish directives name 2 actions
            action 1          | action 2       | line 3: the action index is 2; expected 1
            "reset"           | "run"          | line 3: "run" is listed twice
            "reset"           | reset          | line 3: "@goldfish action 1 reset" is not a valid directive
            "reset"           | "\\q"          | is not a valid directive
            observeStart=true | observeStart=1 | line 1: "@goldfish observeStart=1" is not a valid directive
            """)
    void rejectsInvalidDirective(String target, String replacement, String expectedMessage) throws IOException {
        String export = exportText(parseModel(OBSERVED_START_JSON).model());
        assertRejected(ModelFileFixtures.replaceOnce(export, target, replacement))
                .contains(expectedMessage);
    }

    private static String exportText(Model model) throws IOException {
        return new String(exportModel(model, ExportFormat.POMDP), UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"two-state", "grid-world"})
    void builtInModelRoundTrips(String name) throws IOException {
        Model model = BuiltInProblemType.fromName(name)
                .createProblem(Map.of(), Limits.DEFAULT)
                .getSubmodels()
                .getFirst();
        assertRoundTrip(model, ExportFormat.JSON);
        if (!model.getSpaces().hasForbiddenActions()) {
            assertRoundTrip(model, ExportFormat.POMDP);
        }
    }

    @Test
    void exportsConstantDimensionAsWildcard() throws IOException {
        assertThat(new String(exportModel(parseModel(ModelFileFixtures.JSON).model(), ExportFormat.POMDP), UTF_8)
                        .lines())
                .contains("O: * : cold : low 1.0", "R: wait : cold : * : * -1.0", "R: stir : cold : warm : * 3.0")
                .noneMatch(line -> line.endsWith(" 0.0"));
    }

    @Test
    void allowedActionsRequireJson() throws IOException {
        assertExportableOnlyAsJson(
                parseModel("{\"allowedActions\": {\"(start)\": [\"wait\"]}," + ModelFileFixtures.JSON.substring(1))
                        .model());
    }

    static void assertExportableOnlyAsJson(Model model) throws IOException {
        assertRejected(InvalidInputException.Kind.CONTENT, () -> ExportFormat.POMDP.checkExportable(model))
                .contains("as JSON");
        assertRoundTrip(model, ExportFormat.JSON);
    }

    private static Model createRandomModel(Random random) {
        NameIndex states = createRandomNames(random);
        NameIndex actions = createRandomNames(random);
        NameIndex observations = createRandomNames(random);
        boolean emissionsDependOnlyOnState = random.nextBoolean();
        int stateActionCount = states.size() * actions.size();
        Dynamics dynamics = new Dynamics(
                createRandomStochasticMatrix(1, states.size(), random),
                createRandomStochasticMatrix(stateActionCount, states.size(), random),
                createRandomStochasticMatrix(
                        emissionsDependOnlyOnState ? states.size() : stateActionCount, observations.size(), random));
        Spaces spaces = new Spaces(observations, actions, emissionsDependOnlyOnState && random.nextBoolean());
        double discount = random.nextBoolean() ? 1 : random.nextDouble();
        return new Model(
                states,
                spaces,
                discount,
                random.nextBoolean() ? ObjectiveSense.COST : ObjectiveSense.REWARD,
                dynamics,
                createRandomRewardFunction(random));
    }

    private static NameIndex createRandomNames(Random random) {
        List<String> names = new ArrayList<>(PORTABLE_NAMES);
        if (random.nextBoolean()) {
            names.addAll(NON_PORTABLE_NAMES);
        }
        Collections.shuffle(names, random);
        int nameCount = 1 + random.nextInt(5);
        return random.nextInt(4) == 0 ? NameIndex.ofNumbered(nameCount) : NameIndex.of(names.subList(0, nameCount));
    }

    private static CsrMatrix createRandomStochasticMatrix(int rowCount, int columnCount, Random random) {
        CsrMatrix.CsrMatrixBuilder builder = new CsrMatrix.CsrMatrixBuilder(rowCount, 0);
        for (int row = 0; row < rowCount; row++) {
            double[] weights = random.doubles(columnCount)
                    .map(sample -> sample < 0.5 ? 0 : Math.pow(sample, 60))
                    .toArray();
            weights[random.nextInt(columnCount)] += 0.1;
            double sum = Arrays.stream(weights).sum();
            for (int column = 0; column < columnCount; column++) {
                builder.addEntry(column, weights[column] / sum);
            }
            builder.endRow();
        }
        return builder.build();
    }

    private static RewardFunction createRandomRewardFunction(Random random) {
        boolean dependsOnObservation = random.nextBoolean();
        double[] rewardValues = {0, -1, random.nextGaussian() * Math.pow(10, random.nextInt(-90, 90))};
        return new RewardFunction() {
            @Override
            public double getReward(int action, int state, int nextState, int observation) {
                return rewardValues[random.nextInt(rewardValues.length)];
            }

            @Override
            public boolean dependsOnObservation() {
                return dependsOnObservation;
            }
        };
    }
}

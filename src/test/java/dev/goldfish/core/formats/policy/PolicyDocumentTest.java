package dev.goldfish.core.formats.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.core.problems.BuiltInProblemType;
import dev.goldfish.core.random.Seeds;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.rng.UniformRandomProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class PolicyDocumentTest {
    private static final Problem TIGER = BuiltInProblemType.TIGER.createProblem(Map.of(), Limits.DEFAULT);
    private static final Spaces TRAFFIC_LIGHT_SPACES = new Spaces(
                    NameIndex.of("red", "green"), NameIndex.of("stop", "go", "honk"), true)
            .withAllowedActions(Map.of("red", List.of("stop", "honk")));

    @Property(seed = "8", tries = 60)
    void jsonRoundTripPreservesProbabilitiesExactly(@ForAll long seed, @ForAll boolean observeStart) {
        UniformRandomProvider random = Seeds.createGenerator(seed);
        Spaces spaces = observeStart ? TRAFFIC_LIGHT_SPACES : TIGER.getSpaces();
        int memorySize = random.nextInt(1, 5);
        for (PolicyMemory memory : List.of(
                new Memoryless(spaces),
                new FiniteStateController(spaces, memorySize),
                new ObservationWindow(spaces, memorySize))) {
            double[] weights = Policy.createUniform(memory).copyProbabilities();
            for (int entryIndex = 0; entryIndex < weights.length; entryIndex++) {
                boolean isZero = entryIndex % memory.getJointActionCount() > 0 && random.nextBoolean();
                weights[entryIndex] *= isZero ? 0 : Math.pow(random.nextDouble(), 8);
            }
            Policy expected = Policy.fromWeights(memory, weights);

            Policy actual = parseDocument(
                            toJson(PolicyDocument.of(expected, 3L, null).withStatus("running")))
                    .toPolicy(spaces, Limits.DEFAULT);

            assertThat(actual.getMemory()).hasSameClassAs(memory);
            assertThat(listValidAgentStateProbabilities(actual)).isEqualTo(listValidAgentStateProbabilities(expected));
        }
    }

    @Test
    void writesAllMemoryTypesWithoutZeroProbabilities() {
        String memoryless = "{'probabilities':{'red':{'stop':1.0},'green':{'go':0.75,'honk':0.25}}}";
        String controller = "{'controller':{'nodes':1,'rules':["
                + "{'node':0,'observation':'red','choices':[{'action':'stop','next':0,'probability':1.0}]},"
                + "{'node':0,'observation':'green','choices':[{'action':'go','next':0,'probability':1.0}]}]}}";
        String window = "{'window':{'length':1,'rules':[{'observations':['red'],'probabilities':{'stop':1.0}},"
                + "{'observations':['green'],'probabilities':{'go':1.0}}]}}";

        for (String json : List.of(memoryless, controller, window)) {
            assertThat(toJson(PolicyDocument.of(readPolicy(json), null, null))).isEqualTo(json);
        }
    }

    @Test
    void acceptsActionNameShorthandAndNormalizesRoundedProbabilities() {
        Policy policy = readPolicy("{'probabilities':{'red':'honk','green':{'stop':0.333,'go':0.333,'honk':0.333}}}");

        assertThat(policy.copyProbabilities())
                .containsExactly(new double[] {0, 0, 1, 1 / 3.0, 1 / 3.0, 1 / 3.0}, within(1e-15));
    }

    @Test
    void listsUnvisitedWindowOnlyIfNotUniform() {
        ObservationWindow window = new ObservationWindow(TRAFFIC_LIGHT_SPACES, 2);
        Policy policy = readPolicy("{'otherwise':'uniform','window':{'length':2,'rules':["
                + "{'observations':['red'],'probabilities':'stop'},"
                + "{'observations':['red','green'],'probabilities':'go'}]}}");
        long[] visitCounts = new long[window.getEntryCount()];
        visitCounts[0] = 1;

        PolicyDocument document =
                PolicyDocument.of(policy, 1L, new QValues(window, new double[visitCounts.length], visitCounts));

        assertThat(document.window().rules()).hasSize(2);
        assertThat(document.unvisited()).containsExactly("red, green");
        assertThat(readPolicy(toJson(document)).copyProbabilities()).isEqualTo(policy.copyProbabilities());
    }

    @Test
    void listsVisitedRowOfNodeThatOnlyUnvisitedRowLeadsTo() {
        Policy policy = readPolicy("{'otherwise':'uniform','controller':{'nodes':2,'rules':["
                + "{'node':0,'observation':'red','choices':[{'action':'stop','next':0}]},"
                + "{'node':0,'observation':'green','choices':[{'action':'go','next':1}]}]}}");
        PolicyMemory memory = policy.getMemory();
        long[] visitCounts = new long[memory.getEntryCount()];
        Arrays.fill(visitCounts, 1);
        Arrays.fill(visitCounts, memory.getJointActionCount(), 2 * memory.getJointActionCount(), 0);
        QValues qValues = new QValues(memory, new double[visitCounts.length], visitCounts);

        assertThat(PolicyDocument.of(policy, 1L, qValues).unvisited())
                .containsExactly("node 0, green", "node 1, red", "node 1, green");
        assertThat(PolicyDocument.ofRelevantRows(policy, qValues, VisitedAgentStates.findReachable(policy, qValues))
                        .controller()
                        .rules())
                .hasSize(1);
    }

    @Test
    void allowsOmittingSingleActionAndUnreachableAgentStates() {
        Spaces singleActionSpaces = TRAFFIC_LIGHT_SPACES.withAllowedActions(Map.of("red", List.of("stop")));
        assertThat(parseDocument("{'probabilities':{'green':'go'}}")
                        .toPolicy(singleActionSpaces, Limits.DEFAULT)
                        .copyProbabilities())
                .containsExactly(1, 0, 0, 0, 1, 0);

        String controllerWithoutNode1Rules = "{'controller':{'nodes':2,'rules':["
                + "{'node':0,'observation':'red','choices':[{'action':'stop','next':0}]},"
                + "{'node':0,'observation':'green','choices':[{'action':'go','next':%d}]}]}}";
        assertThat(readPolicy(controllerWithoutNode1Rules.formatted(0)).getProbability(0, 0))
                .isEqualTo(1);
        assertThatThrownBy(() -> readPolicy(controllerWithoutNode1Rules.formatted(1)))
                .hasMessageContaining("no row for \"node 1, red\"");
    }

    @Test
    void requiresOnlyWindowsReachableInModel() {
        Problem loadUnload = BuiltInProblemType.LOAD_UNLOAD.createProblem(Map.of(), Limits.DEFAULT);
        List<String> moveRightRules = Stream.of(
                        "(start)",
                        "travel",
                        "unloading",
                        "travel','travel",
                        "travel','unloading",
                        "unloading','unloading")
                .map("{'observations':['%s'],'probabilities':'right'}"::formatted)
                .toList();
        Function<List<String>, PolicyDocument> createDocument =
                rules -> parseDocument("{'window':{'length':2,'rules':[" + String.join(",", rules) + "]}}");

        assertThat(createDocument
                        .apply(moveRightRules)
                        .toPolicy(loadUnload, Limits.DEFAULT)
                        .getMemory())
                .isInstanceOf(ObservationWindow.class);
        assertThatThrownBy(
                        () -> createDocument.apply(moveRightRules.subList(0, 5)).toPolicy(loadUnload, Limits.DEFAULT))
                .hasMessageContaining("no row for \"unloading, unloading\"");
        assertThatThrownBy(() -> createDocument.apply(moveRightRules).toPolicy(loadUnload.getSpaces(), Limits.DEFAULT))
                .hasMessageContaining("no row for \"loading\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {}                                                  | exactly one of probabilities, controller and window
        {'probabilities':{'red':'stop'}}                    | no row for "green"
        {'probabilities':{'red':'go'}}                      | "red" selects "go", which allowedActions forbids
        {'probabilities':{'red':{'stop':0.9}}}              | "red" sums to 0.9;
        {'probabilities':{'red':{}}}                        | "red" sums to 0;
        {'probabilities':{'red':{'stop':-1,'honk':2}}}      | assigns "stop" a probability of -1.0
        {'probabilities':{'Red':'stop'}}                    | did you mean "red"
        {'probabilities':{'red':'stpo'}}                    | probabilities.red: there is no action "stpo"
        {'probabilities':{},'otherwise':'stop'}             | otherwise is "stop"; expected "uniform"
        {'controller':{'nodes':0,'rules':[]}}               | controller.nodes must be at least 1
        {'controller':{'nodes':2000000000,'rules':[]}}      | the limit is 1,000,000
        {'controller':{'nodes':1,'rules':[{'node':1,'observation':'red','choices':[]}]}} | rules[0].node is 1
        {'window':{'length':2000000000,'rules':[]}}         | the limit is 1,000,000
        {'window':{'length':1,'rules':[{'observations':['red','red']}]}}    | lists 2 observations
        """)
    void rejectsInvalidPolicyWithItsJsonPath(String json, String expectedMessage) {
        assertThatThrownBy(() -> readPolicy(json))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void rejectsDuplicateRulesAndTransitions() {
        String rule = "{'observations':['red'],'probabilities':'stop'}";
        assertThatThrownBy(() -> readPolicy("{'window':{'length':1,'rules':[" + rule + "," + rule + "]}}"))
                .hasMessageContaining("window.rules[1].probabilities: the row for \"red\" is specified twice");

        String transition = "{'action':'stop','next':0,'probability':0.5}";
        assertThatThrownBy(
                        () -> readPolicy("{'controller':{'nodes':1,'rules':[{'node':0,'observation':'red','choices':["
                                + transition + "," + transition + "]}]}}"))
                .hasMessageContaining("lists \"stop\" twice");
    }

    @Test
    void rejectsStartTokenInMultiObservationWindow() {
        PolicyDocument document =
                parseDocument("{'window':{'length':2,'rules':[{'observations':['(start)','hear-left']}]}}");

        assertThatThrownBy(() -> document.toPolicy(TIGER, Limits.DEFAULT))
                .hasMessageContaining("must be the only element");
    }

    private static double[] listValidAgentStateProbabilities(Policy policy) {
        double[] probabilities = policy.copyProbabilities();
        return IntStream.range(0, probabilities.length)
                .filter(entryIndex -> policy.getMemory()
                        .canOccur(entryIndex / policy.getMemory().getJointActionCount()))
                .mapToDouble(entryIndex -> probabilities[entryIndex])
                .toArray();
    }

    private static Policy readPolicy(String json) {
        return parseDocument(json).toPolicy(TRAFFIC_LIGHT_SPACES, Limits.DEFAULT);
    }

    private static PolicyDocument parseDocument(String json) {
        return JsonMapper.shared().readValue(json.replace('\'', '"'), PolicyDocument.class);
    }

    private static String toJson(PolicyDocument document) {
        return JsonMapper.shared().writeValueAsString(document).replace('"', '\'');
    }
}

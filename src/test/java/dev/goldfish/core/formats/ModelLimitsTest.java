package dev.goldfish.core.formats;

import static dev.goldfish.core.formats.ModelFileFixtures.assertRejected;
import static dev.goldfish.core.formats.ModelFileFixtures.replaceOnce;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.Limits;
import java.lang.management.ManagementFactory;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Models above a limit are rejected before their memory is allocated, and sparse models are stored sparsely. */
class ModelLimitsTest {
    private static final ThreadMXBean THREAD_BEAN = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static Model parseWithLimits(String file, Limits limits) {
        return ModelFileFixtures.parseModel(file.getBytes(UTF_8), false, limits).model();
    }

    private static void assertRejectedBeforeAllocation(String file, String expectedMessage) {
        long allocatedBytesBefore = THREAD_BEAN.getCurrentThreadAllocatedBytes();
        assertRejected(InvalidInputException.Kind.LIMIT, () -> parseWithLimits(file, Limits.DEFAULT))
                .contains(expectedMessage);
        assertThat(THREAD_BEAN.getCurrentThreadAllocatedBytes() - allocatedBytesBefore)
                .isLessThan(64 << 20);
    }

    private static String generateLines(int count, IntFunction<String> lineGenerator) {
        return IntStream.range(0, count).mapToObj(lineGenerator).collect(joining("\n", "\n", "\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            states: 2000000000                                      | 2,000,000,000 states, and the limit is 1,000,000
            states: 1 actions: 99999999999999                       | 99,999,999,999,999 actions
            states: 1000000 actions: 1000000                        | 1,000,000,000,000 non-zero entries
            states: 1000000 actions: 1 T: * uniform                 | 1,000,000,000,000 non-zero entries, and the limit is 50,000,000
            states: 100000 actions: 2 T: * : * reset                | 20,000,000,000 non-zero entries
            states: 100000 actions: 1 T: * uniform T: * : * : 0 0   | entries
            states: 6000 actions: 1 observations: 6000 T: * uniform O: * uniform | 72,000,000 non-zero entries
            states: 500 actions: 1 observations: 500 T: * uniform O: * uniform R: * : * : * : 0 1 | 125,000,000 non-zero entries
            {"states": 2000000000}                                  | 2,000,000,000 states
            {"states": 1e6, "actions": 1, "transitions": [{"probability": 1e-6}], "rewards": []} | 1,000,000,000,000 non-zero entries
            <pomdpx><Variable><ObsVar vname="o"><NumValues>2000000000</NumValues> | 2,000,000,000 observations
            """)
    void rejectsSmallFileThatDeclaresOversizedModel(String file, String expectedMessage) {
        assertRejectedBeforeAllocation(file, expectedMessage);
    }

    @Test
    void rejectsFactorProductAboveLimit() {
        assertRejectedBeforeAllocation(createBinaryVariableModel(64), "1,048,576 states");
        assertRejectedBeforeAllocation(createBinaryVariableModel(16), "4,294,967,296 non-zero entries");
    }

    /** Returns a POMDPX file with {@code count} binary state variables, each resampled uniformly at every step. */
    private static String createBinaryVariableModel(int count) {
        return "<pomdpx><Variable><ActionVar vname='a'><NumValues>1</NumValues></ActionVar><RewardVar vname='r'/>"
                + generateLines(
                        count,
                        i -> "<StateVar vnamePrev='p%1$s' vnameCurr='c%1$s'><NumValues>2</NumValues></StateVar>"
                                .formatted(i))
                + "</Variable><StateTransitionFunction>"
                + generateLines(
                        count,
                        i -> "<CondProb><Var>c" + i
                                + "</Var><Parent>null</Parent><Parameter><Entry><Instance>-</Instance><ProbTable>uniform</ProbTable></Entry></Parameter></CondProb>")
                + "</StateTransitionFunction></pomdpx>";
    }

    @ParameterizedTest
    @FieldSource("dev.goldfish.core.formats.ModelFileFixtures#ALL")
    void limitsApplyToEntriesAfterOverrides(String file) {
        assertThat(parseWithLimits(file, new Limits(2, 11, 100))
                        .getTransitions()
                        .getEntryCount())
                .isEqualTo(6);
        assertRejected(InvalidInputException.Kind.LIMIT, () -> parseWithLimits(file, new Limits(2, 10, 100)))
                .contains("11 non-zero entries");
        assertRejected(InvalidInputException.Kind.LIMIT, () -> parseWithLimits(file, new Limits(1, 11, 100)))
                .contains("2 states");
    }

    @ParameterizedTest
    @FieldSource("dev.goldfish.core.formats.ModelFileFixtures#ALL")
    void rejectsOverlongToken(String file) {
        assertRejected(replaceOnce(file, "cold", "c".repeat(100_000)))
                .contains("exceeds 2000 characters")
                .hasSizeLessThan(400);
    }

    @Test
    void overlongTokenTakesPrecedenceOnlyOverErrorInPreviousToken() {
        String overlongToken = "w".repeat(3_000);
        assertRejected("states: 2 actions: 1\nT: 7 " + overlongToken).startsWith("line 2: a token exceeds");
        assertRejected("states: 2 actions: 1\nT: 7 : " + overlongToken).startsWith("line 2: there is no action");
    }

    @Test
    void limitsXmlPrologAndMarkupNames() {
        assertRejected("<!DOCTYPE pomdpx SYSTEM '" + "a ".repeat(1 << 20)).contains("1 MiB before <pomdpx>");
        assertRejected("<pomdpx><" + "n".repeat(200_000)).contains("a token exceeds");
        assertRejected("<pomdpx><Description>" + generateLines(2_000, i -> "<n" + i + "/>"))
                .contains("different names");
        assertRejected("<pomdpx><Description>" + generateLines(2_000, i -> "<n a" + i + "='1'/>"))
                .contains("different names");
        assertRejected("<pomdpx>" + generateLines(2_000, i -> "<?n" + i + "?>")).contains("different names");
    }

    @Test
    void storesWildcardRulesSparsely() {
        int stateCount = 50_000;
        String file = "states: " + stateCount + " actions: 2 observations: 1000 T: * uniform T: * : * : * 0"
                + generateLines(stateCount, nextState -> "T: * : * : " + nextState + " 0")
                + generateLines(stateCount, _ -> "T: * : * : 7 1")
                + "O: * : * : 0 1"
                + generateLines(stateCount, nextState -> "R: * : * : " + nextState + " : * " + nextState)
                + generateLines(1000, observation -> "R: 1 : * : * : " + observation + " -1");
        Model model = parseWithLimits(file, Limits.DEFAULT);
        assertThat(model.getTransitions().getEntryCount()).isEqualTo(2 * stateCount);
        assertThat(model.getExpectedReward(3, 0)).isEqualTo(7);
        assertThat(model.getExpectedReward(3, 1)).isEqualTo(-1);
    }

    @Test
    void retainsAllRowsWhenEagerBuildIsInterrupted() {
        int stateCount = 1_000;
        Model model = parseWithLimits(
                "states: " + stateCount + " actions: 1 T: * uniform"
                        + generateLines(
                                stateCount / 2, i -> "T: 0 : %1$s : * 0 T: 0 : %1$s : %2$s 1".formatted(2 * i, i)),
                Limits.DEFAULT);
        for (int state = 0; state < stateCount; state++) {
            assertThat(model.getTransitions().getRowLength(state)).isEqualTo(state % 2 == 0 ? 1 : stateCount);
            assertThat(model.getTransitions().getColumn(model.getTransitions().getRowStart(state)))
                    .isEqualTo(state % 2 == 0 ? state / 2 : 0);
        }
    }

    @ParameterizedTest
    @CsvSource({"511", "512", "513"})
    void retainsAllEntriesAroundEagerBuildThreshold(int stateCount) {
        Model model = parseWithLimits("states: " + stateCount + " actions: 1 T: * uniform", Limits.DEFAULT);
        assertThat(model.getTransitions().getEntryCount()).isEqualTo(stateCount * stateCount);
        assertThat(model.getTransitions().getRowLength(stateCount - 1)).isEqualTo(stateCount);
    }

    @Test
    void rejectsOverridingRulesAboveLookupLimit() {
        assertRejectedBeforeAllocation(
                "states: 50000 actions: 1 T: * uniform"
                        + generateLines(50_000, nextState -> "T: * : * : " + nextState + " 0") + "T: * : * : 0 1",
                "lookups");
    }

    @Test
    void rejectsRuleCountAboveLimit() {
        String file = "states: 2 actions: 1\n" + "T: * identity\n".repeat(200_000);
        assertRejected(InvalidInputException.Kind.LIMIT, () -> parseWithLimits(file, new Limits(2, 10, 100)))
                .contains("goldfish.limits.entries");
    }
}

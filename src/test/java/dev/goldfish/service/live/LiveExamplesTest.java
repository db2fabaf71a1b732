package dev.goldfish.service.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.ProcessRunner;
import dev.goldfish.service.TestService;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the live-session scripts in {@code examples}. Requires {@code python3}. */
@Tag("system")
class LiveExamplesTest {
    @Test
    void loadBalancerOutperformsBaselinesAndAdaptsToSlowdown() {
        String output = runExample("load_balancer.py");
        List<Double> learnedValues = extractNumbers(output, "learned.*");
        for (String baselineRegex : List.of("round-robin.*", "best fixed assignment.*")) {
            assertThat(learnedValues)
                    .as(output)
                    .hasSize(2)
                    .zipSatisfy(
                            extractNumbers(output, baselineRegex),
                            (learnedValue, baselineValue) ->
                                    assertThat(learnedValue).isLessThan(baselineValue));
        }
        List<Double> largeJobsToBirch = extractNumbers(output, "(?<=large:.{1,20}birch) +\\d+");
        assertThat(largeJobsToBirch.get(1)).as(output).isLessThan(largeJobsToBirch.get(0) / 2);
    }

    /** The short corridor's optimal policy moves right with probability 2 − √2; its mean episode length is 11.66. */
    @Test
    void gymnasiumAdapterLearnsStochasticOptimalPolicy() {
        JsonNode result = JsonMapper.shared().readTree(runExample("gymnasium_adapter.py"));
        assertThat(result.at("/policy/probabilities/0/1").asDouble()).isBetween(0.51, 0.7);
        assertThat(result.at("/value/totalReturn").asDouble()).isBetween(-13.0, -10.5);
    }

    private static String runExample(String scriptName) {
        return ProcessRunner.runCommand(
                Path.of("examples"),
                "python3",
                scriptName,
                "--url",
                TestService.getSharedInstance().getClient().resolveUri("").toString());
    }

    /** Returns every number within the matches of {@code regex} in {@code output}. */
    private static List<Double> extractNumbers(String output, String regex) {
        return Pattern.compile(regex)
                .matcher(output)
                .results()
                .flatMap(match ->
                        Pattern.compile("[0-9.]+").matcher(match.group()).results())
                .map(number -> Double.valueOf(number.group()))
                .toList();
    }
}

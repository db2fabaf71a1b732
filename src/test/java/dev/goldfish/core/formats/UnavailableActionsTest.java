package dev.goldfish.core.formats;

import static dev.goldfish.core.formats.ModelFileFixtures.assertRejected;
import static dev.goldfish.core.formats.ModelFileFixtures.parseModel;
import static dev.goldfish.core.formats.ModelFileFixtures.replaceOnce;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.core.evaluation.PolicyEvaluator;
import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnavailableActionsTest {
    /** The wildcard cost of sell also covers the state closed, which forbids it. {@code %s} is for more transitions. */
    private static final String SHOP = """
            {"states": ["open", "closed"], "actions": ["sell", "wait"], "start": "open",
             "allowedActions": {"open": ["sell"], "closed": ["wait"]},
             "transitions": [%s
              {"action": "sell", "from": "open", "probability": 0.5},
              {"action": "wait", "from": "closed", "to": "closed", "probability": 1}],
             "costs": [{"action": "sell", "cost": 3}]}""";

    private static final String FILLER =
            "{\"to\": \"open\", \"probability\": 1}, {\"action\": \"wait\", \"from\": \"closed\", \"probability\": 0},";

    @ParameterizedTest
    @ValueSource(strings = {"", FILLER, "{\"action\": \"sell\", \"to\": \"open\", \"probability\": 0.25},"})
    void rowsOfUnavailableActionsHaveNoEffect(String extraTransitions) throws IOException {
        ParsedModel parsed = parseModel(SHOP.formatted(extraTransitions));
        Model model = parsed.model();
        Policy policy = Policy.createUniform(new Memoryless(model.getSpaces()));

        assertThat(parsed.warnings()).isEmpty();
        assertThat(model.isTerminal(0)).isFalse();
        assertThat(model.isTerminal(1)).isTrue();
        assertThat(PolicyEvaluator.evaluatePolicy(model, policy, 1, 1).totalReturn())
                .isCloseTo(6, within(1e-9));
        ExportFormatTest.assertRoundTrip(model, ExportFormat.JSON);
        assertThat(new String(ModelFileFixtures.exportModel(model, ExportFormat.JSON), UTF_8))
                .doesNotContain("\"wait\",\"from\":\"open\"");
    }

    @Test
    void version1UsesRowsOfUnavailableActions() throws IOException {
        assertThat(parseModel(SHOP.formatted(FILLER), FormatVersion.V1).hasTerminalState())
                .isFalse();
    }

    @Test
    void actionThatAnotherObservationAllowsNeedsTransitions() {
        String noisySensor = "{\"observations\": [\"open\", \"closed\"], \"emissions\": [[0.9, 0.1], [0, 1]],";
        assertRejected(noisySensor + SHOP.formatted("").substring(1)).contains("no row for action wait, state open");
    }

    @Test
    void actionThatStartInputAllowsNeedsTransitions() {
        String unobservedStart =
                "{\"observeStart\": false," + SHOP.formatted("").substring(1);
        assertRejected(unobservedStart).contains("no row for action wait, state open");

        String restrictedStart = replaceOnce(unobservedStart, "{\"open\":", "{\"(start)\": [\"sell\"], \"open\":");
        assertThat(parseModel(restrictedStart).model().isTerminal(1)).isTrue();
    }
}

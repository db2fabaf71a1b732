package dev.goldfish.core.formats.policy;

import dev.goldfish.core.formats.policy.PolicyDocument.ControllerRules;
import dev.goldfish.core.formats.policy.PolicyDocument.NodeRule;
import dev.goldfish.core.formats.policy.PolicyDocument.NodeTransition;
import dev.goldfish.core.formats.policy.PolicyDocument.WindowRule;
import dev.goldfish.core.formats.policy.PolicyDocument.WindowRules;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a policy as CSV, with one row for each agent state and joint action that the document lists. */
public final class PolicyCsvWriter {
    private PolicyCsvWriter() {}

    public static void write(PolicyDocument policy, OutputStream out) throws IOException {
        if (policy.controller() != null) {
            writeController(policy.controller(), out);
        } else {
            writeWindow(policy.toWindowRules(), out);
        }
    }

    private static void writeController(ControllerRules controller, OutputStream out) throws IOException {
        try (CsvWriter csv = new CsvWriter(out, List.of("node", "observation", "action", "next", "probability"))) {
            for (NodeRule rule : controller.rules()) {
                for (NodeTransition transition : rule.choices()) {
                    csv.writeRow(
                            rule.node(),
                            rule.observation(),
                            transition.action(),
                            transition.next(),
                            transition.resolveProbability());
                }
            }
        }
    }

    private static void writeWindow(WindowRules window, OutputStream out) throws IOException {
        List<String> header = new ArrayList<>(List.of("observation", "action", "probability"));
        for (int lag = 1; lag < window.length(); lag++) {
            header.addFirst("observation-" + lag);
        }
        try (CsvWriter csv = new CsvWriter(out, header)) {
            for (WindowRule rule : window.rules()) {
                for (Map.Entry<String, Double> entry : rule.probabilities().entrySet()) {
                    List<@Nullable Object> cells = new ArrayList<@Nullable Object>(Collections.nCopies(
                            window.length() - rule.observations().size(), null));
                    cells.addAll(rule.observations());
                    Collections.addAll(cells, entry.getKey(), entry.getValue());
                    csv.writeRow(cells);
                }
            }
        }
    }
}

package dev.goldfish.core.formats.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goldfish.core.formats.policy.PolicyDocument.ControllerRules;
import dev.goldfish.core.formats.policy.PolicyDocument.NodeRule;
import dev.goldfish.core.formats.policy.PolicyDocument.NodeTransition;
import dev.goldfish.core.formats.policy.PolicyDocument.WindowRule;
import dev.goldfish.core.formats.policy.PolicyDocument.WindowRules;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes a policy as a Graphviz DOT graph: a state diagram for a controller, and otherwise a bipartite graph from
 * observations to actions.
 */
public final class PolicyDotWriter {
    private static final Pattern NON_PRINTABLE_CHARACTER = Pattern.compile("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]");
    private static final int MAX_NAME_LENGTH = 200;
    private static final int MAX_LABEL_LINE_COUNT = 40;

    private final Writer writer;

    private PolicyDotWriter(OutputStream out) {
        writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    }

    public static void write(PolicyDocument policy, OutputStream out) throws IOException {
        new PolicyDotWriter(out).writeGraph(policy);
    }

    private void writeGraph(PolicyDocument policy) throws IOException {
        writer.write("digraph policy {\n  rankdir=LR;\n");
        if (policy.controller() != null) {
            writeController(policy.controller());
        } else {
            writeWindow(policy.toWindowRules());
        }
        writer.write("}\n");
        writer.flush();
    }

    private void writeController(ControllerRules controller) throws IOException {
        // Node 0 has no rules if its only reachable row is a start row that cannot affect the value.
        int initialNode =
                controller.rules().stream().mapToInt(NodeRule::node).min().orElse(0);
        writer.write("  node [shape=circle];\n  start [shape=point];\n  start -> " + initialNode + ";\n");
        Map<String, List<String>> labelLinesByEdge = new LinkedHashMap<>();
        for (NodeRule rule : controller.rules()) {
            for (NodeTransition transition : rule.choices()) {
                double probability = transition.resolveProbability();
                String probabilitySuffix = probability < 1 ? " (" + formatNumber(probability) + ")" : "";
                labelLinesByEdge
                        .computeIfAbsent(rule.node() + " -> " + transition.next(), _ -> new ArrayList<>())
                        .add(truncateName(rule.observation()) + ": " + truncateName(transition.action())
                                + probabilitySuffix);
            }
        }
        for (Map.Entry<String, List<String>> edge : labelLinesByEdge.entrySet()) {
            // Graphviz limits the height of a label, so a long label is split across parallel edges.
            List<String> lines = edge.getValue();
            for (int offset = 0; offset < lines.size(); offset += MAX_LABEL_LINE_COUNT) {
                writeStatement(
                        edge.getKey(),
                        "",
                        lines.subList(offset, Math.min(offset + MAX_LABEL_LINE_COUNT, lines.size())));
            }
        }
    }

    private void writeWindow(WindowRules window) throws IOException {
        Map<String, String> nodeIdsByAction = new HashMap<>();
        int ruleIndex = 0;
        for (WindowRule rule : window.rules()) {
            String ruleNodeId = "row" + ruleIndex++;
            writeStatement(
                    ruleNodeId,
                    "shape=box, ",
                    rule.observations().stream()
                            .map(PolicyDotWriter::truncateName)
                            .toList());
            for (Map.Entry<String, Double> entry : rule.probabilities().entrySet()) {
                String action = entry.getKey();
                String newNodeId = "action" + nodeIdsByAction.size();
                if (nodeIdsByAction.putIfAbsent(action, newNodeId) == null) {
                    writeStatement(newNodeId, "", List.of(truncateName(action)));
                }
                String widthAttribute = "penwidth=" + formatNumber(0.5 + 2.5 * entry.getValue()) + ", ";
                writeStatement(
                        ruleNodeId + " -> " + nodeIdsByAction.get(action),
                        widthAttribute,
                        List.of(formatNumber(entry.getValue())));
            }
        }
    }

    /**
     * User-defined names appear only in labels, never in identifiers. Graphviz limits the length of a quoted string, so
     * the lines are separate strings joined with the {@code +} operator.
     */
    private void writeStatement(String nodeOrEdge, String attributes, List<String> labelLines) throws IOException {
        String label = labelLines.stream()
                .map(PolicyDotWriter::escapeLabel)
                .collect(Collectors.joining("\\n\" + \"", "\"", "\""));
        writer.write("  " + nodeOrEdge + " [" + attributes + "label=" + label + "];\n");
    }

    /** Graphviz interprets backslash sequences and HTML entities even in a quoted label. */
    private static String escapeLabel(String text) {
        return NON_PRINTABLE_CHARACTER
                .matcher(text)
                .replaceAll(" ")
                .replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("&", "&amp;");
    }

    private static String truncateName(String name) {
        return name.length() > MAX_NAME_LENGTH ? name.substring(0, MAX_NAME_LENGTH) + "…" : name;
    }

    private static String formatNumber(double number) {
        return new BigDecimal(number, new MathContext(3)).stripTrailingZeros().toString();
    }
}

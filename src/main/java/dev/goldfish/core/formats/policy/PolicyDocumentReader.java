package dev.goldfish.core.formats.policy;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.policy.PolicyDocument.ControllerRules;
import dev.goldfish.core.formats.policy.PolicyDocument.NodeRule;
import dev.goldfish.core.formats.policy.PolicyDocument.NodeTransition;
import dev.goldfish.core.formats.policy.PolicyDocument.WindowRule;
import dev.goldfish.core.formats.policy.PolicyDocument.WindowRules;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.Spaces;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Converts a {@link PolicyDocument} to a policy. The JSON mapper has already rejected nulls that its types forbid. */
final class PolicyDocumentReader {
    private PolicyDocumentReader() {}

    static Policy read(PolicyDocument document, Spaces spaces, Supplier<List<Model>> models, Limits limits) {
        PolicyBuilder builder = readRules(document, spaces, limits);
        if (document.otherwise() == null) {
            builder.rejectMissingAgentStates(models, limits.heap());
        } else if (!document.otherwise().equals(PolicyDocument.UNIFORM)) {
            throw InvalidInputException.ofContent(
                    "otherwise is \"%s\"; expected \"uniform\".".formatted(document.otherwise()));
        }
        return builder.build();
    }

    private static PolicyBuilder readRules(PolicyDocument document, Spaces spaces, Limits limits) {
        long representationCount = Stream.of(document.probabilities(), document.controller(), document.window())
                .filter(Objects::nonNull)
                .count();
        if (representationCount != 1) {
            throw InvalidInputException.ofContent(
                    "A policy requires exactly one of probabilities, controller and window, as in"
                            + " {\"probabilities\": {\"%s\": \"%s\"}}."
                                    .formatted(
                                            spaces.getInputName(0),
                                            spaces.getActions().getFirst()));
        }
        if (document.controller() != null) {
            return readController(document.controller(), spaces, limits);
        }
        if (document.window() != null) {
            return readWindow(document.window(), spaces, limits);
        }
        PolicyBuilder builder = createBuilder(Memoryless.of(spaces, limits), limits);
        Map<String, Map<String, Double>> rows = Objects.requireNonNull(document.probabilities());
        rows.forEach((observation, distribution) -> {
            for (String inputName : spaces.expandInputName(observation, rows::containsKey)) {
                int input = spaces.resolveInput(inputName, "probabilities");
                readActionDistribution(builder, input, distribution, "probabilities." + observation);
            }
        });
        return builder;
    }

    private static PolicyBuilder createBuilder(PolicyMemory memory, Limits limits) {
        limits.heap().reserveBytes(2.0 * Double.BYTES * memory.getEntryCount());
        return new PolicyBuilder(memory);
    }

    private static PolicyBuilder readController(ControllerRules rules, Spaces spaces, Limits limits) {
        FiniteStateController controller =
                FiniteStateController.of(spaces, requirePositive(rules.nodes(), "controller.nodes"), limits);
        PolicyBuilder builder = createBuilder(controller, limits);
        Set<List<Object>> startRuleKeys = rules.rules().stream()
                .filter(rule -> rule.observation().startsWith(Spaces.START_PREFIX))
                .map(rule -> List.<Object>of(rule.node(), rule.observation()))
                .collect(Collectors.toSet());
        forEachElement(rules.rules(), "controller.rules", (NodeRule rule, String path) -> {
            for (String inputName : spaces.expandInputName(
                    rule.observation(), name -> startRuleKeys.contains(List.<Object>of(rule.node(), name)))) {
                readNodeRule(builder, controller, new NodeRule(rule.node(), inputName, rule.choices()), path);
            }
        });
        return builder;
    }

    private static void readNodeRule(
            PolicyBuilder builder, FiniteStateController controller, NodeRule rule, String path) {
        Spaces spaces = controller.spaces();
        int input = spaces.resolveInput(rule.observation(), path);
        int agentState = controller.toAgentState(requireNode(rule.node(), controller, path + ".node"), input);
        builder.beginAgentState(agentState, path);
        forEachElement(rule.choices(), path + ".choices", (NodeTransition transition, String transitionPath) -> {
            int action = spaces.resolveAction(transition.action(), transitionPath);
            int nextNode = requireNode(transition.next(), controller, transitionPath + ".next");
            builder.setProbability(controller.toJointAction(action, nextNode), transition.resolveProbability());
        });
        builder.endAgentState();
    }

    private static PolicyBuilder readWindow(WindowRules rules, Spaces spaces, Limits limits) {
        ObservationWindow window =
                ObservationWindow.of(spaces, requirePositive(rules.length(), "window.length"), limits);
        PolicyBuilder builder = createBuilder(window, limits);
        Set<String> singleInputNames = rules.rules().stream()
                .filter(rule -> rule.observations().size() == 1)
                .map(rule -> rule.observations().getFirst())
                .collect(Collectors.toSet());
        forEachElement(rules.rules(), "window.rules", (WindowRule rule, String path) -> {
            List<List<String>> sequences = rule.observations().size() == 1
                    ? spaces.expandInputName(rule.observations().getFirst(), singleInputNames::contains).stream()
                            .map(List::of)
                            .toList()
                    : List.of(rule.observations());
            for (List<String> observations : sequences) {
                int agentState = resolveAgentState(window, observations, path + ".observations");
                readActionDistribution(builder, agentState, rule.probabilities(), path + ".probabilities");
            }
        });
        return builder;
    }

    private static int resolveAgentState(ObservationWindow window, List<String> observations, String path) {
        if (observations.isEmpty() || observations.size() > window.getLength()) {
            throw InvalidInputException.ofContent("%s lists %d observations; expected 1 to %d (window.length)."
                    .formatted(path, observations.size(), window.getLength()));
        }
        int agentState = -1;
        for (String observation : observations) {
            int input = window.spaces().resolveInput(observation, path);
            if (window.spaces().isStartInput(input) && observations.size() > 1) {
                throw InvalidInputException.ofContent(
                        "%s: %s is not stored in the window, so it must be the only element; remove it."
                                .formatted(path, observation));
            }
            agentState = agentState < 0
                    ? window.getInitialAgentState(input)
                    : window.getNextAgentState(agentState, 0, input);
        }
        return agentState;
    }

    private static void readActionDistribution(
            PolicyBuilder builder, int agentState, Map<String, Double> distribution, String path) {
        builder.beginAgentState(agentState, path);
        distribution.forEach((action, probability) ->
                builder.setProbability(builder.getSpaces().resolveAction(action, path), probability));
        builder.endAgentState();
    }

    private static int requirePositive(int size, String path) {
        if (size < 1) {
            throw InvalidInputException.ofContent("%s must be at least 1, not %d.".formatted(path, size));
        }
        return size;
    }

    private static int requireNode(int node, FiniteStateController controller, String path) {
        if (node < 0 || node >= controller.nodeCount()) {
            throw InvalidInputException.ofContent(
                    "%s is %d; expected a node index from 0 to %d.".formatted(path, node, controller.nodeCount() - 1));
        }
        return node;
    }

    /** Passes each element and its JSON path to {@code consumer}. */
    private static <T> void forEachElement(List<T> elements, String path, BiConsumer<T, String> consumer) {
        for (int i = 0; i < elements.size(); i++) {
            consumer.accept(elements.get(i), path + "[" + i + "]");
        }
    }
}

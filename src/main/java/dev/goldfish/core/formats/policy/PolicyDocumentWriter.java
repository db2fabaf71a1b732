package dev.goldfish.core.formats.policy;

import dev.goldfish.core.formats.policy.PolicyDocument.ControllerRules;
import dev.goldfish.core.formats.policy.PolicyDocument.NodeRule;
import dev.goldfish.core.formats.policy.PolicyDocument.NodeTransition;
import dev.goldfish.core.formats.policy.PolicyDocument.WindowRule;
import dev.goldfish.core.formats.policy.PolicyDocument.WindowRules;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts a policy to a {@link PolicyDocument}, omitting probabilities of 0. Its collections are views of the policy. */
final class PolicyDocumentWriter {
    private static final double UNIFORMITY_TOLERANCE = 1e-14;

    private final Policy policy;
    private final PolicyMemory memory;
    private final @Nullable QValues qValues;
    private final IntPredicate isRelevant;

    /** Only the visit counts of {@code qValues} are used. */
    PolicyDocumentWriter(Policy policy, @Nullable QValues qValues, IntPredicate isRelevant) {
        this.policy = policy;
        this.memory = policy.getMemory();
        this.qValues = qValues;
        this.isRelevant = isRelevant;
    }

    PolicyDocument toDocument(@Nullable Long version) {
        int[] listedAgentStates =
                streamListedAgentStates().mapToInt(Integer::intValue).toArray();
        List<String> unvisited = qValues == null
                ? null
                : TableViews.createListView(
                        IntStream.of(listedAgentStates)
                                .filter(agentState -> isUnvisited(agentState) || !isRelevant.test(agentState))
                                .toArray(),
                        agentState -> AgentStateNames.formatName(memory, agentState));
        return createDocument(listedAgentStates, version, unvisited);
    }

    PolicyDocument toRelevantRows() {
        return createDocument(
                streamListedAgentStates()
                        .mapToInt(Integer::intValue)
                        .filter(isRelevant)
                        .toArray(),
                null,
                null);
    }

    private PolicyDocument createDocument(
            int[] listedAgentStates, @Nullable Long version, @Nullable List<String> unvisited) {
        return switch (memory) {
            case FiniteStateController controller -> {
                var rules = new ControllerRules(
                        controller.nodeCount(), TableViews.createListView(listedAgentStates, this::toNodeRule));
                yield new PolicyDocument(version, null, null, rules, null, null, unvisited);
            }
            case ObservationWindow window -> {
                var rules = new WindowRules(
                        window.getLength(), TableViews.createListView(listedAgentStates, this::toWindowRule));
                String otherwise = rules.rules().size() < streamAgentStates().count() ? PolicyDocument.UNIFORM : null;
                yield new PolicyDocument(version, null, null, null, rules, otherwise, unvisited);
            }
            case Memoryless _ -> {
                Map<String, Map<String, Double>> probabilities = TableViews.createMapView(
                        listedAgentStates,
                        memory.spaces()::getInputName,
                        memory.spaces()::findInput,
                        this::toActionDistribution);
                yield new PolicyDocument(version, null, probabilities, null, null, null, unvisited);
            }
        };
    }

    private Stream<Integer> streamAgentStates() {
        return IntStream.range(0, memory.getAgentStateCount())
                .filter(memory::canOccur)
                .boxed();
    }

    /** Omits an unvisited window only if its distribution is uniform, so the document is equivalent to the policy. */
    private Stream<Integer> streamListedAgentStates() {
        return streamAgentStates()
                .filter(agentState -> !(memory instanceof ObservationWindow
                        && isUnvisited(agentState)
                        && isUniform(policy, agentState)));
    }

    private boolean isUnvisited(int agentState) {
        return qValues != null && !qValues.isVisited(agentState);
    }

    static boolean isUniform(Policy policy, int agentState) {
        PolicyMemory memory = policy.getMemory();
        var statistics = IntStream.range(0, memory.getJointActionCount())
                .filter(jointAction -> memory.isAllowed(agentState, jointAction))
                .mapToDouble(jointAction -> policy.getProbability(agentState, jointAction))
                .summaryStatistics();
        return statistics.getMax() - statistics.getMin() < UNIFORMITY_TOLERANCE;
    }

    private NodeRule toNodeRule(int agentState) {
        List<NodeTransition> transitions = TableViews.createListView(
                streamSupport(agentState).toArray(),
                jointAction -> new NodeTransition(
                        getActionName(jointAction),
                        memory.getNextMemoryState(agentState, jointAction),
                        policy.getProbability(agentState, jointAction)));
        return new NodeRule(
                memory.getMemoryState(agentState),
                memory.spaces().getInputName(memory.getInput(agentState)),
                transitions);
    }

    private WindowRule toWindowRule(int agentState) {
        return new WindowRule(
                AgentStateNames.getObservationNames(memory, agentState), toActionDistribution(agentState));
    }

    private Map<String, Double> toActionDistribution(int agentState) {
        return TableViews.createMapView(
                streamSupport(agentState).toArray(),
                this::getActionName,
                memory.spaces().getActions()::findIndex,
                action -> policy.getProbability(agentState, action));
    }

    /** Returns the joint actions with a positive probability in {@code agentState}. */
    private IntStream streamSupport(int agentState) {
        return IntStream.range(0, memory.getJointActionCount())
                .filter(jointAction -> policy.getProbability(agentState, jointAction) > 0);
    }

    private String getActionName(int jointAction) {
        return memory.spaces().getActions().get(memory.getAction(jointAction));
    }
}

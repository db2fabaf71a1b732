package dev.goldfish.core.formats.policy;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.AcceptsInteger;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.Spaces;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** The JSON form of a policy. Exactly one of {@code probabilities}, {@code controller} and {@code window} is set. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PolicyDocument(
        @JsonPropertyDescription("Increases when the session's policy is updated. Ignored in a request.") @Nullable
        Long version,

        @JsonPropertyDescription("The session's status. Ignored in a request.") @Nullable
        String status,

        @JsonPropertyDescription("Maps each observation to its action probabilities, or to a single action name.")
        @JsonDeserialize(contentUsing = ActionDistributionDeserializer.class)
        @Nullable
        Map<String, Map<String, Double>> probabilities,

        @Nullable ControllerRules controller,
        @Nullable WindowRules window,

        @JsonPropertyDescription(
                "If \"uniform\", each unlisted row is uniform over its allowed actions and next nodes.")
        @Nullable
        String otherwise,

        @JsonPropertyDescription(
                "The listed rows that have no visits, are unreachable or cannot affect the average. Ignored in a request.")
        @Nullable
        List<String> unvisited) {

    static final String UNIFORM = "uniform";

    /** A finite-state controller, which begins each episode in node 0. */
    public record ControllerRules(Integer nodes, List<NodeRule> rules) {}

    public record NodeRule(Integer node, @AcceptsInteger String observation, List<NodeTransition> choices) {}

    /** An action and the next node. {@code probability} defaults to 1. */
    public record NodeTransition(
            @AcceptsInteger String action,
            Integer next,
            @Nullable Double probability) {
        double resolveProbability() {
            return probability == null ? 1 : probability;
        }
    }

    public record WindowRules(Integer length, List<WindowRule> rules) {}

    /** {@code observations} is ordered oldest first, and is shorter than the window at the start of an episode. */
    public record WindowRule(
            @AcceptsInteger List<String> observations,

            @JsonDeserialize(using = ActionDistributionDeserializer.class)
            Map<String, Double> probabilities) {}

    /** Creates the document of {@code policy} for a problem without a model. See {@link VisitedAgentStates}. */
    public static PolicyDocument of(Policy policy, @Nullable Long version, @Nullable QValues qValues) {
        return qValues == null
                ? new PolicyDocumentWriter(policy, null, _ -> true).toDocument(version)
                : of(policy, version, qValues, VisitedAgentStates.findReachable(policy, qValues));
    }

    /**
     * Creates a document whose {@code unvisited} lists the rows that have no visits in {@code qValues} or are not in
     * {@code relevantAgentStates}. Windows with no visits and a uniform distribution are omitted.
     */
    public static PolicyDocument of(
            Policy policy, @Nullable Long version, QValues qValues, BitSet relevantAgentStates) {
        return new PolicyDocumentWriter(policy, qValues, relevantAgentStates::get).toDocument(version);
    }

    /** Creates a partial document for CSV and DOT, without the rows that are not in {@code relevantAgentStates}. */
    public static PolicyDocument ofRelevantRows(Policy policy, QValues qValues, BitSet relevantAgentStates) {
        return new PolicyDocumentWriter(policy, qValues, relevantAgentStates::get).toRelevantRows();
    }

    public PolicyDocument withStatus(String status) {
        return new PolicyDocument(version, status, probabilities, controller, window, otherwise, unvisited);
    }

    /** Converts to a policy without a model, so the reachability check assumes that any observation is possible. */
    public Policy toPolicy(Spaces spaces, Limits limits) {
        return PolicyDocumentReader.read(this, spaces, List::of, limits);
    }

    /** Converts to a policy for {@code problem}. Agent states that are unreachable in it may be omitted. */
    public Policy toPolicy(Problem problem, Limits limits) {
        return PolicyDocumentReader.read(this, problem.getSpaces(), problem::getSubmodels, limits);
    }

    /** Returns the window rules, treating a memoryless policy as a window of length 1. */
    WindowRules toWindowRules() {
        if (window != null) {
            return window;
        }
        List<WindowRule> rules = Objects.requireNonNull(probabilities).entrySet().stream()
                .map(entry -> new WindowRule(List.of(entry.getKey()), entry.getValue()))
                .toList();
        return new WindowRules(1, rules);
    }
}

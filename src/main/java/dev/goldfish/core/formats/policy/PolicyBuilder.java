package dev.goldfish.core.formats.policy;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Spaces;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Builds a policy one agent state at a time, and validates each distribution. An agent state that is not specified has
 * the uniform distribution.
 */
final class PolicyBuilder {
    private final PolicyMemory memory;
    private final double[] probabilities;
    private final BitSet specifiedAgentStates = new BitSet();
    private final BitSet specifiedJointActions = new BitSet();
    private int currentAgentState;
    private int firstEntryIndex;
    private String jsonPath = "";

    PolicyBuilder(PolicyMemory memory) {
        this.memory = memory;
        this.probabilities = Policy.createUniform(memory).copyProbabilities();
    }

    Spaces getSpaces() {
        return memory.spaces();
    }

    /** Begins the distribution of {@code agentState}. Its errors are reported at {@code jsonPath}. */
    void beginAgentState(int agentState, String jsonPath) {
        this.currentAgentState = agentState;
        this.jsonPath = jsonPath;
        if (specifiedAgentStates.get(agentState)) {
            throw createError("is specified twice; remove one occurrence");
        }
        specifiedAgentStates.set(agentState);
        specifiedJointActions.clear();
        firstEntryIndex = agentState * memory.getJointActionCount();
        Arrays.fill(probabilities, firstEntryIndex, firstEntryIndex + memory.getJointActionCount(), 0);
    }

    void setProbability(int jointAction, double probability) {
        String actionName = getSpaces().getActions().get(memory.getAction(jointAction));
        if (!(probability >= 0 && probability <= 1 + Model.SUM_TOLERANCE)) {
            throw createError("assigns \"%s\" a probability of %s; expected a value from 0 to 1"
                    .formatted(actionName, probability));
        }
        if (probability > 0 && !memory.isAllowed(currentAgentState, jointAction)) {
            throw createError("selects \"%s\", which allowedActions forbids for this observation; remove the action"
                    .formatted(actionName));
        }
        if (specifiedJointActions.get(jointAction)) {
            throw createError(
                    "lists \"%s\" twice with the same next node; remove one occurrence".formatted(actionName));
        }
        specifiedJointActions.set(jointAction);
        probabilities[firstEntryIndex + jointAction] = Math.abs(probability); // Converts -0.0 to 0.0.
    }

    void endAgentState() {
        double sum = Arrays.stream(probabilities, firstEntryIndex, firstEntryIndex + memory.getJointActionCount())
                .sum();
        if (Math.abs(sum - 1) > Model.SUM_TOLERANCE) {
            String formattedSum =
                    new BigDecimal(sum, new MathContext(6)).stripTrailingZeros().toPlainString();
            throw createError("sums to %s; its probabilities must sum to 1".formatted(formattedSum));
        }
        // A sum within rounding error of 1 is not normalized, so an exported policy is read back bit for bit.
        if (Math.abs(sum - 1) > (8 + memory.getJointActionCount()) * Math.ulp(1.0)) {
            specifiedJointActions.stream().forEach(jointAction -> probabilities[firstEntryIndex + jointAction] /= sum);
        }
    }

    /** Rejects an unspecified agent state unless it is unreachable or has only one allowed joint action. */
    void rejectMissingAgentStates(Supplier<List<Model>> models, HeapAccount heapAccount) {
        BitSet missingAgentStates = new BitSet();
        IntStream.range(0, memory.getAgentStateCount())
                .filter(agentState -> !specifiedAgentStates.get(agentState)
                        && memory.canOccur(agentState)
                        && hasMultipleJointActions(agentState))
                .forEach(missingAgentStates::set);
        if (!missingAgentStates.isEmpty()) {
            double searchBytes = ReachabilitySearch.estimateHeapBytes(memory, models.get());
            heapAccount.reserveBytes(searchBytes);
            ReachabilitySearch.findReachableAgentState(missingAgentStates, build(), models.get())
                    .ifPresent(agentState -> {
                        throw InvalidInputException.ofContent(
                                ("The policy has no row for \"%s\". Add it, or set \"otherwise\": \"uniform\""
                                                + " to use the uniform distribution for all missing rows.")
                                        .formatted(AgentStateNames.formatName(memory, agentState)));
                    });
            heapAccount.reserveBytes(-searchBytes);
        }
    }

    Policy build() {
        return new Policy(memory, probabilities);
    }

    private boolean hasMultipleJointActions(int agentState) {
        long allowedCount = IntStream.range(0, memory.getJointActionCount())
                .filter(jointAction -> memory.isAllowed(agentState, jointAction))
                .count();
        return allowedCount > 1;
    }

    private InvalidInputException createError(String reason) {
        return InvalidInputException.ofContent("%s: the row for \"%s\" %s."
                .formatted(jsonPath, AgentStateNames.formatName(memory, currentAgentState), reason));
    }
}

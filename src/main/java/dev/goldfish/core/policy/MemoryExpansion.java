package dev.goldfish.core.policy;

import dev.goldfish.core.error.InvalidInputException;
import java.util.List;

/** Embeds a policy in an equal or larger memory without changing its behaviour. */
public final class MemoryExpansion {
    private MemoryExpansion() {}

    public static Policy expandPolicy(PolicyMemory target, Policy policy) {
        PolicyMemory source = policy.getMemory();
        if (source.getMemoryStateCount() > 1
                && (source.getClass() != target.getClass()
                        || source.getMemoryStateCount() > target.getMemoryStateCount())) {
            throw InvalidInputException.ofContent("initialPolicy has a larger or different memory than this session."
                    + " Omit memory, or request at least the same size of the same type.");
        }
        double[] probabilities = new double[target.getEntryCount()];
        for (int agentState = 0; agentState < target.getAgentStateCount(); agentState++) {
            int sourceState = findSourceAgentState(source, target, agentState);
            for (int jointAction = 0; jointAction < source.getJointActionCount(); jointAction++) {
                int action = source.getAction(jointAction);
                int targetJointAction = target instanceof FiniteStateController controller
                        ? controller.toJointAction(action, source.getNextMemoryState(sourceState, jointAction))
                        : action;
                probabilities[agentState * target.getJointActionCount() + targetJointAction] =
                        policy.getProbability(sourceState, jointAction);
            }
        }
        return new Policy(target, probabilities);
    }

    /** An added node copies an existing node; a longer window ignores its oldest observations. */
    private static int findSourceAgentState(PolicyMemory source, PolicyMemory target, int agentState) {
        if (!(target instanceof ObservationWindow window)) {
            return source.toAgentState(
                    target.getMemoryState(agentState) % source.getMemoryStateCount(), target.getInput(agentState));
        }
        List<Integer> inputs = window.getInputs(agentState);
        int sourceState = source.getInitialAgentState(inputs.getFirst());
        for (int input : inputs.subList(1, inputs.size())) {
            sourceState = source.getNextAgentState(sourceState, 0, input);
        }
        return sourceState;
    }
}

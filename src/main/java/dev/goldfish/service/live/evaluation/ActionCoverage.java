package dev.goldfish.service.live.evaluation;

import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import java.util.BitSet;
import java.util.List;

/** How often the recent steps executed each policy entry, and how often they could have. */
final class ActionCoverage {
    /** The execution count from which the data can support any probability. */
    private static final int MIN_EXECUTION_COUNT = 30;

    /** The expected execution count above which an entry's absence is not attributed to sampling noise. */
    private static final double MAX_EXPECTED_COUNT_OF_ABSENT_ENTRY = 10;

    private static final double MAX_RATIO = 1e12;

    private final PolicyMemory memory;
    private final int[] sampleCounts;
    private final int[] executionCounts;

    /** By agent state: its executed steps. */
    private final int[] visitCounts;

    /** By entry: the executed steps of its agent state at which its action was unavailable. */
    private final int[] unavailableCounts;

    ActionCoverage(PolicyMemory memory, List<LoggedTrajectory> trajectories) {
        this.memory = memory;
        sampleCounts = new int[memory.getEntryCount()];
        executionCounts = new int[memory.getEntryCount()];
        unavailableCounts = new int[memory.getEntryCount()];
        visitCounts = new int[memory.getAgentStateCount()];
        trajectories.forEach(trajectory -> trajectory.steps.forEach(this::countStep));
    }

    private void countStep(LoggedStep step) {
        sampleCounts[step.entryIndex()]++;
        if (!step.isExecuted()) {
            return;
        }
        int jointActionCount = memory.getJointActionCount();
        int agentState = step.entryIndex() / jointActionCount;
        executionCounts[step.entryIndex()]++;
        visitCounts[agentState]++;
        BitSet availableActions = step.availableActions();
        for (int jointAction = 0; availableActions != null && jointAction < jointActionCount; jointAction++) {
            unavailableCounts[agentState * jointActionCount + jointAction] +=
                    availableActions.get(memory.getAction(jointAction)) ? 0 : 1;
        }
    }

    private int getOpportunityCount(int entryIndex) {
        return visitCounts[entryIndex / memory.getJointActionCount()] - unavailableCounts[entryIndex];
    }

    /**
     * Limits a rarely executed entry to a Poisson upper confidence bound of its frequency, like the baseline
     * bootstrapping of Laroche, Trichelair and Tachet des Combes (2019). The bound is above the probability with which
     * the entry was sampled, so it constrains only a policy that departs from the log.
     */
    double getMaxProbability(int entryIndex) {
        int count = executionCounts[entryIndex];
        return count >= MIN_EXECUTION_COUNT
                ? 1
                : Math.min(1, (count + 3 * Math.sqrt(count) + 5) / getOpportunityCount(entryIndex));
    }

    /** Returns false if {@code policy} would often have taken an action that the steps never executed. */
    boolean coversPolicy(Policy policy) {
        int jointActionCount = memory.getJointActionCount();
        for (int entry = 0; entry < executionCounts.length; entry++) {
            double expectedCount = getOpportunityCount(entry)
                    * policy.getProbability(entry / jointActionCount, entry % jointActionCount);
            if (executionCounts[entry] == 0 && expectedCount > MAX_EXPECTED_COUNT_OF_ABSENT_ENTRY) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns the importance ratio of {@code step} for {@code policy}. An overridden step has the ratio 0, and the
     * executed steps of its entry compensate for it.
     */
    double computeRatio(Policy policy, LoggedStep step) {
        if (!step.isExecuted()) {
            return 0;
        }
        double executionRate = (double) executionCounts[step.entryIndex()] / sampleCounts[step.entryIndex()];
        double targetProbability = policy.getSamplingProbability(
                step.entryIndex() / memory.getJointActionCount(),
                step.entryIndex() % memory.getJointActionCount(),
                step.availableActions());
        return Math.min(MAX_RATIO, targetProbability / step.probability() / executionRate);
    }
}

package dev.goldfish.core.learning;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.policy.BehaviorPolicy;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.rollout.Hyperparameters;
import dev.goldfish.core.rollout.Learner;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Base class of the four algorithms of Jaakkola, Singh and Jordan (1995) and Williams and Singh (1998). It evaluates Q
 * on a single trajectory, enforces the minimum probability P_min, and prunes the result policy. Subclasses implement
 * the policy update. As in the papers, m is an agent state, a is a joint action, π is the policy and α is the decay.
 */
abstract class ReferenceLearner implements Learner {
    /** P_min in Williams and Singh (1998), section 5. */
    private static final double PUBLISHED_MIN_PROBABILITY = 0.02;

    /** Upper bound of the default P_min times the number of joint actions. */
    private static final double MAX_EXPLORATION_MASS = 0.1;

    private static final double CUTOFF_TO_MIN_PROBABILITY_RATIO = 1.5;
    private static final double MIN_ALPHA = 0.5;

    final EveryVisitEstimator q;

    private final PolicyMemory memory;
    private final int jointActionCount;
    private final BehaviorPolicy behaviorPolicy;
    private final int[][] allowedActionsByInput;
    private final LinearSchedule alphaSchedule;
    private final LinearSchedule minProbabilitySchedule;
    private final double cutoff;
    private final boolean isCutoffRequested;
    private final long[] visitCounts;
    private final boolean[] isVisited;
    private final int[] visitedAgentStates;
    private int visitedAgentStateCount;
    private double budgetFraction;

    ReferenceLearner(Policy initialPolicy, Hyperparameters hyperparameters, double defaultAlpha) {
        memory = initialPolicy.getMemory();
        jointActionCount = memory.getJointActionCount();
        behaviorPolicy = new BehaviorPolicy(initialPolicy);
        allowedActionsByInput = new int[memory.spaces().getInputCount()][];
        Arrays.setAll(
                allowedActionsByInput,
                input -> IntStream.range(0, jointActionCount)
                        .filter(a -> memory.isAllowed(memory.getInitialAgentState(input), a))
                        .toArray());
        double defaultMinProbability = Math.min(PUBLISHED_MIN_PROBABILITY, MAX_EXPLORATION_MASS / jointActionCount);
        alphaSchedule = LinearSchedule.of(hyperparameters, "decay", MIN_ALPHA, 1, defaultAlpha);
        minProbabilitySchedule =
                LinearSchedule.of(hyperparameters, "minProbability", 0, 1.0 / jointActionCount, defaultMinProbability);
        double defaultCutoff =
                CUTOFF_TO_MIN_PROBABILITY_RATIO * Math.min(defaultMinProbability, minProbabilitySchedule.finalValue());
        cutoff = hyperparameters.getDoubleWithImplicitDefault("cutoff", 0, 1, defaultCutoff);
        isCutoffRequested = hyperparameters.isRequested("cutoff");
        q = new EveryVisitEstimator(memory.getEntryCount(), hyperparameters);
        visitCounts = new long[memory.getEntryCount()];
        isVisited = new boolean[memory.getAgentStateCount()];
        visitedAgentStates = new int[memory.getAgentStateCount()];
    }

    /** Learns from one step that took joint action a in agent state m. */
    abstract void learnStep(int m, int a, double reward);

    /** Called after truncation only: under the average reward, credit continues across a terminated episode. */
    void resetTraces() {
        q.resetTraces();
    }

    @Override
    public void learnBatch(RolloutBuffer batch, double budgetFraction) {
        this.budgetFraction = budgetFraction;
        for (int step = 0; step < batch.length; step++) {
            int m = batch.entryIndices[step] / jointActionCount;
            visitCounts[batch.entryIndices[step]]++;
            if (!isVisited[m]) {
                isVisited[m] = true;
                visitedAgentStates[visitedAgentStateCount++] = m;
            }
            learnStep(m, batch.entryIndices[step] - m * jointActionCount, batch.rewards[step]);
            if (batch.stepTypes[step] == RolloutBuffer.TRUNCATED) {
                resetTraces();
            }
        }
    }

    int toEntryIndex(int m, int a) {
        return m * jointActionCount + a;
    }

    int[] getAllowedActions(int m) {
        return allowedActionsByInput[memory.getInput(m)];
    }

    /** Visited agent states are indexed in order of first visit. Unvisited ones retain their initial probabilities. */
    int getVisitedAgentState(int index) {
        return visitedAgentStates[index];
    }

    int getVisitedAgentStateCount() {
        return visitedAgentStateCount;
    }

    double getBudgetFraction() {
        return budgetFraction;
    }

    double getAlpha() {
        return alphaSchedule.getValueAt(budgetFraction);
    }

    /** Raises π(·|m) to at least P_min and normalizes it. The Q-value of an action with π = 0 is never updated. */
    void clampAndNormalize(double[] pi, int m) {
        double minProbability = minProbabilitySchedule.getValueAt(budgetFraction);
        int[] actions = getAllowedActions(m);
        double sum = 0;
        for (int a : actions) {
            pi[toEntryIndex(m, a)] = Math.max(pi[toEntryIndex(m, a)], minProbability);
            sum += pi[toEntryIndex(m, a)];
        }
        // A large step can clamp every probability to P_min. The result is then uniform, also if P_min is 0.
        for (int a : actions) {
            pi[toEntryIndex(m, a)] = sum > 0 ? pi[toEntryIndex(m, a)] / sum : 1.0 / actions.length;
        }
    }

    /** Returns a copy of π that includes any pending update. */
    double[] computeCurrentProbabilities() {
        return behaviorPolicy.getProbabilities().clone();
    }

    /** Removes probabilities below the cutoff from the visited agent states. Takes ownership of {@code pi}. */
    private Policy toPrunedPolicy(double[] pi) {
        Policy prunedPolicy = new Policy(memory, pi).pruneBelow(cutoff);
        for (int i = 0; i < visitedAgentStateCount; i++) {
            int m = visitedAgentStates[i];
            for (int a = 0; a < jointActionCount; a++) {
                pi[toEntryIndex(m, a)] = prunedPolicy.getProbability(m, a);
            }
        }
        return new Policy(memory, pi);
    }

    @Override
    public int getEnvironmentCount() {
        return 1;
    }

    @Override
    public int getBatchSize() {
        return 1;
    }

    @Override
    public BehaviorPolicy getBehaviorPolicy() {
        return behaviorPolicy;
    }

    @Override
    public Policy getResultPolicy() {
        return toPrunedPolicy(computeCurrentProbabilities());
    }

    @Override
    public Policy getLearnedPolicy() {
        return isCutoffRequested ? getResultPolicy() : new Policy(memory, computeCurrentProbabilities());
    }

    @Override
    public List<Supplier<Policy>> getAlternativePolicies() {
        return isCutoffRequested ? List.of() : List.of(this::getResultPolicy);
    }

    @Override
    public QValues getQValues() {
        double[] values =
                IntStream.range(0, visitCounts.length).mapToDouble(q::getValue).toArray();
        return new QValues(memory, values, visitCounts.clone());
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        behaviorPolicy.serialize(codec);
        q.serialize(codec);
        codec.serialize(visitCounts);
        codec.serialize(visitedAgentStates);
        visitedAgentStateCount = codec.serialize(visitedAgentStateCount);
        budgetFraction = codec.serialize(budgetFraction);
        if (codec.isRestoring()) {
            Arrays.fill(isVisited, false);
            Arrays.stream(visitedAgentStates, 0, visitedAgentStateCount).forEach(m -> isVisited[m] = true);
        }
    }
}

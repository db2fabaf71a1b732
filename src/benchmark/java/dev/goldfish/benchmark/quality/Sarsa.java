package dev.goldfish.benchmark.quality;

import dev.goldfish.benchmark.support.SingleEnvironment;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.rollout.VectorEnvironment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Epsilon-greedy SARSA(lambda) on observations, with replacing traces (Singh and Sutton, 1996). The learning rate
 * decays linearly to 0 over the step budget.
 */
record Sarsa(double learningRate, double lambda, double epsilon) implements ConfiguredLearner {
    /** The discount that approximates the average-reward objective. */
    private static final double AVERAGE_OBJECTIVE_DISCOUNT = 0.99;

    static List<ConfiguredLearner> createHyperparameterGrid() {
        List<ConfiguredLearner> grid = new ArrayList<>();
        for (double learningRate : new double[] {0.001, 0.01, 0.1}) {
            for (double lambda : new double[] {0.8, 0.97}) {
                grid.add(new Sarsa(learningRate, lambda, 0.1));
                grid.add(new Sarsa(learningRate, lambda, 0.4));
            }
        }
        return grid;
    }

    @Override
    public List<Policy> learnPolicies(Model model, long stepCount, long seed) {
        BaselineLearnerContext context = BaselineLearnerContext.of(model);
        double gamma = context.criterion().objective() == Objective.AVERAGE
                ? AVERAGE_OBJECTIVE_DISCOUNT
                : context.criterion().discount();
        double truncationProbability = context.getTruncationProbability();
        int actionCount = context.memory().getJointActionCount();
        LazyTraceTable q = new LazyTraceTable(context.memory().getEntryCount());
        SingleEnvironment environment = new SingleEnvironment(model, seed);
        int entryIndex = sampleEntry(context, q, environment.reset(), environment);
        for (long remainingSteps = stepCount; remainingSteps > 0; remainingSteps--) {
            int observation = environment.step(entryIndex % actionCount);
            boolean terminated = observation == VectorEnvironment.TERMINAL;
            int nextEntryIndex = terminated ? entryIndex : sampleEntry(context, q, observation, environment);
            double tdError = environment.getLastReward()
                    + (terminated ? 0 : gamma * q.getValue(nextEntryIndex))
                    - q.getValue(entryIndex);
            q.addToTrace(entryIndex, 1 - q.getTrace(entryIndex));
            q.updateValues(learningRate * (double) remainingSteps / (double) stepCount * tdError);
            boolean episodeEnded = terminated || environment.sampleUniform() < truncationProbability;
            q.decayTraces(episodeEnded ? 0 : gamma * lambda);
            entryIndex = episodeEnded ? sampleEntry(context, q, environment.reset(), environment) : nextEntryIndex;
        }
        return List.of(createEpsilonGreedyPolicy(context, q, 0), createEpsilonGreedyPolicy(context, q, epsilon));
    }

    /** Samples an epsilon-greedy action for {@code input}, and returns the table index of the pair. */
    private int sampleEntry(
            BaselineLearnerContext context, LazyTraceTable q, int input, SingleEnvironment environment) {
        if (environment.sampleUniform() >= epsilon) {
            return findGreedyEntry(context, q, input);
        }
        int actionCount = context.memory().getJointActionCount();
        int entryIndex;
        do {
            entryIndex = input * actionCount + (int) (environment.sampleUniform() * actionCount);
        } while (!context.isAllowed(entryIndex));
        return entryIndex;
    }

    private static int findGreedyEntry(BaselineLearnerContext context, LazyTraceTable q, int input) {
        int actionCount = context.memory().getJointActionCount();
        int greedyEntryIndex = -1;
        double maxValue = Double.NEGATIVE_INFINITY;
        for (int entryIndex = input * actionCount; entryIndex < (input + 1) * actionCount; entryIndex++) {
            if (q.getValue(entryIndex) > maxValue && context.isAllowed(entryIndex)) {
                maxValue = q.getValue(entryIndex);
                greedyEntryIndex = entryIndex;
            }
        }
        return greedyEntryIndex;
    }

    private static Policy createEpsilonGreedyPolicy(
            BaselineLearnerContext context, LazyTraceTable q, double explorationRate) {
        double[] probabilities = Arrays.stream(context.uniformProbabilities())
                .map(probability -> explorationRate * probability)
                .toArray();
        for (int input = 0; input < context.memory().getAgentStateCount(); input++) {
            probabilities[findGreedyEntry(context, q, input)] += 1 - explorationRate;
        }
        return new Policy(context.memory(), probabilities);
    }
}

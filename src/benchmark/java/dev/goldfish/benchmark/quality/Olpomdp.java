package dev.goldfish.benchmark.quality;

import dev.goldfish.benchmark.support.SingleEnvironment;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.rollout.VectorEnvironment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * OLPOMDP (Baxter, Bartlett and Weaver, 2001): online policy gradient, here with a tabular softmax policy. It has two
 * additions: the learning rate decays linearly to 0 over the step budget, and the mean reward is subtracted as a
 * baseline in models without terminal states, where that adds no bias.
 *
 * @param learningRate the initial learning rate for a reward range of 1
 * @param beta the per-step decay factor of the eligibility traces
 */
record Olpomdp(double learningRate, double beta) implements ConfiguredLearner {
    private static final double BASELINE_LEARNING_RATE = 0.001;

    static List<ConfiguredLearner> createHyperparameterGrid() {
        List<ConfiguredLearner> grid = new ArrayList<>();
        for (double learningRate : new double[] {0.03, 0.1, 0.3, 1}) {
            for (double beta : new double[] {0.8, 0.95, 1}) {
                grid.add(new Olpomdp(learningRate, beta));
            }
        }
        return grid;
    }

    @Override
    public List<Policy> learnPolicies(Model model, long stepCount, long seed) {
        BaselineLearnerContext context = BaselineLearnerContext.of(model);
        double truncationProbability = context.getTruncationProbability();
        double initialLearningRate = learningRate / computeRewardRange(model);
        double baselineLearningRate = model.hasTerminalState() ? 0 : BASELINE_LEARNING_RATE;
        double[] weights = new double[context.memory().getJointActionCount()];
        LazyTraceTable logits = new LazyTraceTable(context.memory().getEntryCount());
        SingleEnvironment environment = new SingleEnvironment(model, seed);
        double baseline = 0;
        int input = environment.reset();
        for (long remainingSteps = stepCount; remainingSteps > 0; remainingSteps--) {
            int action = sampleActionAndUpdateTraces(context, logits, input, weights, environment.sampleUniform());
            int observation = environment.step(action);
            double centeredReward = environment.getLastReward() - baseline;
            logits.updateValues(initialLearningRate * (double) remainingSteps / (double) stepCount * centeredReward);
            baseline += baselineLearningRate * centeredReward;
            boolean episodeEnded =
                    observation == VectorEnvironment.TERMINAL || environment.sampleUniform() < truncationProbability;
            logits.decayTraces(episodeEnded ? 0 : beta);
            input = episodeEnded ? environment.reset() : observation;
        }
        Policy policy = createSoftmaxPolicy(context, logits);
        return List.of(policy, policy.pruneBelow(0.05));
    }

    /** Samples an action by inverse transform, and adds the gradient of its log-probability to the traces. */
    private static int sampleActionAndUpdateTraces(
            BaselineLearnerContext context, LazyTraceTable logits, int input, double[] weights, double uniformSample) {
        int firstEntry = input * weights.length;
        double inverseSum = 1 / computeSoftmaxWeights(context, logits, firstEntry, weights);
        int sampledAction = 0;
        double remainingMass = uniformSample;
        for (int action = 0; action < weights.length; action++) {
            sampledAction = remainingMass >= 0 && weights[action] > 0 ? action : sampledAction;
            remainingMass -= weights[action] * inverseSum;
            logits.addToTrace(firstEntry + action, -weights[action] * inverseSum);
        }
        logits.addToTrace(firstEntry + sampledAction, 1);
        return sampledAction;
    }

    /** Writes the unnormalized action probabilities of one input to {@code weights}, and returns their sum. */
    private static double computeSoftmaxWeights(
            BaselineLearnerContext context, LazyTraceTable logits, int firstEntry, double[] weights) {
        double maxLogit = Double.NEGATIVE_INFINITY;
        for (int action = 0; action < weights.length; action++) {
            int entryIndex = firstEntry + action;
            weights[action] = context.isAllowed(entryIndex) ? logits.getValue(entryIndex) : Double.NEGATIVE_INFINITY;
            maxLogit = Math.max(maxLogit, weights[action]);
        }
        double sum = 0;
        for (int action = 0; action < weights.length; action++) {
            weights[action] = Math.exp(weights[action] - maxLogit);
            sum += weights[action];
        }
        return sum;
    }

    private static Policy createSoftmaxPolicy(BaselineLearnerContext context, LazyTraceTable logits) {
        double[] entryWeights = new double[context.memory().getEntryCount()];
        double[] actionWeights = new double[context.memory().getJointActionCount()];
        for (int firstEntry = 0; firstEntry < entryWeights.length; firstEntry += actionWeights.length) {
            computeSoftmaxWeights(context, logits, firstEntry, actionWeights);
            System.arraycopy(actionWeights, 0, entryWeights, firstEntry, actionWeights.length);
        }
        return Policy.fromWeights(context.memory(), entryWeights);
    }

    private static double computeRewardRange(Model model) {
        var rewards = IntStream.range(0, model.getTransitions().getEntryCount())
                .mapToDouble(entry -> model.getReward(entry, 0))
                .summaryStatistics();
        return rewards.getMax() > rewards.getMin() ? rewards.getMax() - rewards.getMin() : 1;
    }
}

package dev.goldfish.core.solving;

import com.carrotsearch.hppc.DoubleArrayList;
import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.evaluation.chain.Vectors;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.random.Seeds;

/**
 * Runs restarts sequentially, annealing each from its surrogate objective to the true objective. Workers share no
 * mutable state.
 */
final class SearchWorker implements Checkpointable {
    private final SearchProblem searchProblem;
    private final long seed;
    private final WorkBudget budget = WorkBudget.createUnlimited();
    private final GradientEvaluator evaluator;
    private final GradientAscent ascent;
    private boolean running;
    private EvaluatedPolicy best = EvaluatedPolicy.NONE;
    private DoubleArrayList restartValues = new DoubleArrayList();
    private long evaluationCount;
    private long consumedWork;

    SearchWorker(SearchProblem searchProblem, long seed) {
        this.searchProblem = searchProblem;
        this.seed = seed;
        evaluator = new GradientEvaluator(searchProblem, budget);
        ascent = new GradientAscent(searchProblem, evaluator);
    }

    /** Assigns the search's first restart to this worker. */
    void beginFirstRestart(EvaluatedPolicy initialPolicy) {
        new RestartSampler(searchProblem, Seeds.deriveSeed(seed, 0)).initializeFirstRestart(ascent, initialPolicy);
        running = true;
    }

    /** Evaluates at least one policy and consumes about {@code workLimit}, unless {@code restartQuota} is reached. */
    void advance(long workLimit, int restartQuota, EvaluatedPolicy globalBest) {
        long initialWork = budget.getConsumedWork();
        while (restartValues.size() < restartQuota && budget.getConsumedWork() - initialWork < workLimit) {
            if (!running) {
                new RestartSampler(searchProblem, Seeds.deriveSeed(seed, restartValues.size()))
                        .sampleRestart(ascent, best, globalBest);
            }
            running = ascent.takeStep(best.value()) || advanceToNextObjective();
            evaluationCount++;
        }
        consumedWork += budget.getConsumedWork() - initialWork;
    }

    /** Continues with the next annealing stage and returns true, or records the finished restart and returns false. */
    private boolean advanceToNextObjective() {
        SurrogateObjective objective = ascent.getObjective();
        EvaluatedPolicy ascentBest = ascent.getBestPolicy();
        if (objective.equals(searchProblem.getTrueObjective())) {
            restartValues.add(searchProblem.getReportedValue(ascentBest));
            best = searchProblem.selectBetterPolicy(best, ascentBest);
            return false;
        }
        boolean rewardsChange = objective.penaltyRelaxation() > 0;
        ascent.reset(
                rewardsChange ? mixWithUniformPolicy(ascentBest.probabilities()) : ascentBest.probabilities(),
                objective.annealToward(searchProblem.getTrueObjective()),
                rewardsChange);
        return true;
    }

    /**
     * Makes every allowed probability positive, because exponentiated gradient steps leave 0 unchanged.
     */
    private double[] mixWithUniformPolicy(double[] policy) {
        double uniformWeight = ExactSearchConfig.DEFAULT.surrogate().uniformMixWeight();
        double[] mixture = new double[policy.length];
        Vectors.addScaled(mixture, 1 - uniformWeight, policy);
        Vectors.addScaled(
                mixture, uniformWeight, searchProblem.getUniformPolicy().copyProbabilities());
        return mixture;
    }

    /** Returns the best policy of the finished restarts. */
    EvaluatedPolicy getBestPolicy() {
        return best;
    }

    /**
     * Returns the current restart's best policy, with a value of negative infinity while its objective is a surrogate.
     */
    EvaluatedPolicy getInProgressPolicy() {
        EvaluatedPolicy ascentBest = ascent.getBestPolicy();
        return ascent.getObjective().equals(searchProblem.getTrueObjective())
                ? ascentBest
                : new EvaluatedPolicy(ascentBest.probabilities(), Double.NEGATIVE_INFINITY, ascentBest.occupancy());
    }

    double[] getRestartValues() {
        return restartValues.toArray();
    }

    int getRestartCount() {
        return restartValues.size();
    }

    long getEvaluationCount() {
        return evaluationCount;
    }

    long getConsumedWork() {
        return consumedWork;
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        evaluator.serialize(codec);
        ascent.serialize(codec);
        running = codec.serialize(running);
        best = best.serialize(codec);
        restartValues = DoubleArrayList.from(codec.serializeResizable(restartValues.toArray()));
        evaluationCount = codec.serialize(evaluationCount);
        consumedWork = codec.serialize(consumedWork);
    }
}

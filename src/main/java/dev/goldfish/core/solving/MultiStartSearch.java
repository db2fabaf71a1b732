package dev.goldfish.core.solving;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.solving.ExactSearchConfig.MultiStartConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gradient ascent with restarts for one memory size. Workers run in rounds of fixed work and exchange their best
 * policies only between rounds, so the result does not depend on the number of cores.
 */
final class MultiStartSearch implements Checkpointable {
    private static final MultiStartConfig CONFIG = ExactSearchConfig.DEFAULT.multiStart();

    private final SearchProblem searchProblem;
    /** Null if the search ends by stagnation. */
    private final @Nullable Integer maxRestartCount;

    private final List<SearchWorker> workers;
    private final long workPerWorker;
    private final StagnationTermination termination = new StagnationTermination();
    private EvaluatedPolicy best = EvaluatedPolicy.NONE;

    MultiStartSearch(SearchProblem searchProblem, @Nullable Integer maxRestartCount, long seed) {
        this.searchProblem = searchProblem;
        this.maxRestartCount = maxRestartCount;
        long workerLimit = Math.min(
                CONFIG.maxRoundWork() / searchProblem.getWorkPerEvaluation(),
                CONFIG.maxTotalEntryCount() / searchProblem.getEntryCount());
        // A power of two divides evenly among common core counts.
        int workerCount = Integer.highestOneBit(Math.clamp(workerLimit, 1, CONFIG.maxWorkerCount()));
        workers = IntStream.range(0, workerCount)
                .mapToObj(index -> new SearchWorker(searchProblem, Seeds.deriveSeed(seed, index)))
                .toList();
        workPerWorker = Math.max(
                CONFIG.minWorkPerWorker(),
                Math.min(
                        CONFIG.evaluationsPerWorker() * searchProblem.getWorkPerEvaluation(),
                        CONFIG.targetRoundWork() / workerCount));
    }

    /** Begins the first restart. If {@code initialPolicy} is not null, the result is at least as good as it. */
    void initializeSearch(@Nullable Policy initialPolicy) {
        if (initialPolicy != null) {
            GradientEvaluator evaluator = new GradientEvaluator(searchProblem, WorkBudget.createUnlimited());
            double value = evaluator.computeValue(initialPolicy.copyProbabilities(), searchProblem.getTrueObjective());
            best = new EvaluatedPolicy(
                    initialPolicy.copyProbabilities(),
                    value,
                    evaluator.computeGradient().occupancy());
        }
        workers.getFirst().beginFirstRestart(best);
    }

    /**
     * Runs one round. The first restart runs on one worker, one evaluation per round, because it is often sufficient or
     * uses the entire time limit.
     */
    void runRound(Crew crew) {
        if (getRestartCount() == 0) {
            workers.getFirst().advance(1, 1, best);
        } else {
            crew.runAll(createWorkerTasks(best));
        }
        for (SearchWorker worker : workers) {
            best = searchProblem.selectBetterPolicy(best, worker.getBestPolicy());
        }
        termination.recordProgress(best.value(), getRestartCount(), getConsumedWork());
    }

    /**
     * Runs {@link DeterministicSearch}, because the gradient can vanish around a policy that is good only if it is
     * exactly deterministic.
     */
    void searchDeterministicPolicies(long seed) {
        best = searchProblem.selectBetterPolicy(
                best, new DeterministicSearch(searchProblem).findBestPolicy(best.probabilities(), seed));
        termination.recordProgress(best.value(), getRestartCount(), getConsumedWork());
    }

    private List<Runnable> createWorkerTasks(EvaluatedPolicy globalBest) {
        List<Runnable> tasks = new ArrayList<>();
        for (int index = 0; index < workers.size(); index++) {
            SearchWorker worker = workers.get(index);
            int restartQuota = maxRestartCount == null
                    ? Integer.MAX_VALUE
                    : Math.floorDiv(maxRestartCount - 1 - index, workers.size()) + 1;
            if (worker.getRestartCount() < restartQuota) {
                tasks.add(() -> worker.advance(workPerWorker, restartQuota, globalBest));
            }
        }
        return tasks;
    }

    /** Returns a fraction from 0 to 1. The search is finished at 1. */
    double getCompletedFraction() {
        return maxRestartCount == null
                ? termination.getCompletedFraction()
                : (double) getRestartCount() / maxRestartCount;
    }

    /** Returns the best policy so far, including those of unfinished restarts. */
    EvaluatedPolicy getBestPolicy() {
        EvaluatedPolicy globalBest = best;
        for (SearchWorker worker : workers) {
            globalBest = searchProblem.selectBetterPolicy(globalBest, worker.getInProgressPolicy());
        }
        return globalBest;
    }

    SearchProblem getSearchProblem() {
        return searchProblem;
    }

    /** Returns the final value of each finished restart, omitting non-finite values. */
    List<Double> getRestartValues() {
        return workers.stream()
                .flatMapToDouble(worker -> Arrays.stream(worker.getRestartValues()))
                .filter(Double::isFinite)
                .boxed()
                .toList();
    }

    long getRestartCount() {
        return workers.stream().mapToLong(SearchWorker::getRestartCount).sum();
    }

    long getEvaluationCount() {
        return workers.stream().mapToLong(SearchWorker::getEvaluationCount).sum();
    }

    long getConsumedWork() {
        return workers.stream().mapToLong(SearchWorker::getConsumedWork).sum();
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        workers.forEach(worker -> worker.serialize(codec));
        termination.serialize(codec);
        best = best.serialize(codec);
    }
}

package dev.goldfish.core.solving;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.evaluation.ProductMdp;
import dev.goldfish.core.evaluation.chain.WorkBudget;
import dev.goldfish.core.evaluation.chain.WorkBudget.WorkBudgetExceededException;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.MemoryExpansion;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.Crew;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.core.rollout.PolicySearch;
import dev.goldfish.core.solving.ExactSearchConfig.MemoryGrowthConfig;
import dev.goldfish.core.solving.ExactSearchConfig.MultiStartConfig;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The batch algorithm of Jaakkola, Singh and Jordan (1995) with Q-values computed from the model, and with restarts.
 * The values are exact, but the search is local.
 *
 * <p>A <i>pass</i> grows the memory by one node or one window position at a time, and each size starts from the result
 * of the previous size. Early passes truncate the search of each size, so that an interrupted search has already used
 * its memory. The search has converged after a pass that truncated no size. The result is the best policy of any pass
 * and size, so more memory is never worse.
 */
public final class ExactSearch implements PolicySearch {
    /** What truncates the search of a size that has consumed {@link MemoryGrowthConfig#minWorkPerSize}. */
    private enum SearchPass {
        /** The size is truncated immediately. */
        WORK_LIMITED,
        /** Each size has a share of the remaining time budget, if there is one. */
        TIME_LIMITED,
        UNLIMITED
    }

    private static final MemoryGrowthConfig GROWTH = ExactSearchConfig.DEFAULT.memoryGrowth();

    /** The {@link WorkBudget} units that correspond to one unit of work in {@link #advance}. */
    private static final int WORK_PER_STEP = 20;

    private static final int BYTES_PER_ENTRY = 100;

    /** The progress that is reported at the end of the work-limited pass. */
    private static final double FIRST_PASS_FRACTION = 0.1;

    /** Precedes the pass state in a checkpoint. A checkpoint without it begins with a memory size. */
    private static final int PASS_STATE_MARKER = -1;

    private final Problem problem;
    private final OptimalityCriterion criterion;
    private final PolicyMemory memory;
    private final @Nullable Policy initialPolicy;
    private final Policy fallbackPolicy;
    private final @Nullable Integer restartCount;
    private final long seed;
    private final Crew crew;
    private final int initialSize;

    private @Nullable SearchProblem fullSizeProblem;
    private @Nullable MultiStartSearch search;
    private SearchPass pass;
    private boolean passTruncated;
    private double passStartTimeFraction;

    /** The best result of the finished sizes of all passes. */
    private MemorySizeResult incumbent = MemorySizeResult.NONE;

    private int memorySize;
    private int lastImprovingSize;
    private double previousSizeValue = Double.NEGATIVE_INFINITY;
    private long previousEvaluationCount;
    private boolean deterministicSearchDone;
    private double completedFraction;
    /** The work that may still be done. Rounds are indivisible, so it can become negative and carries over. */
    private double workBalance;

    /**
     * @param initialPolicy uses {@code memory} or a smaller memory, from which the memory then grows
     * @param restartCount per memory size, or null to restart until the value stagnates
     */
    public ExactSearch(
            Problem problem,
            OptimalityCriterion criterion,
            PolicyMemory memory,
            @Nullable Policy initialPolicy,
            @Nullable Integer restartCount,
            long seed,
            Crew crew) {
        if (problem.getSubmodels().isEmpty()) {
            throw InvalidInputException.ofSetting(
                    "algorithm exact needs a tabular model, and this problem has too many states to enumerate;"
                            + " use jsj, which learns from samples.");
        }
        if (memory instanceof FiniteStateController
                && problem.getSubmodels().stream()
                        .anyMatch(submodel -> MemorySizes.estimateChainEntryCount(submodel, memory)
                                > ProductMdp.computeMaxEntryCount(submodel))) {
            throw createMemoryTooLargeException();
        }
        this.problem = problem;
        this.criterion = criterion;
        this.memory = memory;
        this.initialPolicy = initialPolicy;
        this.restartCount = restartCount;
        this.seed = seed;
        this.crew = crew;
        fallbackPolicy = initialPolicy == null
                ? Policy.createUniform(memory)
                : MemoryExpansion.expandPolicy(memory, initialPolicy);
        initialSize = initialPolicy == null ? 1 : MemorySizes.getSize(initialPolicy.getMemory());
        lastImprovingSize = initialSize;
        pass = initialSize < MemorySizes.getSize(memory) ? SearchPass.WORK_LIMITED : SearchPass.UNLIMITED;
    }

    /** Returns the approximate heap size of a search, excluding the problem. */
    public static double estimateSizeInBytes(Problem problem, PolicyMemory memory) {
        double entryCount = 2.0 * memory.getEntryCount();
        for (Model submodel : problem.getSubmodels()) {
            entryCount += Math.min(
                    MemorySizes.estimateChainEntryCount(submodel, memory)
                            + submodel.getEmissions().getEntryCount(),
                    (double) ProductMdp.computeMaxEntryCount(submodel));
        }
        MultiStartConfig config = ExactSearchConfig.DEFAULT.multiStart();
        return BYTES_PER_ENTRY
                * Math.max(entryCount, Math.min(config.maxWorkerCount() * entryCount, (double)
                        config.maxTotalEntryCount()));
    }

    private static InvalidInputException createMemoryTooLargeException() {
        return InvalidInputException.ofSetting(
                "memory is too large for algorithm exact on this model: the Markov chain over model and memory states"
                        + " would exceed the entry limit. Request less memory, or use jsj, which builds no chain.");
    }

    @Override
    public boolean advance(long work, double elapsedTimeFraction) {
        completedFraction = elapsedTimeFraction >= 1 ? 1 : completedFraction;
        workBalance += (double) work * WORK_PER_STEP;
        while (workBalance > 0 && completedFraction < 1) {
            workBalance -= (double) runNextStep(elapsedTimeFraction);
        }
        return completedFraction < 1;
    }

    /** Runs one round or advances to the next memory size, and returns the work consumed. */
    private long runNextStep(double elapsedTimeFraction) {
        MultiStartSearch current = search;
        if (current == null) {
            return beginMemorySize(initialSize, initialPolicy);
        }
        boolean converged = current.getCompletedFraction() >= 1;
        if (!converged && !shouldTruncate(current, elapsedTimeFraction)) {
            return runRound(current);
        }
        if (memorySize == 1
                && !deterministicSearchDone
                && (converged || pass != SearchPass.WORK_LIMITED)
                && current.getSearchProblem().getShortSearchWorkLimit() > 0) {
            deterministicSearchDone = true;
            current.searchDeterministicPolicies(seed);
            return current.getSearchProblem().getShortSearchWorkLimit();
        }
        passTruncated |= !converged;
        return finishMemorySize(current, elapsedTimeFraction);
    }

    private boolean shouldTruncate(MultiStartSearch current, double elapsedTimeFraction) {
        if (current.getRestartCount() == 0 || current.getConsumedWork() < GROWTH.minWorkPerSize()) {
            return false;
        }
        return switch (pass) {
            case WORK_LIMITED -> true;
            case TIME_LIMITED ->
                memorySize < MemorySizes.getSize(memory)
                        && elapsedTimeFraction - passStartTimeFraction
                                >= (1 - passStartTimeFraction) * computeCumulativeFraction(memorySize);
            case UNLIMITED -> false;
        };
    }

    private long runRound(MultiStartSearch current) {
        long previousWork = current.getConsumedWork();
        current.runRound(crew);
        double startFraction = computeCumulativeFraction(memorySize - 1);
        double endFraction = computeCumulativeFraction(memorySize);
        double passFraction = startFraction + current.getCompletedFraction() * (endFraction - startFraction);
        double overallFraction = pass == SearchPass.WORK_LIMITED ? FIRST_PASS_FRACTION * passFraction : passFraction;
        completedFraction = Math.max(completedFraction, Math.min(0.99, overallFraction));
        return current.getConsumedWork() - previousWork;
    }

    /** Returns the fraction of a pass allotted to sizes up to {@code lastSize}. It grows quadratically. */
    private double computeCumulativeFraction(int lastSize) {
        double sizeFraction = (lastSize - initialSize + 1.0) / (MemorySizes.getSize(memory) - initialSize + 1);
        return sizeFraction * sizeFraction;
    }

    private long finishMemorySize(MultiStartSearch finishedSearch, double elapsedTimeFraction) {
        incumbent = selectBestResult();
        EvaluatedPolicy best = finishedSearch.getBestPolicy();
        if (best.value() - GROWTH.minRelativeImprovement() * Math.abs(best.value()) > previousSizeValue) {
            lastImprovingSize = memorySize;
        }
        previousSizeValue = best.value();
        boolean passFinished = memorySize == MemorySizes.getSize(memory)
                || memorySize >= GROWTH.sizeFactor() * lastImprovingSize + GROWTH.extraSizeCount();
        if (passFinished && !passTruncated) {
            completedFraction = 1;
            return 0;
        }
        previousEvaluationCount += finishedSearch.getEvaluationCount();
        return passFinished
                ? beginNextPass(elapsedTimeFraction)
                : beginMemorySize(
                        memorySize + 1,
                        new Policy(finishedSearch.getSearchProblem().getMemory(), best.probabilities()));
    }

    private long beginNextPass(double elapsedTimeFraction) {
        pass = pass == SearchPass.WORK_LIMITED ? SearchPass.TIME_LIMITED : SearchPass.UNLIMITED;
        passStartTimeFraction = elapsedTimeFraction;
        passTruncated = false;
        lastImprovingSize = initialSize;
        previousSizeValue = Double.NEGATIVE_INFINITY;
        deterministicSearchDone = false;
        return beginMemorySize(initialSize, initialPolicy);
    }

    /** Returns the better of {@link #incumbent} and the current size's result, and the latter on a tie. */
    private MemorySizeResult selectBestResult() {
        if (search == null) {
            return incumbent;
        }
        MemorySizeResult current = MemorySizeResult.of(search);
        return search.getSearchProblem()
                        .isImprovement(
                                incumbent.policy().value(), current.policy().value())
                ? incumbent
                : current;
    }

    private long beginMemorySize(int nextSize, @Nullable Policy startPolicy) {
        MultiStartSearch nextSearch = replaceSearch(nextSize);
        nextSearch.initializeSearch(
                startPolicy == null
                        ? null
                        : MemoryExpansion.expandPolicy(
                                nextSearch.getSearchProblem().getMemory(), startPolicy));
        return 10 * nextSearch.getSearchProblem().getWorkPerEvaluation();
    }

    private MultiStartSearch replaceSearch(int nextSize) {
        SearchProblem searchProblem = nextSize == MemorySizes.getSize(memory)
                ? getFullSizeProblem()
                : createSearchProblem(MemorySizes.resizeMemory(memory, nextSize));
        memorySize = nextSize;
        search = new MultiStartSearch(searchProblem, restartCount, Seeds.deriveSeed(seed, memorySize));
        return search;
    }

    private SearchProblem getFullSizeProblem() {
        if (fullSizeProblem == null) {
            fullSizeProblem = createSearchProblem(memory);
        }
        return fullSizeProblem;
    }

    private SearchProblem createSearchProblem(PolicyMemory resizedMemory) {
        try {
            return new SearchProblem(problem, criterion, resizedMemory, WorkBudget.createUnlimited());
        } catch (WorkBudgetExceededException _) {
            throw createMemoryTooLargeException();
        }
    }

    @Override
    public long getStepCount() {
        return previousEvaluationCount + (search == null ? 0 : search.getEvaluationCount());
    }

    @Override
    public double getCompletedFraction() {
        return completedFraction;
    }

    @Override
    public double getValueEstimate() {
        return selectBestResult().reportedValue();
    }

    /** Agent states that no policy reaches retain their initial probabilities. */
    @Override
    public Policy getPolicy() {
        if (search == null) {
            return fallbackPolicy;
        }
        MemorySizeResult best = selectBestResult();
        Policy bestPolicy = new Policy(
                MemorySizes.resizeMemory(memory, best.memorySize()),
                best.policy().probabilities());
        double[] expanded = MemoryExpansion.expandPolicy(memory, bestPolicy).copyProbabilities();
        double[] probabilities = fallbackPolicy.copyProbabilities();
        for (int agentState : getFullSizeProblem().getReachableAgentStates()) {
            int offset = agentState * memory.getJointActionCount();
            System.arraycopy(expanded, offset, probabilities, offset, memory.getJointActionCount());
        }
        return new Policy(memory, probabilities);
    }

    /**
     * Returns exact Q-values, which are relative to the gain under the average objective. Each allowed entry of a
     * reachable agent state has a visit count of 1.
     */
    @Override
    public QValues getQValues() {
        double[] values = new double[memory.getEntryCount()];
        long[] visitCounts = new long[memory.getEntryCount()];
        if (search != null) {
            GradientEvaluator evaluator = new GradientEvaluator(getFullSizeProblem(), WorkBudget.createUnlimited());
            evaluator.computeValue(
                    getPolicy().copyProbabilities(), getFullSizeProblem().getTrueObjective());
            double[] qValues = evaluator.computeGradient().qValues();
            for (int entryIndex = 0; entryIndex < qValues.length; entryIndex++) {
                visitCounts[entryIndex] = Double.isFinite(qValues[entryIndex]) ? 1 : 0;
                values[entryIndex] = Double.isFinite(qValues[entryIndex]) ? qValues[entryIndex] : 0;
            }
        }
        return new QValues(memory, values, visitCounts);
    }

    /** Returns the restart values of the memory size that found the best policy. */
    @Override
    public List<Double> getRestartValues() {
        return selectBestResult().restartValues();
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        int serializedSize = codec.serialize(PASS_STATE_MARKER);
        if (serializedSize == PASS_STATE_MARKER) {
            pass = SearchPass.valueOf(codec.serialize(pass.name()));
            passTruncated = codec.serialize(passTruncated);
            passStartTimeFraction = codec.serialize(passStartTimeFraction);
            incumbent = incumbent.serialize(codec);
            serializedSize = codec.serialize(memorySize);
        } else if (serializedSize > 0) {
            pass = SearchPass.TIME_LIMITED;
        }
        if (serializedSize > 0) {
            (search != null && serializedSize == memorySize ? search : replaceSearch(serializedSize)).serialize(codec);
        }
        lastImprovingSize = codec.serialize(lastImprovingSize);
        previousSizeValue = codec.serialize(previousSizeValue);
        previousEvaluationCount = codec.serialize(previousEvaluationCount);
        deterministicSearchDone = codec.serialize(deterministicSearchDone);
        completedFraction = codec.serialize(completedFraction);
    }
}

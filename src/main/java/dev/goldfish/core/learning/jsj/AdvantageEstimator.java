package dev.goldfish.core.learning.jsj;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.learning.jsj.JsjTuning.AdvantageTuning;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.Arrays;

/**
 * Every-visit Monte Carlo estimates of the advantage Q(m, a) − V(m) (Jaakkola, Singh and Jordan, 1995, section 3),
 * computed in one backward pass over a batch.
 *
 * <p>The paper discounts the tail of a return to 0. This class uses the λ-return instead, which bootstraps from V of
 * later agent states, so credit that the observations can represent propagates beyond the horizon. An
 * {@link EligibilityTrace} per environment adds the rewards of later batches to the last steps of a batch.
 */
final class AdvantageEstimator implements Checkpointable {
    private static final AdvantageTuning TUNING = JsjTuning.DEFAULT.advantage();

    // Field offsets in entryStatistics.
    private static final int VALUE = 0;
    private static final int ADVANTAGE_SUM = 1;
    private static final int VISIT_COUNT = 2;
    private static final int STRIDE = 3;

    private final PolicyMemory memory;
    private final int jointActionCount;
    private final boolean isEpisodic;

    /**
     * 1 − discount, the probability that a trajectory is truncated after a step. A truncated step bootstraps from V, so
     * this fraction of V is subtracted at every step to compensate.
     */
    private final double terminationProbability;

    /**
     * Interleaved by entry: V of its agent state, and the advantage sum and visit count accumulated since the last
     * update of that agent state.
     */
    private final double[] entryStatistics;

    /** By agent state: the visits of earlier batches that traces have credited since its last update. */
    private final double[] delayedVisitCounts;

    private final double[] qValues;
    private final long[] totalVisitCounts;
    private final int[] traceSlotsByEntry;
    private EligibilityTrace[] traces = new EligibilityTrace[0];

    /** The λ-return after the current step of each environment, followed by the bootstrap values of final steps. */
    private double[] nextReturns = new double[0];

    /** By step: the index of its successor's return in {@code nextReturns}. */
    private int[] nextReturnIndices = new int[0];

    /** By environment: the entry of its last step in the current batch. */
    private int[] lastEntryIndices = new int[0];

    /** The environments that have steps in the current batch. */
    private int[] activeEnvironments = new int[0];

    private int activeEnvironmentCount;

    /** Below 1 if the last batch credited more earlier steps than it contained. Scales V updates against overshoot. */
    private double valueDamping = 1;

    private double averageReward;
    private long batchCount;

    AdvantageEstimator(PolicyMemory memory, OptimalityCriterion criterion) {
        this.memory = memory;
        this.jointActionCount = memory.getJointActionCount();
        this.isEpisodic = criterion.objective() != Objective.AVERAGE;
        this.terminationProbability = criterion.objective() == Objective.DISCOUNTED ? 1 - criterion.discount() : 0;
        this.entryStatistics = new double[STRIDE * memory.getEntryCount()];
        this.delayedVisitCounts = new double[memory.getAgentStateCount()];
        this.qValues = new double[memory.getEntryCount()];
        this.totalVisitCounts = new long[memory.getEntryCount()];
        this.traceSlotsByEntry = new int[memory.getEntryCount()];
    }

    void ensureEnvironmentCapacity(int environmentCount) {
        int previousCount = traces.length;
        if (environmentCount <= previousCount) {
            return;
        }
        traces = Arrays.copyOf(traces, environmentCount);
        nextReturns = new double[environmentCount];
        lastEntryIndices = new int[environmentCount];
        activeEnvironments = new int[environmentCount];
        for (int i = previousCount; i < environmentCount; i++) {
            traces[i] = new EligibilityTrace();
        }
    }

    /** Adds the advantages of a batch to the sums. Eligibility decays to 1/e over {@code traceHorizon} steps. */
    void accumulateAdvantages(RolloutBuffer batch, double traceHorizon) {
        double boundariesPerStep = (double) traces.length / batch.length;
        boolean usesTraces = TUNING.maxTracedSegmentHorizons() * boundariesPerStep
                > 1 / traceHorizon + TUNING.terminationWeight() * terminationProbability;
        // Without traces, batch boundaries also truncate credit, so λ is increased to preserve the mean horizon.
        double lambda = Math.min(1, 1 - 1 / traceHorizon + (usesTraces ? 0 : boundariesPerStep));
        if (++batchCount == 1 && terminationProbability > 0) {
            initializeValues(batch);
        }
        extendTraces(batch, lambda, usesTraces ? 1 : 0);
        updateAverageReward(batch);
        assignNextReturnIndices(batch);
        runBackwardPass(batch, lambda);
        double eligibilitySum = 0;
        for (int i = 0; i < activeEnvironmentCount; i++) {
            eligibilitySum += applyTraceCredit(activeEnvironments[i]);
        }
        valueDamping = batch.length / Math.max(batch.length, eligibilitySum);
    }

    /** Sets every V to the discounted return of the batch's mean reward. */
    private void initializeValues(RolloutBuffer batch) {
        double initialValue = batch.sumRewards() / batch.length / terminationProbability;
        for (int offset = VALUE; offset < entryStatistics.length; offset += STRIDE) {
            entryStatistics[offset] = initialValue;
        }
    }

    /**
     * The rate approaches 1 for a batch of many short segments, because a reward change that is common to all
     * environments is not caused by their earlier actions.
     */
    private void updateAverageReward(RolloutBuffer batch) {
        if (!isEpisodic) {
            double rate = Math.max(
                    TUNING.minAverageRewardRate(),
                    Math.max(1.0 / (double) batchCount, (double) activeEnvironmentCount / batch.length));
            averageReward += rate * (batch.sumRewards() / batch.length - averageReward);
        }
    }

    /** Appends each environment's last steps to its trace, and bootstraps its return from V of its last agent state. */
    private void extendTraces(RolloutBuffer batch, double lambda, double initialEligibility) {
        activeEnvironmentCount = 0;
        for (int step = batch.length - 1, pendingCount = traces.length; step >= 0 && pendingCount > 0; step--) {
            int environmentIndex = batch.environmentIndices[step];
            EligibilityTrace trace = traces[environmentIndex];
            if (trace.previousSize < 0) {
                activeEnvironments[activeEnvironmentCount++] = environmentIndex;
                trace.previousSize = trace.size;
                trace.batchDecay = initialEligibility;
                pendingCount -= initialEligibility == 0 ? 1 : 0;
                lastEntryIndices[environmentIndex] = batch.entryIndices[step];
                nextReturns[environmentIndex] = entryStatistics[STRIDE * batch.entryIndices[step] + VALUE];
            }
            if (trace.batchDecay == 0) {
                continue;
            }
            if (trace.batchDecay < TUNING.minEligibility() || endsReturn(batch.stepTypes[step])) {
                trace.batchDecay = 0;
                pendingCount--;
            } else {
                trace.addEntry(batch.entryIndices[step], batch.importanceWeights[step] * trace.batchDecay);
                trace.batchDecay *= lambda;
            }
        }
    }

    /** Maps a step that ends a return to a separate bootstrap value, and any other step to its environment's return. */
    private void assignNextReturnIndices(RolloutBuffer batch) {
        if (nextReturnIndices.length < batch.length) {
            nextReturnIndices = new int[batch.length];
        }
        if (nextReturns.length < traces.length + batch.finalStepIndices.size()) {
            nextReturns = Arrays.copyOf(nextReturns, traces.length + 2 * batch.finalStepIndices.size());
        }
        System.arraycopy(batch.environmentIndices, 0, nextReturnIndices, 0, batch.length);
        for (int i = 0; i < batch.finalStepIndices.size(); i++) {
            int step = batch.finalStepIndices.get(i);
            if (step < batch.length && endsReturn(batch.stepTypes[step])) {
                double value = entryStatistics[STRIDE * batch.entryIndices[step] + VALUE];
                nextReturnIndices[step] = traces.length + i;
                nextReturns[traces.length + i] =
                        batch.stepTypes[step] == RolloutBuffer.TRUNCATED ? value : terminationProbability * value;
            }
        }
    }

    private void runBackwardPass(RolloutBuffer batch, double lambda) {
        double[] statistics = entryStatistics;
        double[] returns = nextReturns;
        double valueWeight = 1 + terminationProbability;
        double rewardBaseline = averageReward;
        for (int step = batch.length - 1; step >= 0; step--) {
            int offset = STRIDE * batch.entryIndices[step];
            double value = statistics[offset + VALUE];
            double advantage =
                    batch.rewards[step] - rewardBaseline - valueWeight * value + returns[nextReturnIndices[step]];
            double weight = batch.importanceWeights[step];
            statistics[offset + ADVANTAGE_SUM] += weight * advantage;
            statistics[offset + VISIT_COUNT] += weight;
            returns[batch.environmentIndices[step]] = value + lambda * advantage;
        }
    }

    private boolean endsReturn(byte stepType) {
        return stepType != RolloutBuffer.CONTINUING && (isEpisodic || stepType == RolloutBuffer.TRUNCATED);
    }

    /**
     * Credits the bootstrap error to the trace entries of earlier batches, and returns the sum of their eligibility.
     */
    private double applyTraceCredit(int environmentIndex) {
        EligibilityTrace trace = traces[environmentIndex];
        // Uses the current V. With the V of the previous batch, short segments would amplify every change of V.
        double bootstrapError =
                nextReturns[environmentIndex] - entryStatistics[STRIDE * trace.bootstrapEntryIndex + VALUE];
        double eligibilitySum = 0;
        for (int i = 0; i < trace.previousSize; i++) {
            eligibilitySum += trace.eligibilities[i];
            delayedVisitCounts[trace.entryIndices[i] / jointActionCount] +=
                    trace.eligibilities[i] * (1 - trace.batchDecay);
            entryStatistics[STRIDE * trace.entryIndices[i] + ADVANTAGE_SUM] += trace.eligibilities[i] * bootstrapError;
        }
        trace.applyDecay(traceSlotsByEntry);
        trace.bootstrapEntryIndex = lastEntryIndices[environmentIndex];
        trace.previousSize = -1;
        return eligibilitySum;
    }

    /** Clears an environment's trace, so that its earlier steps receive no further credit. */
    void resetTrace(int environmentIndex) {
        ensureEnvironmentCapacity(environmentIndex + 1);
        traces[environmentIndex].size = 0;
    }

    double getAccumulatedVisitCount(int agentState) {
        double visitCount = 0;
        for (int entry = agentState * jointActionCount; entry < (agentState + 1) * jointActionCount; entry++) {
            visitCount += entryStatistics[STRIDE * entry + VISIT_COUNT];
        }
        return visitCount;
    }

    /**
     * Writes the advantage sums of an agent state to {@code advantages}, updates its V and Q, and resets its sums.
     *
     * @param visitCount the result of {@link #getAccumulatedVisitCount}
     * @param usesEmpiricalBaseline whether the baseline is the mean return of the accumulated visits instead of V
     */
    void consumeAdvantages(
            int agentState,
            double visitCount,
            boolean usesEmpiricalBaseline,
            double valueLearningRate,
            double[] advantages) {
        int firstEntry = agentState * jointActionCount;
        double advantageSum = 0;
        long previousVisitCount = 0;
        for (int entry = firstEntry; entry < firstEntry + jointActionCount; entry++) {
            advantageSum += entryStatistics[STRIDE * entry + ADVANTAGE_SUM];
            previousVisitCount += totalVisitCounts[entry];
        }
        double value = entryStatistics[STRIDE * firstEntry + VALUE];
        double meanAdvantage = advantageSum / visitCount;
        // The sum can include delayed credit of many more visits than visitCount. V must not overshoot their mean.
        double valueError = advantageSum / Math.max(visitCount, valueLearningRate * delayedVisitCounts[agentState]);
        delayedVisitCounts[agentState] = 0;
        double valueRate = Math.max(valueLearningRate, visitCount / (visitCount + (double) previousVisitCount));
        double nextValue = value + valueDamping * valueRate * valueError;
        for (int entry = firstEntry; entry < firstEntry + jointActionCount; entry++) {
            int offset = STRIDE * entry;
            double entryVisits = entryStatistics[offset + VISIT_COUNT];
            double entrySum = entryStatistics[offset + ADVANTAGE_SUM];
            advantages[entry - firstEntry] = entrySum - (usesEmpiricalBaseline ? entryVisits * meanAdvantage : 0);
            if (entryVisits > 0) {
                double maxHistoryVisits = Math.max(TUNING.minQHistoryVisits(), TUNING.qHistoryRatio() * entryVisits);
                double qRate =
                        entryVisits / (entryVisits + Math.min((double) totalVisitCounts[entry], maxHistoryVisits));
                qValues[entry] += qRate * (value + entrySum / entryVisits - qValues[entry]);
                totalVisitCounts[entry] += (long) Math.ceil(entryVisits);
            }
            entryStatistics[offset + VALUE] = nextValue;
            entryStatistics[offset + ADVANTAGE_SUM] = 0;
            entryStatistics[offset + VISIT_COUNT] = 0;
        }
    }

    QValues getQValues() {
        long[] visitCounts = totalVisitCounts.clone();
        double[] values = qValues.clone();
        for (int entry = 0; entry < visitCounts.length; entry++) {
            int offset = STRIDE * entry;
            double entryVisits = entryStatistics[offset + VISIT_COUNT];
            if (visitCounts[entry] == 0 && entryVisits > 0) {
                values[entry] = entryStatistics[offset + VALUE] + entryStatistics[offset + ADVANTAGE_SUM] / entryVisits;
            }
            visitCounts[entry] += (long) Math.ceil(entryVisits);
        }
        return new QValues(memory, values, visitCounts);
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        codec.serialize(entryStatistics);
        codec.serialize(delayedVisitCounts);
        codec.serialize(qValues);
        codec.serialize(totalVisitCounts);
        averageReward = codec.serialize(averageReward);
        batchCount = codec.serialize(batchCount);
        ensureEnvironmentCapacity(codec.serialize(traces.length));
        for (EligibilityTrace trace : traces) {
            trace.serialize(codec);
        }
    }
}

package dev.goldfish.core.model;

import dev.goldfish.core.policy.BehaviorPolicy;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.rollout.RolloutBuffer;
import dev.goldfish.core.rollout.RolloutCollector;
import java.util.function.Consumer;

/** Samples trajectories of a fixed policy: for Monte Carlo evaluation, validation of candidates, and simulations. */
public final class PolicyRollout {
    private static final int MAX_BATCH_SIZE = 4096;

    private final Simulator simulator;
    private final RolloutCollector collector;
    private final int batchSize;

    public PolicyRollout(
            Problem problem,
            Policy policy,
            OptimalityCriterion criterion,
            int environmentCount,
            long simulatorSeed,
            long samplingSeed) {
        simulator = problem.createSimulator(environmentCount, simulatorSeed);
        collector =
                new RolloutCollector(simulator, new BehaviorPolicy(policy), environmentCount, criterion, samplingSeed);
        batchSize = MAX_BATCH_SIZE - MAX_BATCH_SIZE % environmentCount;
    }

    /** Samples {@code stepCount} steps over all environments. Only discounting truncates a trajectory. */
    public void sampleSteps(long stepCount, Consumer<RolloutBuffer> batchConsumer) {
        sampleSteps(stepCount, Double.POSITIVE_INFINITY, batchConsumer);
    }

    /** The parameters are those of {@link RolloutCollector#collectSteps}. The buffer is reused between batches. */
    public void sampleSteps(long stepCount, double meanTrajectoryLength, Consumer<RolloutBuffer> batchConsumer) {
        for (long remaining = stepCount; remaining > 0; remaining -= batchSize) {
            batchConsumer.accept(collector.collectSteps((int) Math.min(batchSize, remaining), meanTrajectoryLength));
        }
    }

    /** Returns the estimate of the objective's value from all steps so far. */
    public double getValueEstimate() {
        return collector.getReturnEstimator().getEstimate();
    }

    /** Returns the hidden state in which an environment takes its next step. */
    public String getStateName(int environmentIndex) {
        return simulator.getStateName(environmentIndex);
    }
}

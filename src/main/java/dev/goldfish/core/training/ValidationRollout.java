package dev.goldfish.core.training;

import dev.goldfish.core.model.PolicyRollout;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.Objective;

/**
 * A Monte Carlo estimate of a policy's value from newly sampled steps, so that policies can be compared without a
 * model. Rollouts with the same seed use common random numbers, which reduces the variance of their difference. The
 * standard error is estimated by the method of batch means.
 */
final class ValidationRollout {
    private static final int BATCH_COUNT = 16;
    private static final int MAX_ENVIRONMENT_COUNT = 32;

    /** Absorbing states and slow mixing affect the average reward only in long trajectories. */
    private static final int STEPS_PER_ENVIRONMENT = 5000;

    private final double[] batchMeans = new double[BATCH_COUNT];
    private final double valueEstimate;

    ValidationRollout(TrainingContext context, Policy policy, long stepCount, long seed) {
        boolean isAverageObjective = context.criterion().objective() == Objective.AVERAGE;
        int stepsPerEnvironment = isAverageObjective ? STEPS_PER_ENVIRONMENT : STEPS_PER_ENVIRONMENT / 2;
        int environmentCount = Math.clamp(stepCount / stepsPerEnvironment, 1, MAX_ENVIRONMENT_COUNT);
        var rollout = new PolicyRollout(context.problem(), policy, context.criterion(), environmentCount, seed, ~seed);
        double meanTrajectoryLength = Math.max(1, (double) stepCount / environmentCount);
        long startStep = 0;
        for (int batch = 0; batch < BATCH_COUNT; batch++) {
            long endStep = batch == BATCH_COUNT - 1
                    ? stepCount
                    : stepCount * (batch + 1) / BATCH_COUNT / environmentCount * environmentCount;
            double previousSum = startStep == 0 ? 0 : rollout.getValueEstimate() * batch;
            rollout.sampleSteps(endStep - startStep, meanTrajectoryLength, _ -> {});
            batchMeans[batch] = rollout.getValueEstimate() * (batch + 1) - previousSum;
            startStep = endStep;
        }
        valueEstimate = rollout.getValueEstimate();
    }

    double getValueEstimate() {
        return valueEstimate;
    }

    /** Whether the paired difference exceeds {@code standardErrorCount} of its standard errors. */
    boolean isSignificantlyBetterThan(ValidationRollout other, double standardErrorCount) {
        double difference = valueEstimate - other.valueEstimate;
        double sumOfSquares = 0;
        for (int batch = 0; batch < BATCH_COUNT; batch++) {
            double deviation = batchMeans[batch] - other.batchMeans[batch] - difference;
            sumOfSquares += deviation * deviation;
        }
        return difference > standardErrorCount * Math.sqrt(sumOfSquares / (BATCH_COUNT * (BATCH_COUNT - 1)));
    }
}

package dev.goldfish.core.solving;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.solving.ExactSearchConfig.AscentTerminationConfig;
import dev.goldfish.core.solving.ExactSearchConfig.ExponentiatedStepConfig;
import dev.goldfish.core.solving.ExactSearchConfig.ProjectedStepConfig;
import java.util.Arrays;

/**
 * Maximizes one objective, with one policy evaluation per step. Optional exponentiated gradient steps (Kivinen and
 * Warmuth, 1997) come first, because they set no probability to 0. Spectral projected gradient steps (Birgin, Martínez
 * and Raydan, 2000) follow, which converge faster and reach probabilities of exactly 0.
 */
final class GradientAscent implements Checkpointable {
    private static final ExponentiatedStepConfig EXPONENTIATED = ExactSearchConfig.DEFAULT.exponentiatedStep();
    private static final ProjectedStepConfig PROJECTED = ExactSearchConfig.DEFAULT.projectedStep();
    private static final AscentTerminationConfig TERMINATION = ExactSearchConfig.DEFAULT.ascentTermination();

    private final SearchProblem searchProblem;
    private final GradientEvaluator evaluator;
    private final SimplexUpdates updates;

    private SurrogateObjective objective;
    private EvaluatedPolicy current = EvaluatedPolicy.NONE;
    private double[] qValues = {};
    private EvaluatedPolicy best = EvaluatedPolicy.NONE;
    /** The line search is nonmonotone: a step may decrease the value, but not below the minimum of these. */
    private final double[] recentValues = new double[PROJECTED.historyLength()];

    private boolean initialized;
    private int remainingExponentiatedSteps;
    private int projectedStepCount;
    private double stepSize;
    private double initialValue;
    private double valueAtLastCheck;
    /** The increase of the best value between the last two checks. */
    private double progress;

    GradientAscent(SearchProblem searchProblem, GradientEvaluator evaluator) {
        this.searchProblem = searchProblem;
        this.evaluator = evaluator;
        updates = new SimplexUpdates(searchProblem);
        objective = searchProblem.getTrueObjective();
    }

    void reset(double[] policy, SurrogateObjective objective, boolean useExponentiatedSteps) {
        this.objective = objective;
        current = new EvaluatedPolicy(policy, Double.NEGATIVE_INFINITY, new double[0]);
        best = current;
        initialized = false;
        remainingExponentiatedSteps = useExponentiatedSteps ? EXPONENTIATED.stepCount() : 0;
        projectedStepCount = 0;
        progress = 0;
    }

    SurrogateObjective getObjective() {
        return objective;
    }

    /** Returns the best policy since {@link #reset}. */
    EvaluatedPolicy getBestPolicy() {
        return best;
    }

    /**
     * Evaluates one policy, and returns whether the ascent should continue.
     *
     * @param incumbentValue the ascent stops early if it is unlikely to exceed this value
     */
    boolean takeStep(double incumbentValue) {
        if (!initialized) {
            return evaluateInitialPolicy();
        }
        if (remainingExponentiatedSteps > 0) {
            takeExponentiatedStep();
            return true;
        }
        return takeProjectedStep(incumbentValue);
    }

    private boolean evaluateInitialPolicy() {
        initialValue = evaluator.computeValue(current.probabilities(), objective);
        if (!Double.isFinite(initialValue)) {
            return false;
        }
        initialized = true;
        acceptPolicy(current.probabilities(), initialValue);
        resetLineSearch(EXPONENTIATED.initialStepSize());
        return true;
    }

    private void takeExponentiatedStep() {
        double[] candidate = updates.applyExponentiatedGradient(current.probabilities(), qValues, stepSize);
        double value = evaluator.computeValue(candidate, objective);
        boolean improved = value > current.value();
        if (improved) {
            acceptPolicy(candidate, value);
        }
        remainingExponentiatedSteps--;
        resetLineSearch(
                improved
                        ? Math.min(EXPONENTIATED.growthFactor() * stepSize, EXPONENTIATED.maxStepSize())
                        : stepSize / EXPONENTIATED.shrinkDivisor());
    }

    /** Sets the step size to {@code exponentiatedStepSize}, or to the first projected one if that phase is next. */
    private void resetLineSearch(double exponentiatedStepSize) {
        double totalOccupancy = Arrays.stream(current.occupancy()).sum();
        double gap = updates.computeImprovementGap(current.probabilities(), getGradient())
                + searchProblem.computeTolerance(current.value());
        stepSize = remainingExponentiatedSteps > 0
                ? exponentiatedStepSize
                : PROJECTED.initialStepScale() * totalOccupancy / Math.max(gap, SimplexUpdates.MIN_DENOMINATOR);
        valueAtLastCheck = current.value();
        Arrays.fill(recentValues, current.value());
    }

    private boolean takeProjectedStep(double incumbentValue) {
        double[] origin = current.probabilities();
        double[] candidate = updates.applyProjectedGradient(origin, qValues, stepSize);
        double predictedIncrease = updates.computeDirectionalDerivative(origin, candidate, getGradient());
        double value = evaluator.computeValue(candidate, objective);
        double tolerance = searchProblem.computeTolerance(current.value());
        double referenceValue = Arrays.stream(recentValues).min().orElseThrow();
        if (value + tolerance >= referenceValue + PROJECTED.sufficientIncrease() * predictedIncrease) {
            double squaredDistance = updates.computeSquaredDistance(origin, candidate, getGradient());
            acceptPolicy(candidate, value);
            // The spectral step size of Barzilai and Borwein (1988).
            double curvature =
                    predictedIncrease - updates.computeDirectionalDerivative(origin, candidate, getGradient());
            stepSize = curvature > 0
                    ? Math.min(squaredDistance / curvature, PROJECTED.maxGrowthFactor() * stepSize)
                    : PROJECTED.convexGrowthFactor() * stepSize;
            recentValues[projectedStepCount++ % recentValues.length] = value;
            return predictedIncrease > tolerance
                    && (projectedStepCount % TERMINATION.checkInterval() != 0 || checkProgress(incumbentValue));
        }
        // Backtrack to the maximum of the interpolating quadratic.
        double backtrackFactor = predictedIncrease / (2 * (predictedIncrease - (value - current.value())));
        stepSize *= backtrackFactor > PROJECTED.minBacktrackFactor()
                ? Math.min(PROJECTED.maxBacktrackFactor(), backtrackFactor)
                : PROJECTED.minBacktrackFactor();
        return predictedIncrease > tolerance;
    }

    /** Records the progress since the last check, and returns whether the ascent should continue. */
    private boolean checkProgress(double incumbentValue) {
        double previousProgress = progress;
        progress = best.value() - valueAtLastCheck;
        valueAtLastCheck = best.value();
        double totalIncrease = best.value() - initialValue;
        double requiredProgress = objective.equals(searchProblem.getTrueObjective())
                ? Math.max(
                        (incumbentValue - best.value()) / TERMINATION.extrapolatedCheckCount(),
                        TERMINATION.minRelativeProgress() * Math.min(totalIncrease, Math.abs(best.value())))
                : TERMINATION.minSurrogateProgress() * totalIncrease;
        return projectedStepCount < TERMINATION.maxStepCount()
                && (progress > previousProgress || progress > requiredProgress);
    }

    private void acceptPolicy(double[] policy, double value) {
        PolicyGradient gradient = evaluator.computeGradient();
        current = new EvaluatedPolicy(policy, value, gradient.occupancy());
        qValues = gradient.qValues();
        // On a tie the later policy is preferred: it has less residual probability on irreversible actions.
        best = value + searchProblem.computeTolerance(value) >= best.value() ? current : best;
    }

    private PolicyGradient getGradient() {
        return new PolicyGradient(current.occupancy(), qValues);
    }

    @Override
    public void serialize(CheckpointCodec codec) {
        objective = new SurrogateObjective(
                codec.serialize(objective.terminationProbability()), codec.serialize(objective.penaltyRelaxation()));
        current = current.serialize(codec);
        qValues = codec.serializeResizable(qValues);
        best = best.serialize(codec);
        codec.serialize(recentValues);
        initialized = codec.serialize(initialized);
        remainingExponentiatedSteps = codec.serialize(remainingExponentiatedSteps);
        projectedStepCount = codec.serialize(projectedStepCount);
        stepSize = codec.serialize(stepSize);
        initialValue = codec.serialize(initialValue);
        valueAtLastCheck = codec.serialize(valueAtLastCheck);
        progress = codec.serialize(progress);
    }
}

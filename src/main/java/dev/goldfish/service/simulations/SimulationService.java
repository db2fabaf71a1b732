package dev.goldfish.service.simulations;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.random.Seeds;
import dev.goldfish.service.evaluations.PolicyResolver;
import dev.goldfish.service.platform.LimitProperties;
import dev.goldfish.service.problems.ProblemResolver;
import java.io.IOException;
import java.util.Objects;
import org.apache.commons.lang3.function.FailableConsumer;
import org.springframework.stereotype.Service;

/** Runs simulations within the step limit and the heap budget. */
@Service
class SimulationService {
    private static final long DEFAULT_STEP_COUNT = 100;
    private static final int HEAP_BYTES_PER_STEP = 200;

    private final ProblemResolver problemResolver;
    private final PolicyResolver policyResolver;
    private final int maxStepCount;

    SimulationService(ProblemResolver problemResolver, PolicyResolver policyResolver, LimitProperties limits) {
        this.problemResolver = problemResolver;
        this.policyResolver = policyResolver;
        this.maxStepCount = limits.simulationSteps();
    }

    /**
     * Passes the trajectory to {@code responseWriter} before releasing the heap reservation, so that it counts against
     * the budget while a slow client reads it.
     */
    void simulatePolicy(SimulationRequest request, FailableConsumer<Simulation, IOException> responseWriter) {
        int stepCount = checkStepLimit(Objects.requireNonNullElse(request.steps(), DEFAULT_STEP_COUNT));
        long seed = Seeds.resolveSeed(request.seed());
        problemResolver.runWithProblem(request, (problem, heapAccount) -> {
            double samplingTableBytes = ProblemResolver.computeSizeInBytes(problem);
            heapAccount.reserveBytes(samplingTableBytes + (double) HEAP_BYTES_PER_STEP * stepCount);
            Policy policy = policyResolver.resolvePolicy(request.policy(), problem, heapAccount);
            Simulation simulation = Simulation.run(problem, policy, stepCount, seed);
            responseWriter.accept(simulation);
            return simulation;
        });
    }

    private int checkStepLimit(long stepCount) {
        if (stepCount > maxStepCount) {
            throw InvalidInputException.ofExceededLimit(
                    "The simulation has",
                    (double) stepCount,
                    "steps",
                    maxStepCount,
                    "goldfish.limits.simulation-steps");
        }
        return (int) stepCount;
    }
}

package dev.goldfish.service.sessions.work;

import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.solving.ExactSearch;
import dev.goldfish.core.training.Algorithm;
import dev.goldfish.core.training.MemorySize;
import dev.goldfish.core.training.Training;
import dev.goldfish.service.problems.ProblemResolver;
import dev.goldfish.service.sessions.PolicySnapshot;
import dev.goldfish.service.sessions.SessionRequest;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A session request with its problem and initial policy resolved. It estimates heap usage before any allocation. */
record TrainingSpec(
        SessionRequest request, Problem problem, @Nullable Policy initialPolicy, Limits limits) {
    /** Covers a learner's tables for one restart, and their copies while a checkpoint is written. */
    private static final double HEAP_BYTES_PER_POLICY_ENTRY = 200;

    TrainingSpec withRequest(SessionRequest newRequest) {
        return new TrainingSpec(newRequest, problem, initialPolicy, limits);
    }

    /** Covers learning and the evaluation of a memoryless policy, whose chain is about as large as the sampling tables. */
    double estimateHeapBytes() {
        return estimateLearningHeapBytes() + ProblemResolver.estimateSamplingHeapBytes(problem);
    }

    double estimateLearningHeapBytes() {
        Algorithm algorithm = Objects.requireNonNullElse(request.algorithm(), Algorithm.JSJ);
        double bytesPerRestart = estimateTableHeapBytes() + algorithm.estimateBytesPerRestart(request.toSettings());
        double searchBytes = algorithm.usesSampling()
                ? bytesPerRestart * Objects.requireNonNullElse(request.restarts(), 1)
                : ExactSearch.estimateSizeInBytes(problem, resolveMemory());
        return ProblemResolver.estimateSamplingHeapBytes(problem) + searchBytes;
    }

    /** A training at step 0 has the tables of one restart, and writes no checkpoint. */
    double estimateInitialHeapBytes() {
        return ProblemResolver.computeSizeInBytes(problem) + estimateTableHeapBytes() / 2;
    }

    /** Covers a snapshot and its serialized form. */
    double estimateSnapshotLoadingHeapBytes() {
        return 2.0 * PolicySnapshot.ENTRY_BYTES * resolveMemory().getEntryCount();
    }

    private double estimateTableHeapBytes() {
        return HEAP_BYTES_PER_POLICY_ENTRY * resolveMemory().getEntryCount();
    }

    PolicySnapshot createPolicySnapshot(Training training, long version) {
        Policy policy = training.getPolicy();
        // Version 0 is created for a request, which reserves no heap for a Markov chain.
        BitSet relevantAgentStates =
                version == 0 ? null : training.findRelevantAgentStates(policy).orElse(null);
        return new PolicySnapshot(
                version, policy, training.getQValues(), problem.getObjectiveSense(), relevantAgentStates);
    }

    private PolicyMemory resolveMemory() {
        return MemorySize.resolveMemory(request.memory(), initialPolicy, problem.getSpaces(), limits);
    }
}

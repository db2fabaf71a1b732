package dev.goldfish.service.evaluations;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.service.evaluations.PolicySource.SessionReference;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Converts the {@code policy} field of a request to a {@link Policy}. */
@Component
public class PolicyResolver {
    private static final int HEAP_BYTES_PER_ENTRY = 32;

    private final Limits limits;
    private final SessionPolicyProvider sessionPolicyProvider;

    PolicyResolver(Limits limits, SessionPolicyProvider sessionPolicyProvider) {
        this.limits = limits;
        this.sessionPolicyProvider = sessionPolicyProvider;
    }

    /** Returns the uniform memoryless policy if {@code source} is null. */
    public Policy resolvePolicy(@Nullable PolicySource source, Problem problem, HeapAccount heapAccount) {
        Policy policy = switch (source) {
            case null -> Policy.createUniform(Memoryless.of(problem.getSpaces(), limits));
            case PolicySource(SessionReference(String sessionId)) -> copySessionPolicy(sessionId, problem, heapAccount);
            default -> source.requirePolicyDocument().toPolicy(problem, limits.withHeap(heapAccount));
        };
        reservePolicy(policy, heapAccount);
        return policy;
    }

    /** The session may index its names in another order than {@code problem}, so a document matches them. */
    private Policy copySessionPolicy(String sessionId, Problem problem, HeapAccount heapAccount) {
        Policy sessionPolicy = sessionPolicyProvider.getLatestPolicy(sessionId);
        reservePolicy(sessionPolicy, heapAccount);
        try {
            return PolicyDocument.of(sessionPolicy, null, null).toPolicy(problem, limits.withHeap(heapAccount));
        } catch (InvalidInputException e) {
            throw e.withLocation("In the policy of session " + sessionId);
        }
    }

    private static void reservePolicy(Policy policy, HeapAccount heapAccount) {
        heapAccount.reserveBytes(
                (double) HEAP_BYTES_PER_ENTRY * policy.getMemory().getEntryCount());
    }
}

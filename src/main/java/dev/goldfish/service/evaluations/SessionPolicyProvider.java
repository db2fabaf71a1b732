package dev.goldfish.service.evaluations;

import dev.goldfish.core.policy.Policy;

/** Resolves a {@link PolicySource.SessionReference}. The sessions package implements it, as it depends on this one. */
public interface SessionPolicyProvider {
    /** Returns the policy that the session's {@code /policy} endpoint serves. */
    Policy getLatestPolicy(String sessionId);
}

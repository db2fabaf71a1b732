package dev.goldfish.core.pomdp;

import dev.goldfish.core.error.InvalidInputException;

/**
 * Resource limits of a task. Sizes are checked before allocation, as doubles, so that products cannot overflow.
 *
 * @param maxStateCount the limit on each of a model's states, actions and observations
 * @param maxEntryCount the limit on a model's non-zero entries
 * @param maxPolicyEntryCount the limit on agent states times joint actions
 * @param heap the account for the task's allocations
 */
public record Limits(int maxStateCount, long maxEntryCount, int maxPolicyEntryCount, HeapAccount heap) {
    public static final Limits DEFAULT = new Limits(1_000_000, 50_000_000, 1_000_000);

    public Limits(int maxStateCount, long maxEntryCount, int maxPolicyEntryCount) {
        this(maxStateCount, maxEntryCount, maxPolicyEntryCount, HeapAccount.UNLIMITED);
    }

    public Limits withHeap(HeapAccount heap) {
        return new Limits(maxStateCount, maxEntryCount, maxPolicyEntryCount, heap);
    }

    /** {@code itemType} is "states", "actions" or "observations". Readers pass running counts, hence "at least". */
    public void checkItemCount(double count, String itemType) {
        if (count > maxStateCount) {
            throw InvalidInputException.ofExceededLimit(
                    "The model has at least", count, itemType, maxStateCount, "goldfish.limits.states");
        }
    }

    public void checkEntryCount(double count) {
        if (count > maxEntryCount) {
            throw InvalidInputException.ofExceededLimit(
                    "The model has at least", count, "non-zero entries", maxEntryCount, "goldfish.limits.entries");
        }
    }

    public void checkPolicyEntryCount(double count) {
        if (count > maxPolicyEntryCount) {
            throw InvalidInputException.ofExceededLimit(
                    "The policy would have",
                    count,
                    "cells (rows times columns)",
                    maxPolicyEntryCount,
                    "goldfish.limits.policy-cells");
        }
    }
}

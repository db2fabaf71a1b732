package dev.goldfish.core.formats.table;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.pomdp.Limits;

/**
 * Enforces the limits for one parse, and reports the memory of its rules and matrices to the heap account. The model's
 * entry count is known only at the end, so stored rules and lookups have separate limits, derived from the entry limit.
 */
public final class ParseBudget {
    private static final String ENTRY_LIMIT_SETTING = "goldfish.limits.entries";
    private static final int BYTES_PER_RULE = 48;

    private final Limits limits;
    private final long maxRuleCount;
    private final long maxLookupCount;
    private long ruleCount;
    private double lookupCount;

    public ParseBudget(Limits limits) {
        this.limits = limits;
        double maxEntryCount = (double) limits.maxEntryCount();
        this.maxRuleCount = (long) Math.min(2 * maxEntryCount + 100_000, Integer.MAX_VALUE / 2.0);
        this.maxLookupCount = (long) (10 * maxEntryCount + 100_000_000);
    }

    public Limits getLimits() {
        return limits;
    }

    public void checkEntryCount(double entryCount) {
        limits.checkEntryCount(entryCount);
    }

    /** Accounts for one stored rule or buffered value. */
    public void reserveRule() {
        limits.heap().reserveBytes(BYTES_PER_RULE);
        if (++ruleCount > maxRuleCount) {
            throw InvalidInputException.ofExceededLimit(
                    "The file assigns at least",
                    (double) ruleCount,
                    "table entries",
                    maxRuleCount,
                    "twice " + ENTRY_LIMIT_SETTING);
        }
    }

    /** Accounts for {@code count} lookups before they are performed. */
    public void reserveLookups(double count) {
        lookupCount += count;
        if (lookupCount > maxLookupCount) {
            throw InvalidInputException.ofExceededLimit(
                    "Resolving the model's wildcards would require at least",
                    lookupCount,
                    "lookups",
                    maxLookupCount,
                    "derived from " + ENTRY_LIMIT_SETTING);
        }
    }

    /** Reserves the memory of a {@link CsrMatrix}. */
    public void reserveMatrix(double rowCount, double entryCount) {
        limits.heap().reserveBytes(CsrMatrix.estimateSizeInBytes(rowCount, entryCount));
    }

    /** Reserves the memory that a model allocates in addition to {@code dynamics}, mainly for its reward table. */
    void reserveModelTables(
            Dynamics dynamics, int actionCount, double rewardCount, boolean rewardsDependOnObservation) {
        int transitionRowCount = dynamics.transitions().getRowCount();
        limits.heap()
                .reserveBytes(Double.BYTES * (rewardCount + transitionRowCount)
                        + (rewardsDependOnObservation ? Integer.BYTES * rewardCount : 0));
        CsrMatrix emissions = dynamics.emissions();
        if (emissions.getRowCount() == transitionRowCount) {
            // If the emissions are equal for all actions, the model stores a copy of one action's rows.
            double emissionBytes = CsrMatrix.estimateSizeInBytes(emissions.getRowCount(), emissions.getEntryCount());
            limits.heap().reserveBytes(emissionBytes / actionCount);
        }
    }
}

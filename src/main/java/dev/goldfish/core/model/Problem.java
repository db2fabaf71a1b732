package dev.goldfish.core.model;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.OptimalityCriterion;
import dev.goldfish.core.pomdp.Spaces;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A POMDP that can be simulated. Implementations are immutable and thread-safe. */
public interface Problem {
    Spaces getSpaces();

    /** Creates a simulator of {@code environmentCount} independent environments, at most 512. */
    Simulator createSimulator(int environmentCount, long seed);

    /**
     * Returns tabular models whose values sum to this problem's value: one for a model file, one per server for the
     * queue, and none if the states cannot be enumerated.
     */
    List<Model> getSubmodels();

    /** Returns an upper bound of the heap that the next call of {@link #getSubmodels} allocates. */
    default double estimateUnbuiltSubmodelBytes() {
        return 0;
    }

    default double getDiscount() {
        return 1;
    }

    default ObjectiveSense getObjectiveSense() {
        return ObjectiveSense.REWARD;
    }

    default boolean hasTerminalState() {
        return false;
    }

    /**
     * Returns the settings that Williams and Singh (1998) used for this problem, or null if it is not in that paper.
     */
    default @Nullable PaperSettings getPaperSettings() {
        return null;
    }

    /** Validates the requested objective and discount. A null argument defaults to this problem's value. */
    default OptimalityCriterion resolveCriterion(@Nullable Objective objective, @Nullable Double discount) {
        double effectiveDiscount = discount != null ? discount : objective == Objective.TOTAL ? 1 : getDiscount();
        if (!(effectiveDiscount >= OptimalityCriterion.MIN_DISCOUNT
                && effectiveDiscount <= OptimalityCriterion.MAX_DISCOUNT)) {
            throw InvalidInputException.ofSetting("discount must be from %d to %d, not %s."
                    .formatted(OptimalityCriterion.MIN_DISCOUNT, OptimalityCriterion.MAX_DISCOUNT, effectiveDiscount));
        }
        Objective defaultObjective =
                effectiveDiscount < 1 ? Objective.DISCOUNTED : hasTerminalState() ? Objective.TOTAL : Objective.AVERAGE;
        if (objective == null || objective == defaultObjective || objective == Objective.AVERAGE) {
            return new OptimalityCriterion(objective == null ? defaultObjective : objective, effectiveDiscount);
        }
        if (objective == Objective.DISCOUNTED) {
            throw InvalidInputException.ofSetting(
                    "objective discounted needs a discount below 1, but discount is 1; set it, for example to 0.95.");
        }
        throw InvalidInputException.ofSetting(
                effectiveDiscount < 1
                        ? "objective total needs a discount of 1, not %s; omit discount, or use objective discounted."
                                .formatted(effectiveDiscount)
                        : "objective total needs a terminal state, which is absorbing with a reward of 0, and"
                                + " this problem has none; use objective average or discounted.");
    }
}

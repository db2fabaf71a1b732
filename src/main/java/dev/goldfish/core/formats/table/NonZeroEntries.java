package dev.goldfish.core.formats.table;

import dev.goldfish.core.model.AvailableActions;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import java.io.IOException;
import java.util.stream.IntStream;

/**
 * Enumerates a model's non-zero entries for export. An index is {@link WildcardRules#WILDCARD} if the value does not
 * depend on that dimension. An action that is not available in a state has no entries of its own.
 */
public final class NonZeroEntries {
    private NonZeroEntries() {}

    /** Receives an entry's value (a cost, in a cost model) and its indices in the order of {@link ModelDimensions}. */
    @FunctionalInterface
    public interface NonZeroEntryConsumer {
        void accept(double value, int... indices) throws IOException;
    }

    public static void forEachTransition(Model model, NonZeroEntryConsumer consumer) throws IOException {
        AvailableActions availableActions = AvailableActions.of(model);
        forEachMatrixEntry(
                model.getTransitions(), model.getSpaces().getActions().size(), (probability, indices) -> {
                    if (indices[0] == WildcardRules.WILDCARD || availableActions.isAvailable(indices[1], indices[0])) {
                        consumer.accept(probability, indices);
                    }
                });
    }

    public static void forEachEmission(Model model, NonZeroEntryConsumer consumer) throws IOException {
        forEachMatrixEntry(
                model.getEmissions(),
                model.getEmissions().getRowCount() / model.getStates().size(),
                consumer);
    }

    private static void forEachMatrixEntry(CsrMatrix matrix, int rowsPerState, NonZeroEntryConsumer consumer)
            throws IOException {
        for (int firstRow = 0; firstRow < matrix.getRowCount(); firstRow += rowsPerState) {
            boolean isActionIndependent = areAllRowsEqual(matrix, firstRow, rowsPerState);
            for (int action = 0; action < (isActionIndependent ? 1 : rowsPerState); action++) {
                for (int entry = matrix.getRowStart(firstRow + action);
                        entry < matrix.getRowEnd(firstRow + action);
                        entry++) {
                    consumer.accept(
                            matrix.getValue(entry),
                            isActionIndependent ? WildcardRules.WILDCARD : action,
                            firstRow / rowsPerState,
                            matrix.getColumn(entry));
                }
            }
        }
    }

    private static boolean areAllRowsEqual(CsrMatrix matrix, int firstRow, int rowCount) {
        return IntStream.range(firstRow + 1, firstRow + rowCount).allMatch(row -> matrix.areRowsEqual(firstRow, row));
    }

    /** The entries passed to {@code consumer} do not overlap. */
    public static void forEachReward(Model model, NonZeroEntryConsumer consumer) throws IOException {
        NonZeroEntryConsumer nonZeroFilter = (reward, indices) -> {
            if (reward != 0) {
                consumer.accept(model.getObjectiveSense().applySign(reward), indices);
            }
        };
        AvailableActions availableActions = AvailableActions.of(model);
        for (int state = 0; state < model.getStates().size(); state++) {
            for (int action = 0; action < model.getSpaces().getActions().size(); action++) {
                if (availableActions.isAvailable(state, action)) {
                    forEachRewardInRow(model, action, state, nonZeroFilter);
                }
            }
        }
    }

    private static void forEachRewardInRow(Model model, int action, int state, NonZeroEntryConsumer consumer)
            throws IOException {
        CsrMatrix transitions = model.getTransitions();
        int rowStart = transitions.getRowStart(model.getTransitionRow(state, action));
        int rowEnd = transitions.getRowEnd(model.getTransitionRow(state, action));
        double reward = model.getReward(rowStart, 0);
        if (IntStream.range(rowStart, rowEnd)
                .allMatch(transition -> hasConstantReward(model, action, transition, reward))) {
            consumer.accept(reward, action, state, WildcardRules.WILDCARD, WildcardRules.WILDCARD);
            return;
        }
        for (int transition = rowStart; transition < rowEnd; transition++) {
            int nextState = transitions.getColumn(transition);
            if (hasConstantReward(model, action, transition, model.getReward(transition, 0))) {
                consumer.accept(model.getReward(transition, 0), action, state, nextState, WildcardRules.WILDCARD);
                continue;
            }
            int emissionRow = model.getEmissionRow(action, nextState);
            for (int emissionOffset = 0;
                    emissionOffset < model.getEmissions().getRowLength(emissionRow);
                    emissionOffset++) {
                int observation =
                        model.getEmissions().getColumn(model.getEmissions().getRowStart(emissionRow) + emissionOffset);
                consumer.accept(model.getReward(transition, emissionOffset), action, state, nextState, observation);
            }
        }
    }

    /** Returns whether {@code transition} yields {@code reward} for every possible observation. */
    private static boolean hasConstantReward(Model model, int action, int transition, double reward) {
        int emissionRow = model.getEmissionRow(action, model.getTransitions().getColumn(transition));
        int rewardCount =
                model.hasObservationDependentRewards() ? model.getEmissions().getRowLength(emissionRow) : 1;
        return IntStream.range(0, rewardCount)
                .allMatch(emissionOffset -> model.getReward(transition, emissionOffset) == reward);
    }
}

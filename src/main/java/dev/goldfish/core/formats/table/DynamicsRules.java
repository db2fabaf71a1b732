package dev.goldfish.core.formats.table;

import dev.goldfish.core.model.AvailableActions;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Dynamics;
import dev.goldfish.core.model.RewardFunction;
import dev.goldfish.core.model.StartObservations;
import dev.goldfish.core.pomdp.Spaces;

/** The start distribution, and the transition and emission rules over the dimensions of {@link ModelDimensions}. */
public record DynamicsRules(
        CsrMatrix start, StartObservations startObservations, WildcardRules transitions, WildcardRules emissions) {
    private static final int ACTION_DIMENSION = 0;
    private static final int STATE_DIMENSION = 1;

    /** The tables of a model in which every unavailable action is a self-loop with a reward of 0. */
    public record RestrictedTables(Dynamics dynamics, RewardFunction rewards) {}

    public static CsrMatrix createUniformStart(int stateCount, ParseBudget budget) {
        budget.reserveMatrix(1, stateCount);
        CsrMatrix.CsrMatrixBuilder builder = new CsrMatrix.CsrMatrixBuilder(1, stateCount);
        for (int state = 0; state < stateCount; state++) {
            builder.addEntry(state, 1.0 / stateCount);
        }
        builder.endRow();
        return builder.build();
    }

    /** Creates the emission rules of a fully observable model, in which the observation equals the state. */
    public static WildcardRules createIdentityEmissions(ModelDimensions dimensions, ParseBudget budget) {
        WildcardRules emissions =
                new WildcardRules("O", dimensions.getEmissionDimensions(), ErrorLocator.BY_LINE_NUMBER, budget);
        emissions.putDiagonal(
                new int[] {WildcardRules.WILDCARD, WildcardRules.WILDCARD, WildcardRules.WILDCARD}, STATE_DIMENSION, 0);
        return emissions;
    }

    /**
     * Builds the matrices after checking their size against the limits, then reserves the budget for {@code rewards}.
     */
    public Dynamics build(SummedRewardRules rewards, WarningCollector warnings) {
        StochasticMatrixBuilder transitionBuilder = createTransitionBuilder(warnings);
        StochasticMatrixBuilder emissionBuilder = createEmissionBuilder(warnings);
        transitions.budget.checkEntryCount(
                (double) transitionBuilder.getEntryCount() + (double) emissionBuilder.getEntryCount());
        return createDynamics(transitionBuilder.build(), emissionBuilder.build(), rewards);
    }

    /**
     * Like {@link #build}, but overrides the rules of each action that is not {@linkplain AvailableActions available} in
     * a state. It then needs no transitions, and affects neither reachability nor whether the state is terminal.
     */
    public RestrictedTables buildRestricted(Spaces spaces, SummedRewardRules rewards, WarningCollector warnings) {
        int stateCount = transitions.dimensions.get(STATE_DIMENSION).size();
        transitions.budget.checkEntryCount(
                (double) stateCount * spaces.getActions().size());
        CsrMatrix emissionMatrix = createEmissionBuilder(warnings).build();
        AvailableActions availableActions =
                new AvailableActions(stateCount, spaces, start, startObservations, emissionMatrix);
        for (int state = 0; state < stateCount; state++) {
            for (int action = 0; action < spaces.getActions().size(); action++) {
                if (!availableActions.isAvailable(state, action)) {
                    transitions.putDiagonal(new int[] {action, state, WildcardRules.WILDCARD}, STATE_DIMENSION, 0);
                }
            }
        }
        StochasticMatrixBuilder transitionBuilder = createTransitionBuilder(warnings);
        transitions.budget.checkEntryCount((double) transitionBuilder.getEntryCount() + emissionMatrix.getEntryCount());
        return new RestrictedTables(
                createDynamics(transitionBuilder.build(), emissionMatrix, rewards),
                availableActions.maskRewards(rewards));
    }

    private StochasticMatrixBuilder createTransitionBuilder(WarningCollector warnings) {
        return new StochasticMatrixBuilder(new RuleIndex(transitions), warnings, STATE_DIMENSION, ACTION_DIMENSION);
    }

    private StochasticMatrixBuilder createEmissionBuilder(WarningCollector warnings) {
        RuleIndex emissionIndex = new RuleIndex(emissions);
        return emissionIndex.dependsOnDimension(ACTION_DIMENSION)
                ? new StochasticMatrixBuilder(emissionIndex, warnings, STATE_DIMENSION, ACTION_DIMENSION)
                : new StochasticMatrixBuilder(emissionIndex, warnings, STATE_DIMENSION);
    }

    private Dynamics createDynamics(CsrMatrix transitionMatrix, CsrMatrix emissionMatrix, SummedRewardRules rewards) {
        Dynamics dynamics = new Dynamics(start, startObservations, transitionMatrix, emissionMatrix);
        rewards.reserveBudget(
                dynamics, transitions.dimensions.get(ACTION_DIMENSION).size(), transitions.budget);
        return dynamics;
    }
}

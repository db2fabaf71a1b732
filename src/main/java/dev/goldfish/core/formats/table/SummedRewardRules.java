package dev.goldfish.core.formats.table;

import java.util.Arrays;
import java.util.List;

/** A reward function that sums rule tables. Each is indexed by a prefix of (action, state, next state, observation). */
public final class SummedRewardRules implements TabularRewardFunction {
    private static final int ACTION_DIMENSION = 0;
    private static final int STATE_DIMENSION = 1;
    private static final int NEXT_STATE_DIMENSION = 2;
    private static final int OBSERVATION_DIMENSION = 3;

    private final RuleIndex[] ruleIndexes;
    private final int[] indices = new int[OBSERVATION_DIMENSION + 1];
    private final boolean dependsOnOutcome;
    /** The reward at {@link #indices}. */
    private double cachedReward;

    public SummedRewardRules(List<WildcardRules> rules) {
        ruleIndexes = rules.stream().map(RuleIndex::new).toArray(RuleIndex[]::new);
        dependsOnOutcome = anyTableDependsOn(NEXT_STATE_DIMENSION) || anyTableDependsOn(OBSERVATION_DIMENSION);
        Arrays.fill(indices, -1);
    }

    @Override
    public double getReward(int action, int state, int nextState, int observation) {
        if (dependsOnOutcome || action != indices[ACTION_DIMENSION] || state != indices[STATE_DIMENSION]) {
            indices[ACTION_DIMENSION] = action;
            indices[STATE_DIMENSION] = state;
            indices[NEXT_STATE_DIMENSION] = nextState;
            indices[OBSERVATION_DIMENSION] = observation;
            cachedReward = 0;
            for (RuleIndex ruleIndex : ruleIndexes) {
                cachedReward += ruleIndex.getValue(indices);
            }
        }
        return cachedReward;
    }

    @Override
    public boolean dependsOnObservation() {
        return anyTableDependsOn(OBSERVATION_DIMENSION);
    }

    private boolean anyTableDependsOn(int dimension) {
        return Arrays.stream(ruleIndexes)
                .anyMatch(ruleIndex ->
                        dimension < ruleIndex.rules.dimensions.size() && ruleIndex.dependsOnDimension(dimension));
    }

    @Override
    public int getLookupsPerReward() {
        return Arrays.stream(ruleIndexes).mapToInt(RuleIndex::getLookupsPerRow).sum();
    }
}

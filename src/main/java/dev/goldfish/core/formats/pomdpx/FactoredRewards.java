package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.formats.pomdpx.PomdpxVariable.VariableRole;
import dev.goldfish.core.formats.table.TabularRewardFunction;
import java.util.List;

/** The reward function as the sum of the {@code Func} tables. Not thread-safe. */
final class FactoredRewards implements TabularRewardFunction {
    private final List<Factor> factors;
    /** By factor and parent: the parent's index in {@link #assignment}. */
    private final int[][] parentAssignmentIndices;
    /** By factor: a reusable array of table indices. */
    private final int[][] tableIndices;

    private final int[] assignment;
    private final JointVariable actionVariable;
    private final JointVariable stateVariable;
    private final JointVariable nextStateVariable;
    private final JointVariable observationVariable;
    private int decodedState = -1;

    FactoredRewards(List<Factor> factors, VariableDeclarations declarations) {
        this.factors = factors;
        parentAssignmentIndices = factors.stream()
                .map(factor -> factor.parents().stream()
                        .mapToInt(PomdpxVariable::assignmentIndex)
                        .toArray())
                .toArray(int[][]::new);
        tableIndices = factors.stream()
                .map(factor -> new int[Math.max(1, factor.parents().size())])
                .toArray(int[][]::new);
        assignment = declarations.createAssignment();
        actionVariable = createJointVariable(VariableRole.ACTION, declarations);
        stateVariable = createJointVariable(VariableRole.STATE, declarations);
        nextStateVariable = createJointVariable(VariableRole.NEXT_STATE, declarations);
        // The ObsVars are the least significant digits of an observation index, so they decode without the others.
        observationVariable = createJointVariable(VariableRole.OBSERVATION, declarations);
    }

    /** The result is empty if no factor depends on {@code role}, which avoids decoding those variables. */
    private JointVariable createJointVariable(VariableRole role, VariableDeclarations declarations) {
        return new JointVariable(dependsOn(role) ? declarations.getByRole(role) : List.of());
    }

    private boolean dependsOn(VariableRole role) {
        return factors.stream().anyMatch(factor -> factor.dependsOn(role));
    }

    @Override
    public double getReward(int action, int state, int nextState, int observation) {
        actionVariable.decodeIndex(action, assignment);
        if (state != decodedState) {
            decodedState = state;
            stateVariable.decodeIndex(state, assignment);
        }
        nextStateVariable.decodeIndex(nextState, assignment);
        observationVariable.decodeIndex(observation, assignment);
        double sum = 0;
        for (int i = 0; i < tableIndices.length; i++) {
            for (int parent = 0; parent < parentAssignmentIndices[i].length; parent++) {
                tableIndices[i][parent] = assignment[parentAssignmentIndices[i][parent]];
            }
            sum += factors.get(i).table().getValue(tableIndices[i]);
        }
        return sum;
    }

    @Override
    public boolean dependsOnObservation() {
        return dependsOn(VariableRole.OBSERVATION);
    }

    @Override
    public int getLookupsPerReward() {
        return factors.stream()
                .mapToInt(factor -> factor.table().getLookupsPerRow())
                .sum();
    }
}

package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.formats.pomdpx.PomdpxVariable.VariableRole;
import java.util.Arrays;

/** The elements that contain tables, with the role of each table's variable and the allowed roles of its parents. */
enum PomdpxSection {
    START("InitialStateBelief", VariableRole.STATE),
    TRANSITIONS("StateTransitionFunction", VariableRole.NEXT_STATE),
    EMISSIONS("ObsFunction", VariableRole.OBSERVATION),
    REWARDS("RewardFunction", VariableRole.REWARD);

    final String elementName;
    final VariableRole variableRole;

    PomdpxSection(String elementName, VariableRole variableRole) {
        this.elementName = elementName;
        this.variableRole = variableRole;
    }

    static PomdpxSection fromElementName(String elementName) {
        return Arrays.stream(values())
                .filter(section -> section.elementName.equals(elementName))
                .findFirst()
                .orElseThrow();
    }

    boolean hasProbabilityTables() {
        return this != REWARDS;
    }

    String getTableElementName() {
        return hasProbabilityTables() ? "CondProb" : "Func";
    }

    /** Returns the name of a variable's table in error messages. */
    String describeTable(String variableName) {
        return this == START ? "the start distribution <%s> for %s".formatted(elementName, variableName) : variableName;
    }

    boolean allowsParentRole(VariableRole role) {
        return switch (this) {
            case START -> role == VariableRole.STATE;
            case TRANSITIONS -> role != VariableRole.OBSERVATION && role != VariableRole.REWARD;
            case EMISSIONS -> role == VariableRole.ACTION || role == VariableRole.NEXT_STATE;
            case REWARDS -> role != VariableRole.REWARD;
        };
    }
}

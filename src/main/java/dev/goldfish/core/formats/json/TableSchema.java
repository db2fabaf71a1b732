package dev.goldfish.core.formats.json;

import dev.goldfish.core.pomdp.ObjectiveSense;
import java.util.List;

/**
 * The JSON representation of one table.
 *
 * @param name the table's key in the model object
 * @param dimensionKeys the key of each dimension in an entry object
 * @param valueKey the key of the value in an entry object
 * @param minArrayDepth the minimum nesting depth of the array form, which may omit dimensions
 * @param arraySyntax the accepted array forms, for error messages
 */
record TableSchema(String name, List<String> dimensionKeys, String valueKey, int minArrayDepth, String arraySyntax) {
    static final TableSchema START = new TableSchema("start", List.of("state"), "probability", 1, "start[state]");
    static final TableSchema TRANSITIONS = new TableSchema(
            "transitions", List.of("action", "from", "to"), "probability", 3, "transitions[action][from][to]");
    static final TableSchema EMISSIONS = new TableSchema(
            "emissions",
            List.of("action", "state", "observation"),
            "probability",
            2,
            "emissions[state][observation] or emissions[action][state][observation]");
    static final TableSchema REWARDS = createRewardSchema("reward");
    static final TableSchema COSTS = createRewardSchema("cost");

    private static TableSchema createRewardSchema(String valueKey) {
        return new TableSchema(
                valueKey + "s",
                List.of("action", "from", "to", "observation"),
                valueKey,
                2,
                "%1$ss[action][from] or %1$ss[action][from][to]".formatted(valueKey));
    }

    static TableSchema getRewardSchema(ObjectiveSense sense) {
        return sense == ObjectiveSense.COST ? COSTS : REWARDS;
    }

    boolean isProbabilityTable() {
        return valueKey.equals("probability");
    }

    String describeSyntax() {
        return "a list of entries, or " + arraySyntax;
    }
}

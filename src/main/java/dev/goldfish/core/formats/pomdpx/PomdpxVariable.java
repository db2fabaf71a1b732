package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.pomdp.NameIndex;

/**
 * A declared variable. A {@code StateVar} declares two: one for the state and one for the next state.
 *
 * @param assignmentIndex its index in an assignment, an array with the value index of every variable
 * @param line the line on which its values are declared
 */
record PomdpxVariable(String name, VariableRole role, NameIndex values, int assignmentIndex, int line) {
    enum VariableRole {
        ACTION("an ActionVar"),
        STATE("a vnamePrev"),
        NEXT_STATE("a vnameCurr"),
        OBSERVATION("an ObsVar"),
        REWARD("a RewardVar");

        final String label;

        VariableRole(String label) {
            this.label = label;
        }
    }

    int getCardinality() {
        return values.size();
    }

    TableDimension toDimension() {
        return new TableDimension(name, values);
    }
}

package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.formats.table.MixedRadixCounter;
import dev.goldfish.core.formats.table.NameCollector;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.List;

/** The Cartesian product of variables, with a mixed-radix index in which the last variable is least significant. */
final class JointVariable {
    /** The name count is a product of cardinalities, so unbounded names could use more memory than the model. */
    private static final double MAX_TOTAL_NAME_LENGTH = 50e6;

    private final List<PomdpxVariable> variables;
    private final int[] assignmentIndices;
    private final int[] cardinalities;

    JointVariable(List<PomdpxVariable> variables) {
        this.variables = variables;
        this.assignmentIndices =
                variables.stream().mapToInt(PomdpxVariable::assignmentIndex).toArray();
        this.cardinalities =
                variables.stream().mapToInt(PomdpxVariable::getCardinality).toArray();
    }

    double getCardinality() {
        return createCounter().getCombinationCount();
    }

    int encodeIndex(int[] assignment) {
        int index = 0;
        for (int i = 0; i < assignmentIndices.length; i++) {
            index = index * cardinalities[i] + assignment[assignmentIndices[i]];
        }
        return index;
    }

    void decodeIndex(int index, int[] assignment) {
        for (int i = assignmentIndices.length - 1, quotient = index; i >= 0; quotient /= cardinalities[i--]) {
            assignment[assignmentIndices[i]] = quotient % cardinalities[i];
        }
    }

    /** Creates a counter that enumerates assignments in index order, without the divisions of {@link #decodeIndex}. */
    MixedRadixCounter createCounter() {
        return new MixedRadixCounter(assignmentIndices, cardinalities);
    }

    /** Joins the value names with underscores. Falls back to numbers if the names collide or are too long. */
    NameIndex createValueNames(String label, HeapAccount heap, WarningCollector warnings) {
        if (variables.size() <= 1) {
            return variables.isEmpty()
                    ? NameIndex.of("none")
                    : variables.getFirst().values();
        }
        int maxLength = computeMaxJoinedLength();
        boolean isWithinLimits =
                maxLength <= NameCollector.MAX_NAME_LENGTH && maxLength * getCardinality() <= MAX_TOTAL_NAME_LENGTH;
        NameIndex.NameIndexBuilder distinctNames = new NameIndex.NameIndexBuilder();
        if (isWithinLimits) {
            heap.reserveBytes(getCardinality() * (HeapAccount.STRING_OVERHEAD_BYTES + maxLength));
            joinValueNames().forEach(distinctNames::add);
        }
        if (distinctNames.size() == getCardinality()) {
            return distinctNames.build();
        }
        warnings.addWarning(
                "The " + label + " are numbered, since the names joined from their variables' values %s.",
                isWithinLimits ? "are not distinct" : "would be too long");
        return NameIndex.ofNumbered((int) getCardinality());
    }

    private int computeMaxJoinedLength() {
        return variables.stream().mapToInt(JointVariable::computeMaxNameLength).sum() + variables.size() - 1;
    }

    private static int computeMaxNameLength(PomdpxVariable variable) {
        return variable.values().stream().mapToInt(String::length).max().orElseThrow();
    }

    private List<String> joinValueNames() {
        List<String> names = variables.getFirst().values();
        for (PomdpxVariable variable : variables.subList(1, variables.size())) {
            names = names.stream()
                    .flatMap(prefix -> variable.values().stream().map(suffix -> prefix + "_" + suffix))
                    .toList();
        }
        return names;
    }
}

package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.MixedRadixCounter;
import dev.goldfish.core.formats.table.WildcardRules;
import java.util.Arrays;
import java.util.List;

/**
 * Compiles the entries of one table to wildcard rules. In an {@code Instance}, {@code *} is a wildcard and {@code -}
 * enumerates the values of its variable, with one number for each combination.
 */
final class EntryRuleCompiler {
    private final PomdpxVariable variable;
    private final List<PomdpxVariable> instanceVariables;
    private final boolean isProbabilityTable;
    private final ParameterEntries entries;
    private final WildcardRules rules;
    private final int[] indices;
    private final int columnDimension;
    private int line;

    /**
     * @param variable the table's {@code Var}
     * @param instanceVariables the variable of each token of an {@code Instance}
     */
    EntryRuleCompiler(
            PomdpxVariable variable,
            List<PomdpxVariable> instanceVariables,
            ParameterEntries entries,
            WildcardRules rules) {
        this.variable = variable;
        this.instanceVariables = instanceVariables;
        this.isProbabilityTable = variable.role() != PomdpxVariable.VariableRole.REWARD;
        this.entries = entries;
        this.rules = rules;
        this.indices = new int[rules.getDimensions().size()];
        this.columnDimension = indices.length - 1;
    }

    void compileEntries() {
        for (int entry = 0; entry < entries.size(); entry++) {
            line = entries.getLine(entry);
            int[] dashDimensions = resolveInstance(entries.getInstance(entry));
            long numberCount = entries.getNumberCount(entry);
            if (numberCount == ParameterEntries.UNIFORM) {
                rules.putValue(indices, 1.0 / variable.getCardinality(), line);
            } else if (numberCount == ParameterEntries.IDENTITY) {
                putIdentity(dashDimensions);
            } else {
                putNumbers(dashDimensions, numberCount);
            }
        }
    }

    /** Sets {@link #indices} from {@code instance}, with a wildcard for each dash. Returns the dashes' dimensions. */
    private int[] resolveInstance(int[] instance) {
        if (instance.length != instanceVariables.size()) {
            throw InvalidInputException.atLine(
                    line,
                    "the Instance of %s has %s; expected %s, for %s."
                            .formatted(
                                    variable.name(),
                                    MessageText.formatCount(instance.length, "value"),
                                    instanceVariables.size(),
                                    instanceVariables.stream()
                                            .map(PomdpxVariable::name)
                                            .toList()));
        }
        Arrays.fill(indices, WildcardRules.WILDCARD);
        int[] dashDimensions = new int[instance.length];
        int dashCount = 0;
        for (int i = 0; i < instance.length; i++) {
            if (instance[i] == ParameterEntries.DASH) {
                dashDimensions[dashCount++] = i;
            } else if (instance[i] != WildcardRules.WILDCARD) {
                indices[i] = resolveValueIndex(instanceVariables.get(i), instance[i]);
            }
        }
        return Arrays.copyOf(dashDimensions, dashCount);
    }

    private int resolveValueIndex(PomdpxVariable instanceVariable, int nameId) {
        int valueIndex = entries.getNamePool().findIndex(nameId, instanceVariable.values());
        if (valueIndex < 0) {
            String name = entries.getNamePool().getName(nameId);
            throw InvalidInputException.atLine(
                    line,
                    "%s has no value %s. %s"
                            .formatted(
                                    instanceVariable.name(),
                                    MessageText.quoteText(name),
                                    instanceVariable.toDimension().suggestName(name)));
        }
        return valueIndex;
    }

    private void putIdentity(int[] dashDimensions) {
        if (dashDimensions.length != 2
                || dashDimensions[1] != columnDimension
                || instanceVariables.get(dashDimensions[0]).getCardinality() != variable.getCardinality()) {
            throw InvalidInputException.atLine(
                    line,
                    "identity requires an Instance with two - tokens: one for %s and one for a parent of the same size."
                            .formatted(variable.name()));
        }
        rules.putDiagonal(indices, dashDimensions[0], line);
    }

    private void putNumbers(int[] dashDimensions, long numberCount) {
        MixedRadixCounter counter = new MixedRadixCounter(rules.getDimensions(), dashDimensions);
        if (numberCount != counter.getCombinationCount()) {
            throw createNumberCountError(dashDimensions, numberCount, counter.getCombinationCount());
        }
        boolean hasCompleteRows =
                dashDimensions.length > 0 && dashDimensions[dashDimensions.length - 1] == columnDimension;
        double fillValue = 0;
        counter.reset(indices);
        do {
            if (hasCompleteRows) {
                fillValue = rules.putRowValue(indices, entries.nextNumber(), isProbabilityTable, fillValue, line);
            } else {
                rules.putValue(indices, entries.nextNumber(), line);
            }
        } while (counter.advance(indices));
    }

    private InvalidInputException createNumberCountError(int[] dashDimensions, long actualCount, double expectedCount) {
        String cause = Arrays.stream(dashDimensions)
                .mapToObj(instanceVariables::get)
                .filter(EntryRuleCompiler::hasSingleIntegerValue)
                .map(dashVariable ->
                        ", since the ValueEnum on line %s declares one value, named \"%2$s\"; for %2$s values write <NumValues>%2$s</NumValues>."
                                .formatted(
                                        dashVariable.line(),
                                        dashVariable.values().getFirst()))
                .findFirst()
                .orElse(", one for each combination of the Instance's - positions.");
        return InvalidInputException.atLine(
                line,
                "the %s of %s has %s and needs %.0f%s"
                        .formatted(
                                isProbabilityTable ? "ProbTable" : "ValueTable",
                                variable.name(),
                                MessageText.formatCount(actualCount, "number"),
                                expectedCount,
                                cause));
    }

    /** Detects a count that was written in {@code ValueEnum} instead of {@code NumValues}. */
    private static boolean hasSingleIntegerValue(PomdpxVariable variable) {
        return variable.getCardinality() == 1 && variable.values().getFirst().matches("[1-9][0-9]*");
    }
}

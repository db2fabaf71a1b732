package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.ErrorLocator;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.RuleIndex;
import dev.goldfish.core.formats.table.WildcardRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The conditional probability table or reward table of one variable. Its dimensions are the parents followed, in a
 * probability table, by the variable itself.
 */
record Factor(PomdpxVariable variable, List<PomdpxVariable> parents, RuleIndex table, int line) {
    /** Returns exactly one factor for each variable of {@code section}, in declaration order. */
    static List<Factor> resolveFactors(
            PomdpxSection section,
            List<UnresolvedTable> tables,
            VariableDeclarations declarations,
            ParseBudget budget) {
        Map<String, Factor> factorsByName = new HashMap<>();
        for (UnresolvedTable table : tables) {
            if (factorsByName.put(table.variableName(), resolveFactor(section, table, declarations, budget)) != null) {
                throw InvalidInputException.atLine(
                        table.line(),
                        "%s has more than one %s; merge them."
                                .formatted(table.variableName(), section.getTableElementName()));
            }
        }
        List<Factor> factors = new ArrayList<>();
        for (PomdpxVariable variable : declarations.getByRole(section.variableRole)) {
            Factor factor = factorsByName.get(variable.name());
            if (factor == null) {
                throw InvalidInputException.ofContent("<%s> requires a %s for %s."
                        .formatted(section.elementName, section.getTableElementName(), variable.name()));
            }
            factors.add(factor);
        }
        return factors;
    }

    private static Factor resolveFactor(
            PomdpxSection section, UnresolvedTable table, VariableDeclarations declarations, ParseBudget budget) {
        PomdpxVariable variable = declarations.getByName(table.variableName(), table.line());
        if (variable.role() != section.variableRole) {
            throw InvalidInputException.atLine(
                    table.line(),
                    "%s is %s, but the Var in <%s> must be %s."
                            .formatted(
                                    variable.name(),
                                    variable.role().label,
                                    section.elementName,
                                    section.variableRole.label));
        }
        List<PomdpxVariable> parents = resolveParents(section, table, declarations);
        List<PomdpxVariable> instanceVariables = new ArrayList<>(parents);
        if (section.hasProbabilityTables()) {
            instanceVariables.add(variable);
        }
        // A constant reward has an empty Instance, so the single-valued reward variable is its only dimension.
        List<PomdpxVariable> dimensionVariables = instanceVariables.isEmpty() ? List.of(variable) : instanceVariables;
        WildcardRules rules = new WildcardRules(
                section.describeTable(variable.name()),
                dimensionVariables.stream().map(PomdpxVariable::toDimension).toList(),
                ErrorLocator.BY_LINE_NUMBER,
                budget);
        new EntryRuleCompiler(variable, instanceVariables, table.entries(), rules).compileEntries();
        return new Factor(variable, parents, new RuleIndex(rules), table.line());
    }

    private static List<PomdpxVariable> resolveParents(
            PomdpxSection section, UnresolvedTable table, VariableDeclarations declarations) {
        List<PomdpxVariable> parents = new ArrayList<>();
        for (String name : table.parentNames()) {
            PomdpxVariable parent = declarations.getByName(name, table.line());
            if (!section.allowsParentRole(parent.role())) {
                throw InvalidInputException.atLine(
                        table.line(),
                        "%s is %s, which cannot be a parent in <%s>."
                                .formatted(name, parent.role().label, section.elementName));
            }
            if (parents.contains(parent)) {
                throw InvalidInputException.atLine(
                        table.line(), "%s is listed twice as a parent of %s.".formatted(name, table.variableName()));
            }
            parents.add(parent);
        }
        return parents;
    }

    /** Returns the indices of the parents on which at least one rule depends. */
    int[] getRelevantParentIndices() {
        return IntStream.range(0, parents.size())
                .filter(table::dependsOnDimension)
                .toArray();
    }

    List<PomdpxVariable> getRelevantParents() {
        return IntStream.of(getRelevantParentIndices()).mapToObj(parents::get).toList();
    }

    boolean dependsOn(PomdpxVariable.VariableRole role) {
        return getRelevantParents().stream().anyMatch(parent -> parent.role() == role);
    }
}

package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.pomdpx.PomdpxVariable.VariableRole;
import dev.goldfish.core.formats.table.DecimalParser;
import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.NameCollector;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;

/** The variables of the {@code Variable} element. The joint cardinalities are checked after each declaration. */
final class VariableDeclarations {
    /**
     * Bounds the recursion depth of {@link FactorProduct}. A model within the size limits reaches it only if nearly all
     * variables have a single value.
     */
    static final int MAX_VARIABLE_COUNT = 1_000;

    private static final NameIndex VARIABLE_ELEMENTS = NameIndex.of("StateVar", "ActionVar", "ObsVar", "RewardVar");
    private static final NameIndex DOMAIN_ELEMENTS = NameIndex.of("ValueEnum", "NumValues");

    private final XmlInput input;
    private final Limits limits;
    private final Map<String, PomdpxVariable> variablesByName = new LinkedHashMap<>();
    private final List<PomdpxVariable> fullyObservedVariables = new ArrayList<>();

    private record VariableDomain(NameIndex values, int line) {}

    /** Reads to the end of the {@code Variable} element. */
    VariableDeclarations(XmlInput input, Limits limits) throws XMLStreamException {
        this.input = input;
        this.limits = limits;
        String element;
        while ((element = input.nextChild(VARIABLE_ELEMENTS)) != null) {
            switch (element) {
                case "StateVar" -> readStateVariable();
                case "ActionVar" -> readVariable(VariableRole.ACTION, "a", "actions");
                case "ObsVar" -> readVariable(VariableRole.OBSERVATION, "o", "observations");
                default -> readRewardVariable();
            }
            limits.checkItemCount(new JointVariable(getByRole(VariableRole.STATE)).getCardinality(), "states");
            limits.checkItemCount(new JointVariable(getByRole(VariableRole.ACTION)).getCardinality(), "actions");
            limits.checkItemCount(new JointVariable(getObservedVariables()).getCardinality(), "observations");
        }
        if (Stream.of(VariableRole.STATE, VariableRole.ACTION, VariableRole.REWARD)
                .anyMatch(role -> getByRole(role).isEmpty())) {
            throw input.createError("<Variable> requires at least one StateVar, one ActionVar and one RewardVar.");
        }
    }

    private void readStateVariable() throws XMLStreamException {
        String stateName = input.getRequiredAttribute("vnamePrev");
        String nextStateName = input.getRequiredAttribute("vnameCurr");
        String fullyObs = input.getAttribute("fullyObs");
        if (fullyObs != null && !fullyObs.equals("true") && fullyObs.equalsIgnoreCase("true")) {
            throw input.createError("fullyObs is %s; the value is case-sensitive, so write true."
                    .formatted(MessageText.quoteText(fullyObs)));
        }
        VariableDomain domain = readDomain("s", "states");
        declareVariable(stateName, VariableRole.STATE, domain);
        PomdpxVariable nextStateVariable = declareVariable(nextStateName, VariableRole.NEXT_STATE, domain);
        if ("true".equals(fullyObs) || "1".equals(fullyObs)) {
            fullyObservedVariables.add(nextStateVariable);
        }
    }

    private void readVariable(VariableRole role, String namePrefix, String label) throws XMLStreamException {
        declareVariable(input.getRequiredAttribute("vname"), role, readDomain(namePrefix, label));
    }

    private void readRewardVariable() throws XMLStreamException {
        declareVariable(
                input.getRequiredAttribute("vname"),
                VariableRole.REWARD,
                new VariableDomain(NameIndex.ofNumbered(1), input.getLine()));
        input.forEachToken(_ -> {
            throw input.createError("a RewardVar must be empty.");
        });
    }

    /**
     * @param namePrefix the prefix of the value names that {@code NumValues} generates
     * @param label "states", "actions" or "observations", for error messages
     */
    private VariableDomain readDomain(String namePrefix, String label) throws XMLStreamException {
        String element = input.nextChild(DOMAIN_ELEMENTS);
        int line = input.getLine();
        NameIndex values = switch (element) {
            case null -> NameIndex.of();
            case "ValueEnum" -> readValueEnum(label);
            default -> readNumValues(namePrefix, label);
        };
        if (values.isEmpty() || input.nextChild(DOMAIN_ELEMENTS) != null) {
            throw input.createError(
                    "a variable requires either one <ValueEnum> with its value names or one <NumValues> with their count.");
        }
        return new VariableDomain(values, line);
    }

    private NameIndex readValueEnum(String label) throws XMLStreamException {
        NameCollector collector = new NameCollector(label, limits);
        input.forEachToken(name -> {
            if (name.equals("-")) {
                throw input.createError("\"-\" is reserved; use another name.");
            }
            collector.addName(name, input::createError);
        });
        return collector.build();
    }

    private NameIndex readNumValues(String namePrefix, String label) throws XMLStreamException {
        String token = input.readToken();
        double count = DecimalParser.parseDouble(token);
        if (!(count >= 1 && count == Math.rint(count))) {
            throw input.createError(
                    "<NumValues> is %s; expected a positive integer.".formatted(MessageText.quoteText(token)));
        }
        limits.checkItemCount(count, label);
        NameCollector collector = new NameCollector(label, limits);
        IntStream.range(0, (int) count).forEach(index -> collector.addName(namePrefix + index, input::createError));
        return collector.build();
    }

    private PomdpxVariable declareVariable(String name, VariableRole role, VariableDomain domain) {
        PomdpxVariable variable =
                new PomdpxVariable(name, role, domain.values(), variablesByName.size(), domain.line());
        if (variablesByName.put(name, variable) != null) {
            throw input.createError(
                    "%s is declared twice; variable names must be distinct.".formatted(MessageText.quoteText(name)));
        }
        if (variablesByName.size() > MAX_VARIABLE_COUNT) {
            throw input.createError("there are more than %s variables; remove those with a single value."
                    .formatted(MAX_VARIABLE_COUNT));
        }
        return variable;
    }

    /** Returns the variable, or throws an error at {@code line} if {@code name} is not declared. */
    PomdpxVariable getByName(String name, int line) {
        PomdpxVariable variable = variablesByName.get(name);
        if (variable == null) {
            NameIndex declaredNames = NameIndex.of(List.copyOf(variablesByName.keySet()));
            throw InvalidInputException.atLine(
                    line, new TableDimension("variable", declaredNames).describeUnknownName(name));
        }
        return variable;
    }

    /** Returns the variables with {@code role}, in declaration order. */
    List<PomdpxVariable> getByRole(VariableRole role) {
        return variablesByName.values().stream()
                .filter(variable -> variable.role() == role)
                .toList();
    }

    /** Returns the {@code vnameCurr} variable of each {@code fullyObs} state variable. */
    List<PomdpxVariable> getFullyObservedVariables() {
        return fullyObservedVariables;
    }

    /** Returns the components of an observation: the {@code fullyObs} variables, then each {@code ObsVar}. */
    List<PomdpxVariable> getObservedVariables() {
        return Stream.concat(fullyObservedVariables.stream(), getByRole(VariableRole.OBSERVATION).stream())
                .toList();
    }

    int[] createAssignment() {
        return new int[variablesByName.size()];
    }
}

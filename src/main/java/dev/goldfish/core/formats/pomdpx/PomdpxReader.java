package dev.goldfish.core.formats.pomdpx;

import com.ctc.wstx.exc.WstxLazyException;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.DecimalParser;
import dev.goldfish.core.formats.table.NamePool;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.NameIndex;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.xml.stream.Location;
import javax.xml.stream.XMLStreamException;

/** Reads a POMDPX file. The children of the root element may be in any order. */
public final class PomdpxReader {
    private static final NameIndex ROOT_ELEMENT = NameIndex.of("pomdpx");
    private static final NameIndex ROOT_CHILDREN = NameIndex.of(
            "Description",
            "Discount",
            "Variable",
            PomdpxSection.START.elementName,
            PomdpxSection.TRANSITIONS.elementName,
            PomdpxSection.EMISSIONS.elementName,
            PomdpxSection.REWARDS.elementName);

    private final XmlInput input;
    private final WarningCollector warnings;
    /** A separate budget for the tables that are buffered until the variables can be resolved. */
    private final ParseBudget bufferBudget;

    private final NamePool namePool;
    private final Map<PomdpxSection, List<UnresolvedTable>> tablesBySection = new EnumMap<>(PomdpxSection.class);
    private double discount = 1;

    private PomdpxReader(XmlInput input, ParseBudget budget, WarningCollector warnings) {
        this.input = input;
        this.warnings = warnings;
        this.bufferBudget = new ParseBudget(budget.getLimits());
        this.namePool = new NamePool(budget.getLimits());
    }

    public static Model read(XmlSource source, ParseOptions options, ParseBudget budget, WarningCollector warnings)
            throws IOException {
        try {
            return new PomdpxReader(new XmlInput(source), budget, warnings).readModel(options, budget);
        } catch (XMLStreamException e) {
            throw translateException(e, source);
        } catch (WstxLazyException e) {
            throw translateException((XMLStreamException) Objects.requireNonNull(e.getCause()), source);
        }
    }

    private Model readModel(ParseOptions options, ParseBudget budget) throws XMLStreamException {
        try {
            VariableDeclarations declarations = readDocument();
            input.getEncodingAdvice().ifPresent(advice -> warnings.addWarning("%s", advice));
            return new ModelFlattener(declarations, tablesBySection, budget, warnings).buildModel(discount, options);
        } catch (InvalidInputException e) {
            throw input.getEncodingAdvice().map(e::withAdvice).orElse(e);
        }
    }

    /** Converts a parser exception to an input error, or rethrows its cause if that is an I/O error. */
    private static InvalidInputException translateException(XMLStreamException exception, XmlSource source)
            throws IOException {
        if (exception.getCause() instanceof IOException cause) {
            throw cause;
        }
        String parserMessage =
                String.valueOf(exception.getMessage()).lines().findFirst().orElse("");
        String message = parserMessage.startsWith("Illegal processing instruction target")
                ? "the declaration <?xml ...?> must precede all other content, including comments; move it to the start of the file."
                : "the XML is not well formed. " + parserMessage;
        Location location = exception.getLocation();
        return InvalidInputException.atLine(
                source.firstLine() + (location == null ? 0 : location.getLineNumber() - 1), message);
    }

    private VariableDeclarations readDocument() throws XMLStreamException {
        input.nextChild(ROOT_ELEMENT);
        VariableDeclarations declarations = null;
        Set<String> visitedChildren = new HashSet<>();
        String child;
        while ((child = input.nextUniqueChild(ROOT_CHILDREN, visitedChildren)) != null) {
            switch (child) {
                case "Description" -> input.skipElement();
                case "Discount" -> readDiscount();
                case "Variable" -> declarations = new VariableDeclarations(input, bufferBudget.getLimits());
                default -> readSection(PomdpxSection.fromElementName(child));
            }
        }
        input.readToEnd();
        if (!visitedChildren.contains("Discount")) {
            warnings.addWarning("There is no <Discount>, so the discount is 1.");
        }
        if (declarations == null) {
            throw InvalidInputException.ofContent(
                    "<Variable> is missing; it declares the model's states, actions and rewards.");
        }
        return declarations;
    }

    private void readDiscount() throws XMLStreamException {
        String token = input.readToken();
        discount = DecimalParser.parseDouble(token);
        if (!DecimalParser.isInRange(discount, true)) {
            throw input.createError("the discount " + DecimalParser.describeError(token, true));
        }
    }

    private void readSection(PomdpxSection section) throws XMLStreamException {
        NameIndex tableElement = NameIndex.of(section.getTableElementName());
        List<UnresolvedTable> tables = new ArrayList<>();
        while (input.nextChild(tableElement) != null) {
            if (tables.size() == VariableDeclarations.MAX_VARIABLE_COUNT) {
                throw input.createError("<%s> has more than %s tables, the maximum number of variables."
                        .formatted(section.elementName, VariableDeclarations.MAX_VARIABLE_COUNT));
            }
            ParameterEntries entries =
                    new ParameterEntries(input, section.hasProbabilityTables(), namePool, bufferBudget, warnings);
            tables.add(UnresolvedTable.read(
                    input, entries, bufferBudget.getLimits().heap()));
        }
        tablesBySection.put(section, tables);
    }
}

package dev.goldfish.core.formats.pomdpx;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.xml.stream.XMLStreamException;

/** A {@code CondProb} or {@code Func} element whose variable names are not yet resolved. */
record UnresolvedTable(int line, String variableName, List<String> parentNames, ParameterEntries entries) {
    private static final NameIndex TABLE_CHILDREN = NameIndex.of("Var", "Parent", "Parameter");
    /** Published files have variable names that contain spaces, such as "reward rover". */
    private static final int MAX_NAME_TOKEN_COUNT = 10;

    private static final String TABLE_TYPE = "TBL";

    static UnresolvedTable read(XmlInput input, ParameterEntries entries, HeapAccount heap) throws XMLStreamException {
        int line = input.getLine();
        String variableName = "";
        List<String> parentNames = List.of();
        String parameterType = TABLE_TYPE;
        Set<String> visitedChildren = new HashSet<>();
        String child;
        while ((child = input.nextUniqueChild(TABLE_CHILDREN, visitedChildren)) != null) {
            switch (child) {
                case "Var" -> variableName = String.join(" ", input.readTokens(MAX_NAME_TOKEN_COUNT));
                case "Parent" -> parentNames = input.readTokens(WildcardRules.MAX_DIMENSION_COUNT - 1);
                default -> {
                    parameterType = Objects.requireNonNullElse(input.getAttribute("type"), TABLE_TYPE);
                    if (parameterType.equals(TABLE_TYPE)) {
                        entries.readEntries();
                    } else {
                        input.skipElement();
                    }
                }
            }
        }
        if (visitedChildren.size() < TABLE_CHILDREN.size()) {
            throw InvalidInputException.atLine(
                    line, "a table requires <Var>, <Parent> (null if there is none) and <Parameter>.");
        }
        if (!parameterType.equals(TABLE_TYPE)) {
            throw InvalidInputException.atLine(
                    line,
                    "the Parameter of %s has the unsupported type %s; convert it to a table with type=\"TBL\"."
                            .formatted(variableName, MessageText.quoteText(parameterType)));
        }
        heap.reserveString(variableName);
        parentNames.forEach(heap::reserveString);
        return new UnresolvedTable(
                line, variableName, parentNames.equals(List.of("null")) ? List.of() : parentNames, entries);
    }
}

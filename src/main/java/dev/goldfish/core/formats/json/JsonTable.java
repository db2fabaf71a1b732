package dev.goldfish.core.formats.json;

import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WildcardRules;
import java.util.List;

/** A parsed table with unresolved names. It is buffered because the name lists may follow it in the document. */
sealed interface JsonTable permits EntryListTable, NestedArrayTable {
    static JsonTable read(TableSchema schema, JsonInput input, ParseBudget budget) {
        input.requireToken(input.isArray(), schema.describeSyntax());
        boolean hasElement = input.nextElement();
        return hasElement && !input.isObject()
                ? new NestedArrayTable(schema, input, budget)
                : new EntryListTable(schema, input, hasElement, budget);
    }

    /** Returns whether an emission table is indexed by action as well as by state. */
    boolean hasActionDimension();

    WildcardRules toRules(List<TableDimension> dimensions, ParseBudget budget);
}

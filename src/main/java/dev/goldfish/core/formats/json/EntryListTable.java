package dev.goldfish.core.formats.json;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.NamePool;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.List;
import java.util.stream.Stream;

/** A table written as a list of entries. An index field that is {@code *} or omitted is a wildcard. */
final class EntryListTable implements JsonTable {
    private final TableSchema schema;
    private final int dimensionCount;
    private final NamePool namePool;
    /** At {@code entry * dimensionCount + dimension}: an id in {@link #namePool}, or {@link WildcardRules#WILDCARD}. */
    private final IntArrayList nameIds = new IntArrayList();

    private final DoubleArrayList values = new DoubleArrayList();
    private boolean hasActionDimension;

    /** Reads to the end of the list. If {@code hasElement} is true, {@code input} must be at the first element. */
    EntryListTable(TableSchema schema, JsonInput input, boolean hasElement, ParseBudget budget) {
        this.schema = schema;
        this.namePool = new NamePool(budget.getLimits());
        this.dimensionCount = schema.dimensionKeys().size();
        Stream<String> keys = Stream.concat(schema.dimensionKeys().stream(), Stream.of(schema.valueKey()));
        FieldMatcher matcher = new FieldMatcher(input, NameIndex.of(keys.toList()));
        for (boolean hasNext = hasElement; hasNext; hasNext = input.nextElement()) {
            budget.reserveRule();
            readEntry(input, matcher);
        }
    }

    private void readEntry(JsonInput input, FieldMatcher matcher) {
        input.requireToken(input.isObject(), "an entry object");
        int offset = nameIds.size();
        for (int dimension = 0; dimension < dimensionCount; dimension++) {
            nameIds.add(WildcardRules.WILDCARD);
        }
        double value = Double.NaN;
        for (int field = matcher.nextField(); field != FieldMatcher.END_OF_OBJECT; field = matcher.nextField()) {
            if (field == dimensionCount) {
                value = input.readDouble(schema.isProbabilityTable());
            } else {
                nameIds.set(offset + field, namePool.internName(input.readName()));
            }
        }
        if (Double.isNaN(value)) {
            throw input.createError("\"%s\" is missing.".formatted(schema.valueKey()));
        }
        values.add(value);
        hasActionDimension |= nameIds.get(offset) != WildcardRules.WILDCARD;
    }

    @Override
    public boolean hasActionDimension() {
        return hasActionDimension;
    }

    @Override
    public WildcardRules toRules(List<TableDimension> dimensions, ParseBudget budget) {
        WildcardRules rules = createEmptyRules(dimensions, budget);
        int[] indices = new int[dimensionCount];
        for (int entry = 0; entry < size(); entry++) {
            rules.putValue(resolveIndices(entry, dimensions, indices), getValue(entry), entry);
        }
        return rules;
    }

    WildcardRules createEmptyRules(List<TableDimension> dimensions, ParseBudget budget) {
        return new WildcardRules(
                schema.name(),
                dimensions,
                (entry, message) -> InvalidInputException.ofContent(getJsonPath(entry) + ": " + message),
                budget);
    }

    int size() {
        return values.size();
    }

    double getValue(int entry) {
        return values.get(entry);
    }

    /** Returns a bit mask of the dimensions in which {@code entry} is not a wildcard. */
    int getDimensionMask(int entry) {
        int mask = 0;
        for (int dimension = 0; dimension < dimensionCount; dimension++) {
            mask |= getNameId(entry, dimension) == WildcardRules.WILDCARD ? 0 : 1 << dimension;
        }
        return mask;
    }

    /** Writes the index or wildcard of each dimension of {@code entry} to {@code indices}, and returns that array. */
    int[] resolveIndices(int entry, List<TableDimension> dimensions, int[] indices) {
        for (int dimension = 0; dimension < dimensionCount; dimension++) {
            int nameId = getNameId(entry, dimension);
            indices[dimension] = nameId == WildcardRules.WILDCARD
                    ? WildcardRules.WILDCARD
                    : namePool.findIndex(nameId, dimensions.get(dimension).itemNames());
            if (nameId != WildcardRules.WILDCARD && indices[dimension] < 0) {
                throw InvalidInputException.ofContent("%s.%s: %s"
                        .formatted(
                                getJsonPath(entry),
                                schema.dimensionKeys().get(dimension),
                                dimensions.get(dimension).describeUnknownName(namePool.getName(nameId))));
            }
        }
        return indices;
    }

    /** Compares two entries lexicographically by their name ids in the dimensions of {@code dimensionMask}. */
    int compareEntries(int entry, int otherEntry, int dimensionMask) {
        for (int dimension = 0; dimension < dimensionCount; dimension++) {
            int difference = getNameId(entry, dimension) - getNameId(otherEntry, dimension);
            if (difference != 0 && (dimensionMask >> dimension & 1) != 0) {
                return difference;
            }
        }
        return 0;
    }

    String getJsonPath(int entry) {
        return schema.name() + "[" + entry + "]";
    }

    private int getNameId(int entry, int dimension) {
        return nameIds.get(entry * dimensionCount + dimension);
    }
}

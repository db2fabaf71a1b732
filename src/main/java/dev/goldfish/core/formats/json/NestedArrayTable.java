package dev.goldfish.core.formats.json;

import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.MixedRadixCounter;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.RunLengthQueue;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WildcardRules;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A table written as rectangular nested arrays of numbers. */
final class NestedArrayTable implements JsonTable {
    private static final int UNKNOWN_LENGTH = -1;

    private final TableSchema schema;
    /** The array length at each depth; {@link #UNKNOWN_LENGTH} until the first array at that depth ends. */
    private final IntArrayList arrayLengths = new IntArrayList();

    private final RunLengthQueue values;

    /** Reads to the end of the outermost array. {@code input} must be at its first element. */
    NestedArrayTable(TableSchema schema, JsonInput input, ParseBudget budget) {
        this.schema = schema;
        this.values = new RunLengthQueue(budget);
        arrayLengths.add(UNKNOWN_LENGTH);
        readArray(input, 0, true);
    }

    private void readArray(JsonInput input, int depth, boolean hasElement) {
        int length = 0;
        for (boolean hasNext = hasElement; hasNext; hasNext = input.nextElement()) {
            readElement(input, depth + 1);
            length++;
        }
        if (length == 0) {
            throw input.createError("the array is empty; expected " + schema.arraySyntax() + ".");
        }
        int expectedLength = arrayLengths.get(depth);
        if (expectedLength != UNKNOWN_LENGTH && expectedLength != length) {
            throw input.createError("has %s, but the preceding arrays have %s."
                    .formatted(MessageText.formatCount(length, "element"), expectedLength));
        }
        arrayLengths.set(depth, length);
    }

    /** The depth of the first number determines the nesting depth of the table. */
    private void readElement(JsonInput input, int depth) {
        if (values.getEnqueuedCount() == 0
                && input.isArray()
                && depth < schema.dimensionKeys().size()) {
            arrayLengths.add(UNKNOWN_LENGTH);
        }
        if (depth < arrayLengths.size()) {
            input.requireToken(input.isArray(), "an array");
            readArray(input, depth, input.nextElement());
        } else {
            values.enqueueValue(input.readDouble(schema.isProbabilityTable()));
        }
    }

    @Override
    public boolean hasActionDimension() {
        return arrayLengths.size() == schema.dimensionKeys().size();
    }

    @Override
    public WildcardRules toRules(List<TableDimension> allDimensions, ParseBudget budget) {
        int depth = arrayLengths.size();
        if (depth < schema.minArrayDepth()) {
            throw InvalidInputException.ofContent(
                    "%s: the nesting depth is %s; expected %s.".formatted(schema.name(), depth, schema.arraySyntax()));
        }
        // A probability table may omit its first dimension, and a reward table its last dimensions.
        List<TableDimension> dimensions = schema.isProbabilityTable() ? allDimensions : allDimensions.subList(0, depth);
        int firstDimension = dimensions.size() - depth;
        checkArrayLengths(dimensions.subList(firstDimension, dimensions.size()));
        WildcardRules rules = new WildcardRules(schema.name(), dimensions, this::createRowError, budget);
        int[] arrayDimensions =
                IntStream.range(firstDimension, dimensions.size()).toArray();
        putValues(rules, new MixedRadixCounter(dimensions, arrayDimensions));
        return rules;
    }

    private void checkArrayLengths(List<TableDimension> dimensions) {
        for (int depth = 0; depth < dimensions.size(); depth++) {
            TableDimension dimension = dimensions.get(depth);
            if (arrayLengths.get(depth) != dimension.size()) {
                throw InvalidInputException.ofContent("%s%s: has %s, but the model has %s; expected %s."
                        .formatted(
                                schema.name(),
                                "[0]".repeat(depth),
                                MessageText.formatCount(arrayLengths.get(depth), "element"),
                                MessageText.formatCount(dimension.size(), dimension.label()),
                                schema.arraySyntax()));
            }
        }
    }

    private void putValues(WildcardRules rules, MixedRadixCounter counter) {
        int[] indices = new int[rules.getDimensions().size()];
        Arrays.fill(indices, WildcardRules.WILDCARD);
        counter.reset(indices);
        int rowLength = arrayLengths.get(arrayLengths.size() - 1);
        double fillValue = 0;
        for (long i = 0; i < values.getEnqueuedCount(); i++, counter.advance(indices)) {
            fillValue = rules.putRowValue(
                    indices, values.dequeueValue(), schema.isProbabilityTable(), fillValue, (int) (i / rowLength));
        }
    }

    /** Creates an error at the JSON path of the innermost array with the row-major index {@code row}. */
    private InvalidInputException createRowError(int row, String message) {
        StringBuilder subscripts = new StringBuilder();
        for (int depth = arrayLengths.size() - 2, quotient = row; depth >= 0; quotient /= arrayLengths.get(depth--)) {
            subscripts.insert(0, "[" + quotient % arrayLengths.get(depth) + "]");
        }
        return InvalidInputException.ofContent(schema.name() + subscripts + ": " + message);
    }
}

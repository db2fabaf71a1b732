package dev.goldfish.core.formats.json;

import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.BitSet;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.SerializedString;

/** Iterates over the fields of consecutive objects with the same schema, and rejects unknown and duplicate keys. */
final class FieldMatcher {
    static final int END_OF_OBJECT = -1;

    private final JsonInput input;
    private final NameIndex fieldNames;
    private final SerializableString[] keys;
    /**
     * At {@code field + 1}: the field that most recently followed {@code field}. Jackson matches a predicted key in its
     * input buffer, without a symbol lookup.
     */
    private final int[] predictedSuccessors;

    private int currentField = END_OF_OBJECT;
    private final BitSet visitedFields = new BitSet();

    FieldMatcher(JsonInput input, NameIndex fieldNames) {
        this.input = input;
        this.fieldNames = fieldNames;
        this.keys = fieldNames.stream().map(SerializedString::new).toArray(SerializableString[]::new);
        this.predictedSuccessors = new int[keys.length + 1];
    }

    /** Advances to the next non-null value and returns its field index, or {@link #END_OF_OBJECT}. */
    int nextField() {
        do {
            int predictedField = predictedSuccessors[currentField + 1];
            String key = input.nextKey(keys[predictedField]);
            if (key == null) {
                visitedFields.clear();
                currentField = END_OF_OBJECT;
                return END_OF_OBJECT;
            }
            int field = key.equals(keys[predictedField].getValue()) ? predictedField : resolveField(key);
            if (visitedFields.get(field)) {
                throw input.createDuplicateKeyError();
            }
            visitedFields.set(field);
            predictedSuccessors[currentField + 1] = field;
            currentField = field;
        } while (input.isNull());
        return currentField;
    }

    private int resolveField(String key) {
        int field = fieldNames.findIndex(key);
        if (field < 0) {
            throw input.createError(new TableDimension("field", fieldNames).describeUnknownName(key));
        }
        return field;
    }
}

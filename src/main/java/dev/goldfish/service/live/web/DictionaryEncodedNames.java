package dev.goldfish.service.live.web;

import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.service.platform.json.IntegerCoercion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.exc.InvalidNullException;

/**
 * A dictionary-encoded JSON array of names, as strings or integers, with few distinct values. A repeated name needs no string allocation and
 * no {@link NameIndex} lookup.
 */
@JsonDeserialize(using = DictionaryEncodedNames.EncodedNamesDeserializer.class)
final class DictionaryEncodedNames {
    private static final int CACHE_SIZE = 1024;

    private final List<String> dictionary = new ArrayList<>();

    /** The dictionary index of each array element. */
    private final IntArrayList codes = new IntArrayList(CACHE_SIZE);

    /**
     * A direct-mapped cache from name to code. A hash collision only adds a duplicate dictionary entry, so parsing
     * takes linear time for every input.
     */
    private final char[][] cachedNames = new char[CACHE_SIZE][];

    private final int[] cachedCodes = new int[CACHE_SIZE];

    int size() {
        return codes.size();
    }

    String getName(int index) {
        return dictionary.get(codes.get(index));
    }

    /** Returns the index of each element in {@code nameIndex}, or -1 for an unknown name. */
    int[] resolveIndices(NameIndex nameIndex) {
        int[] indicesByCode = dictionary.stream().mapToInt(nameIndex::findIndex).toArray();
        int[] indices = new int[size()];
        Arrays.setAll(indices, i -> indicesByCode[codes.get(i)]);
        return indices;
    }

    private void readElement(JsonParser parser, DeserializationContext context) {
        if (parser.hasToken(JsonToken.VALUE_NULL)) {
            throw InvalidNullException.from(context, null, context.constructType(String.class));
        }
        char[] buffer = parser.getStringCharacters();
        int start = parser.getStringOffset();
        int end = start + parser.getStringLength();
        int slot = computeCacheSlot(buffer, start, end);
        char[] cachedName = cachedNames[slot];
        if (!(parser.hasToken(JsonToken.VALUE_STRING) || parser.hasToken(JsonToken.VALUE_NUMBER_INT))
                || cachedName == null
                || !Arrays.equals(cachedName, 0, cachedName.length, buffer, start, end)) {
            String name = IntegerCoercion.readName(parser);
            cachedNames[slot] = name.toCharArray();
            cachedCodes[slot] = dictionary.size();
            dictionary.add(name);
        }
        codes.add(cachedCodes[slot]);
    }

    private static int computeCacheSlot(char[] buffer, int start, int end) {
        int hash = 0;
        for (int i = start; i < end; i++) {
            hash = 31 * hash + buffer[i];
        }
        return hash & (CACHE_SIZE - 1);
    }

    static final class EncodedNamesDeserializer extends ValueDeserializer<DictionaryEncodedNames> {
        @Override
        public DictionaryEncodedNames deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.isExpectedStartArrayToken()) {
                return (DictionaryEncodedNames) context.handleUnexpectedToken(List.class, parser);
            }
            DictionaryEncodedNames names = new DictionaryEncodedNames();
            try {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    names.readElement(parser, context);
                }
            } catch (JacksonException e) {
                throw e.prependPath(names, names.size());
            }
            return names;
        }
    }
}

package dev.goldfish.core.pomdp;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.error.NameSuggester;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The distinct names of states, actions or observations, with lookup by name. A numbered index has the names "0", "1",
 * … and does not store them.
 */
public final class NameIndex extends AbstractList<String> implements RandomAccess {

    private final int size;
    private final @Nullable List<String> names;
    private final Map<String, Integer> indexByName;

    private NameIndex(int size, @Nullable List<String> names, Map<String, Integer> indexByName) {
        this.size = size;
        this.names = names;
        this.indexByName = indexByName;
    }

    public static NameIndex ofNumbered(int size) {
        return new NameIndex(size, null, Map.of());
    }

    public static NameIndex of(String... names) {
        return of(List.of(names));
    }

    public static NameIndex of(List<String> names) {
        NameIndexBuilder builder = new NameIndexBuilder();
        for (String name : names) {
            if (!builder.add(name)) {
                throw InvalidInputException.ofContent(
                        "The name \"%s\" is listed twice; names must be distinct.".formatted(name));
            }
        }
        return builder.build();
    }

    /**
     * Collects names in index order. It must not be used after {@link #build}, which shares its map with the result.
     */
    public static final class NameIndexBuilder {
        private final List<String> names = new ArrayList<>();
        private final Map<String, Integer> indexByName = new HashMap<>();

        /** Appends {@code name}; returns false and changes nothing if it is a duplicate. */
        public boolean add(String name) {
            return indexByName.putIfAbsent(name, names.size()) == null && names.add(name);
        }

        public int size() {
            return names.size();
        }

        public NameIndex build() {
            return new NameIndex(names.size(), List.copyOf(names), indexByName);
        }
    }

    public boolean isNumbered() {
        return names == null;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String get(int index) {
        return names == null ? Integer.toString(Objects.checkIndex(index, size)) : names.get(index);
    }

    /** Returns the index of {@code name}, or -1. The time does not depend on {@link #size}. */
    public int findIndex(String name) {
        if (names != null) {
            return indexByName.getOrDefault(name, -1);
        }
        boolean hasLeadingZero = name.length() > 1 && name.charAt(0) == '0';
        int index = hasLeadingZero ? -1 : IndexParser.parseIndex(name);
        return index < size ? index : -1;
    }

    /** Returns a sentence for an error message: the nearest name, or the valid names. */
    public String suggestName(String unknownName) {
        return names == null
                ? "They are numbered 0 to %d.".formatted(size - 1)
                : NameSuggester.suggestName(unknownName, names);
    }
}

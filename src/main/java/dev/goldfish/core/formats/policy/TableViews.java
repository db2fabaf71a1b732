package dev.goldfish.core.formats.policy;

import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Read-only collections that compute their elements on access, so a document needs no copy of the policy table. */
public final class TableViews {
    private TableViews() {}

    public static <T> List<T> createListView(int[] indices, IntFunction<T> elementFactory) {
        return new AbstractList<>() {
            @Override
            public T get(int position) {
                return elementFactory.apply(indices[position]);
            }

            @Override
            public int size() {
                return indices.length;
            }
        };
    }

    /**
     * @param indices in ascending order
     * @param indexByName the inverse of {@code nameByIndex}; negative for an unknown name
     */
    static <V> Map<String, V> createMapView(
            int[] indices,
            IntFunction<String> nameByIndex,
            ToIntFunction<String> indexByName,
            IntFunction<V> valueFactory) {
        List<Map.Entry<String, V>> entries =
                createListView(indices, index -> Map.entry(nameByIndex.apply(index), valueFactory.apply(index)));
        return new AbstractMap<>() {
            @Override
            public boolean containsKey(Object key) {
                return key instanceof String name && Arrays.binarySearch(indices, indexByName.applyAsInt(name)) >= 0;
            }

            @Override
            public @Nullable V get(Object key) {
                return containsKey(key) ? valueFactory.apply(indexByName.applyAsInt((String) key)) : null;
            }

            @Override
            public Set<Entry<String, V>> entrySet() {
                return new AbstractSet<>() {
                    @Override
                    public Iterator<Entry<String, V>> iterator() {
                        return entries.iterator();
                    }

                    @Override
                    public int size() {
                        return indices.length;
                    }
                };
            }
        };
    }
}

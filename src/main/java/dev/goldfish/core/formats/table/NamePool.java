package dev.goldfish.core.formats.table;

import com.carrotsearch.hppc.IntArrayList;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Interns names as int IDs, so that entries parsed before the names are declared can be stored compactly. */
public final class NamePool {
    private static final int ITEM_KIND_COUNT = 3;

    private final Limits limits;
    private final Map<String, Integer> idByName = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    // The last lookup of each name ID. Repeating it for every entry would cost several cache misses in a large model.
    private final List<@Nullable NameIndex> lastSearchedLists = new ArrayList<>();
    private final IntArrayList lastFoundIndices = new IntArrayList();

    public NamePool(Limits limits) {
        this.limits = limits;
    }

    /** Returns the ID of {@code name}, or {@link WildcardRules#WILDCARD} for {@code *}. */
    public int internName(String name) {
        Integer nameId = idByName.get(name);
        return nameId != null ? nameId : name.equals("*") ? WildcardRules.WILDCARD : addName(name);
    }

    private int addName(String name) {
        limits.checkItemCount(Math.ceil((double) names.size() / ITEM_KIND_COUNT), "states, actions or observations");
        limits.heap().reserveString(name);
        idByName.put(name, names.size());
        names.add(name);
        lastSearchedLists.add(null);
        lastFoundIndices.add(-1);
        return names.size() - 1;
    }

    /** Returns the index in {@code nameIndex} of the name with {@code nameId}, or -1. */
    @SuppressWarnings("ReferenceEquality") // Comparing two lists by value would cost more than the lookup.
    public int findIndex(int nameId, NameIndex nameIndex) {
        if (lastSearchedLists.get(nameId) != nameIndex) {
            lastSearchedLists.set(nameId, nameIndex);
            lastFoundIndices.set(nameId, nameIndex.findIndex(getName(nameId)));
        }
        return lastFoundIndices.get(nameId);
    }

    public String getName(int nameId) {
        return names.get(nameId);
    }
}

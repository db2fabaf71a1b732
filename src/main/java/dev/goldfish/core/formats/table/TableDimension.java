package dev.goldfish.core.formats.table;

import dev.goldfish.core.pomdp.NameIndex;
import java.text.Normalizer;
import java.util.stream.Stream;

/** One dimension of a table: its label in messages, such as "action", and the names of its items. */
public record TableDimension(String label, NameIndex itemNames) {
    public int size() {
        return itemNames.size();
    }

    /** Returns the error message for a {@code name} that is not in this dimension, with a suggestion. */
    public String describeUnknownName(String name) {
        return "there is no %s %s. %s".formatted(label, MessageText.quoteText(name), suggestName(name));
    }

    /**
     * Suggests a correction. Unicode normalisation variants get a separate message, because they render identically.
     */
    public String suggestName(String name) {
        boolean matchesAfterNormalization = Stream.of(Normalizer.Form.values())
                .anyMatch(form -> itemNames.findIndex(Normalizer.normalize(name, form)) >= 0);
        return matchesAfterNormalization
                ? "It differs from a declared name only in Unicode normalisation; copy the name from its declaration."
                : itemNames.suggestName(name);
    }
}

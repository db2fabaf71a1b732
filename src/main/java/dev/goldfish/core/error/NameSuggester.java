package dev.goldfish.core.error;

import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Suggests a correction for an unknown name, by case-insensitive Levenshtein distance. */
public final class NameSuggester {
    private static final int MAX_LISTED_NAMES = 20;
    private static final int MAX_COMPARED_NAMES = 10_000;
    private static final int MAX_EDIT_DISTANCE = 3;

    private NameSuggester() {}

    /** Returns a sentence for an error message: the nearest known name or, if none is near, the known names. */
    public static String suggestName(String unknownName, List<String> knownNames) {
        String nearest = findNearestName(unknownName, knownNames);
        if (nearest != null) {
            return nearest.equalsIgnoreCase(unknownName)
                    ? "Names are case-sensitive: did you mean \"%s\"?".formatted(nearest)
                    : "Did you mean \"%s\"?".formatted(nearest);
        }
        String listed = String.join(", ", knownNames.subList(0, Math.min(knownNames.size(), MAX_LISTED_NAMES)));
        return "Known names: " + listed + (knownNames.size() > MAX_LISTED_NAMES ? ", …" : ".");
    }

    private static @Nullable String findNearestName(String unknownName, List<String> knownNames) {
        String query = unknownName.toLowerCase(Locale.ROOT);
        int minDistance = Math.min(MAX_EDIT_DISTANCE, 1 + query.length() / 3);
        LevenshteinDistance levenshtein = new LevenshteinDistance(minDistance);
        String nearest = null;
        for (String name : knownNames.subList(0, Math.min(knownNames.size(), MAX_COMPARED_NAMES))) {
            int distance = levenshtein.apply(query, name.toLowerCase(Locale.ROOT));
            if (distance >= 0 && distance < query.length() && (nearest == null || distance < minDistance)) {
                nearest = name;
                minDistance = distance;
            }
        }
        return nearest;
    }
}

package dev.goldfish.core.problems;

import dev.goldfish.core.model.Problem;
import dev.goldfish.core.pomdp.Limits;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** The metadata of a built-in problem, and a factory that creates it from a complete parameter map. */
record ProblemDefinition(
        String description,
        Map<String, Object> publishedResults,
        Map<String, Object> defaultParameters,
        BiFunction<Map<String, Object>, Limits, Problem> factory) {

    /** Sorts the maps by key, because the iteration order of {@link Map#of} differs between JVM runs. */
    ProblemDefinition {
        publishedResults = Collections.unmodifiableMap(new TreeMap<>(publishedResults));
        defaultParameters = Collections.unmodifiableMap(new TreeMap<>(defaultParameters));
    }

    static ProblemDefinition withoutParameters(
            String description, Map<String, Object> publishedResults, Problem problem) {
        return new ProblemDefinition(description, publishedResults, Map.of(), (_, _) -> problem);
    }
}

package dev.goldfish.service.evaluations;

/** JSON request fields for a three-state corridor model with known values. */
public final class CorridorFixtures {
    /** From "a", two "walk" actions with costs 1 and 2 reach the terminal state. "wait" costs 5. */
    public static final String CORRIDOR_MODEL = """
            "model": {"states": ["a", "=b", "end"], "actions": ["walk", "wait"], "observations": ["dark"],
              "start": [1, 0, 0],
              "transitions": [[[0, 1, 0], [0, 0, 1], [0, 0, 1]], [[1, 0, 0], [0, 1, 0], [0, 0, 1]]],
              "emissions": [[1], [1], [1]], "costs": [[1, 2, 0], [5, 5, 0]]}""";

    public static final String WALK_POLICY = "\"policy\": {\"probabilities\": {\"dark\": \"walk\"}}";

    private CorridorFixtures() {}

    public static String toJsonObject(String... fields) {
        return "{" + String.join(", ", fields) + "}";
    }
}

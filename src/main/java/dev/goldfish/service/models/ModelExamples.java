package dev.goldfish.service.models;

/** Example models for the OpenAPI document. Each is a valid request body. */
public final class ModelExamples {
    static final String POMDP_FILE = """
            # Machine replacement: the wear state is hidden, and the noise level is observed.
            discount: 0.95
            values: cost
            states: good worn
            actions: run replace
            observations: quiet noisy
            start: good
            T: run
            0.9 0.1
            0.0 1.0
            T: replace : * : good 1
            O: *
            0.8 0.2
            0.3 0.7
            R: run : worn : * : * 4
            R: replace : * : * : * 5
            """;

    public static final String JSON_MODEL = """
            {"states": ["good", "worn"], "actions": ["run", "replace"], "observations": ["quiet", "noisy"],
             "transitions": [[[0.9, 0.1], [0, 1]], [[1, 0], [1, 0]]],
             "emissions": [[0.8, 0.2], [0.3, 0.7]],
             "costs": [{"action": "run", "from": "worn", "cost": 4}, {"action": "replace", "cost": 5}]}""";

    private ModelExamples() {}
}

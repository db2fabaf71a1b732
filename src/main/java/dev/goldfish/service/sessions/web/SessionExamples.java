package dev.goldfish.service.sessions.web;

/** The example requests in the OpenAPI document. */
final class SessionExamples {
    static final String BUILT_IN_PROBLEM = """
            {"problem": "grid-world", "steps": 1000000, "seed": 1}""";

    static final String WILLIAMS_SINGH = """
            {"problem": "grid-world", "algorithm": "williams-singh", "seed": 1}""";

    static final String EXACT_WITH_MEMORY = """
            {"problem": "tiger", "algorithm": "exact", "memory": {"nodes": 3}}""";

    static final String INLINE_MODEL = """
            {"model": {
              "states": ["left", "right"], "actions": ["A", "B"], "observations": ["none"],
              "transitions": [{"action": "A", "to": "right", "probability": 1},
                              {"action": "B", "to": "left", "probability": 1}],
              "emissions": [{"observation": "none", "probability": 1}],
              "rewards": [{"action": "A", "from": "left", "reward": 1}, {"action": "B", "from": "right", "reward": 1}]},
             "initialPolicy": {"probabilities": {"none": {"A": 0.1, "B": 0.9}}},
             "steps": 100000}""";

    static final String LIVE_SESSION = """
            {"live": {"observations": ["small", "large"], "actions": ["east", "west"]}}""";
    static final String DELAYED_REWARDS = """
            {"live": {"observations": ["small", "large"], "actions": ["east", "west"],
                      "outcomeSeconds": 60, "missingReward": 0}}""";

    private SessionExamples() {}
}

package dev.goldfish.service;

import dev.goldfish.service.sessions.SessionClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Error messages for common client mistakes. */
class ApiErrorMessageTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "model": {"states": 1, "actions": 1, "rewards": [{"reward": "1"}]} | 422 | In model: rewards[0].reward: expected a number
            "model": {"rewards": [{"reward": 1}, {"reward": .5}]}              | 400 | near /model/rewards/1/reward
            "problem": "tiger", "initialPolicy": {"probabilities": {"x": "y"}} | 422 | In initialPolicy: probabilities
            "problem": "tiger", "initialPolicy": {"session_id": "1"}           | 400 | sessionId
            "problem": "tiger", "iterations": 5                                | 400 | seed, steps.
            """)
    void errorNamesLocationInRequest(String fields, int expectedStatus, String expectedDetail) {
        api.post("/sessions", "{" + fields + "}").expectProblemDetail(expectedStatus, expectedDetail);
    }

    @Test
    void errorNamesMissingQueryParameter() {
        api.delete("/sessions?status=failed").expectProblemDetail(400, "requires the query parameter before");
    }

    @Test
    void statusConflictListsAllowedStatuses() {
        String id = new SessionClient(api)
                .runSession(SessionClient.createGridWorldRequest(1, 1))
                .getId();

        api.post("/sessions/" + id + "/stop").expectProblemDetail(409, "only a queued, running or paused session");
    }

    @Test
    void rejectsBooleanParameterWithoutValue() {
        api.post("/models?observeStart", "states: 1").expectProblemDetail(400, "observeStart has no value");
    }

    @Test
    void rejectsMisspelledMultipartField() {
        String form = """
                --x
                Content-Disposition: form-data; name="observestart"

                true
                --x
                Content-Disposition: form-data; name="file"; filename="one.mdp"

                states: 1 actions: 1 T: * identity
                --x--
                """;

        api.withHeader("Content-Type", "multipart/form-data; boundary=x")
                .post("/models", form.replace("\n", "\r\n"))
                .expectProblemDetail(400, "did you mean \"observeStart\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"probabilities": {"hear-left": null}}                     | probabilities.hear-left
        {"probabilities": {"hear-left": {"listen": null}}}         | probabilities.hear-left.listen
        {"controller": {"rules": []}}                              | controller.nodes
        {"controller": {"nodes": 1, "rules": [null]}}              | controller.rules[0]
        {"controller": {"nodes": 1, "rules": [{"node": 0, "observation": "hear-left"}]}} | controller.rules[0].choices
        {"window": {"length": 1, "rules": [{"observations": [null], "probabilities": "listen"}]}} | rules[0].observations[0]
        {"window": {"length": 1, "rules": [{"observations": ["hear-left"]}]}} | window.rules[0].probabilities
        """)
    void rejectsNullInPolicyWithItsJsonPath(String policy, String expectedPath) {
        String request = "{\"problem\": \"tiger\", \"%s\": " + policy + "}";

        api.post("/evaluations", request.formatted("policy")).expectProblemDetail(400, expectedPath + " ");
        api.post("/sessions", request.formatted("initialPolicy")).expectProblemDetail(400, expectedPath + " ");
    }

    @Test
    void listsKnownFieldsWhenNoneIsSimilar() {
        api.post("/evaluations", "{\"policy\": {\"unrelatedName\": \"1\"}}").expectProblemDetail(400, "Known names:");
    }
}

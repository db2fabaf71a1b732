package dev.goldfish.service.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import java.time.Duration;
import java.util.concurrent.Callable;
import tools.jackson.databind.JsonNode;

/** A test client for the /sessions endpoints. */
public record SessionClient(ApiClient api) {
    /** The step budget is so large that the session runs until it is stopped. */
    public static final String LONG_RUNNING_REQUEST = "{\"problem\": \"grid-world\", \"steps\": 1e14, \"restarts\": 1}";

    public static final Duration TIMEOUT = Duration.ofMinutes(2);

    public static String createGridWorldRequest(long steps, long seed) {
        return "{\"problem\": \"grid-world\", \"steps\": %d, \"seed\": %d}".formatted(steps, seed);
    }

    /** Returns the path of the new session. */
    public String createSession(Object request) {
        return api.post("/sessions", request).expectStatus(201).getHeader("Location");
    }

    public TestResponse runSession(Object request) {
        return awaitFinished(createSession(request));
    }

    public TestResponse awaitFinished(String path) {
        TestResponse session = api.get(path + "?wait=150").expectStatus(200);
        assertThat(session.getJsonAt("/status").asString()).as("%s", session).isEqualTo("finished");
        return session;
    }

    public String getStatus(String path) {
        return api.get(path).getJsonAt("/status").asString();
    }

    public long getStepCount(String path) {
        return api.get(path).getJsonAt("/progress/steps").asLong();
    }

    public void awaitStatus(String path, String expectedStatus) {
        waitUntil(() -> getStatus(path).equals(expectedStatus));
    }

    public void awaitCheckpoint(String path) {
        waitUntil(() -> api.get(path + "/policy").getJsonAt("/version").asLong() > 0);
    }

    public JsonNode getPolicyProbabilities(String path) {
        return api.get(path + "/policy").getJsonAt("/probabilities");
    }

    public static void waitUntil(Callable<Boolean> condition) {
        await().atMost(TIMEOUT).pollInterval(Duration.ofMillis(10)).until(condition);
    }
}

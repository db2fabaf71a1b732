package dev.goldfish.benchmark.http;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Builds request bodies, and runs sessions and experiments to completion over HTTP. */
final class BenchmarkRequests {
    private static final String LONG_POLL_QUERY = "?wait=150";

    private BenchmarkRequests() {}

    /** Returns one JSON object with the non-null properties of all {@code objects}. */
    static String mergeToJson(Object... objects) {
        Map<Object, Object> mergedProperties = new LinkedHashMap<>();
        for (Object object : objects) {
            Map<?, ?> properties = JsonMapper.shared().convertValue(object, Map.class);
            mergedProperties.putAll(properties);
        }
        mergedProperties.values().removeIf(Objects::isNull);
        return JsonMapper.shared().writeValueAsString(mergedProperties);
    }

    static String createExperimentRequest(String sessionRequest, long seedCount) {
        return "{\"session\": %s, \"seeds\": %d}".formatted(sessionRequest, seedCount);
    }

    /** Posts a session or an experiment to {@code path}, and waits until it is finished. */
    static void postAndAwaitFinished(KeepAliveConnection connection, String path, String request) {
        requireFinished(connection.post(path + LONG_POLL_QUERY, request));
    }

    /** Posts a session without {@code wait}, so that even a short one is queued, then polls for its result. */
    static void runQueuedSession(KeepAliveConnection connection, String request) {
        JsonNode session = JsonMapper.shared().readTree(connection.post("/sessions", request));
        requireFinished(connection.get("/sessions/" + session.get("id").asString() + LONG_POLL_QUERY));
    }

    private static void requireFinished(String responseBody) {
        JsonNode response = JsonMapper.shared().readTree(responseBody);
        String status = response.get("status").asString();
        if (!status.equals("finished")) {
            throw new IllegalStateException("Status is %s; expected finished. Body: %s".formatted(status, response));
        }
    }
}

package dev.goldfish.service.live;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A test client for one live session, by default on a traffic-light task. JSON arguments use single quotes. */
public record LiveSessionClient(ApiClient api, String path) {
    public static final String SPACES_JSON = "'observations': ['red', 'green'], 'actions': ['stop', 'go']";

    public static LiveSessionClient createSession(ApiClient api) {
        return createSession(api, "{'live': {" + SPACES_JSON + "}, 'seed': 1}");
    }

    public static LiveSessionClient createSession(ApiClient api, String request) {
        return new LiveSessionClient(
                api, api.post("/sessions", toJson(request)).expectStatus(201).getHeader("Location"));
    }

    static String toJson(String singleQuotedJson) {
        return singleQuotedJson.replace('\'', '"');
    }

    public LiveSessionClient withApi(ApiClient newApi) {
        return new LiveSessionClient(newApi, path);
    }

    public TestResponse post(String endpoint, String body) {
        return api.post(path + "/" + endpoint, toJson(body));
    }

    public TestResponse get(String subpath) {
        return api.get(path + subpath).expectStatus(200);
    }

    /** Sends a step with observation green and reward {@code sequence % 2}. */
    public TestResponse sendStep(String stream, long sequence) {
        return post(
                "steps",
                "{'stream': '%s', 'sequence': %d, 'observation': 'green', 'reward': %d}"
                        .formatted(stream, sequence, sequence % 2));
    }

    /** Sends {@code pairCount} pairs of steps with observation green: stop with reward 0, then go with reward 1. */
    public TestResponse sendBatch(String stream, long sequence, int pairCount) {
        return api.post(
                path + "/batches",
                Map.of(
                        "stream", stream,
                        "sequence", sequence,
                        "observations", Collections.nCopies(2 * pairCount, "green"),
                        "actions", repeatPair(pairCount, "stop", "go"),
                        "probabilities", Collections.nCopies(2 * pairCount, 0.5),
                        "rewards", repeatPair(pairCount, 0, 1)));
    }

    public long getStepCount() {
        return get("").getJsonAt("/progress/steps").asLong();
    }

    private static List<Object> repeatPair(int pairCount, Object first, Object second) {
        return IntStream.range(0, 2 * pairCount)
                .mapToObj(i -> i % 2 == 0 ? first : second)
                .toList();
    }
}

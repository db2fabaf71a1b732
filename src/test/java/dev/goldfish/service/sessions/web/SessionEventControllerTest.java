package dev.goldfish.service.sessions.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.sessions.SessionClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.json.JsonMapper;

@Timeout(120)
class SessionEventControllerTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();
    private final SessionClient sessionClient = new SessionClient(api);

    @Test
    void emitsProgressEventsThenEndEvent() {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        Iterator<String> lines = openEventStream(path);
        assertThat(lines.next()).isEqualTo("event: progress");
        assertThat(JsonMapper.shared()
                        .readTree(lines.next().substring("data: ".length()))
                        .has("progress"))
                .isTrue();

        api.post(path + "/stop").expectStatus(200);
        List<String> remainingLines = readRemainingLines(lines);
        assertThat(remainingLines.get(remainingLines.size() - 2)).isEqualTo("event: end");
        assertThat(remainingLines).filteredOn(line -> line.startsWith("id:")).containsExactly("id: end");
        assertThat(remainingLines.getLast()).contains("\"status\":\"finished\"", "\"stopReason\":\"stopped\"");
    }

    @Test
    void emitsOnlyEndEventForFinishedSession() {
        String path = "/sessions/"
                + sessionClient
                        .runSession(SessionClient.createGridWorldRequest(1000, 1))
                        .getId();
        assertThat(readRemainingLines(openEventStream(path))).hasSize(3).startsWith("id: end", "event: end");
        api.withHeader("Last-Event-ID", "end").get(path + "/events").expectStatus(204);
        assertThat(api.withHeader("Last-Event-ID", "other")
                        .get(path + "/events")
                        .getBody())
                .contains("event: end");
    }

    @Test
    void deletionEndsEventStreamsAndLongPolls() {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        Iterator<String> lines = openEventStream(path);
        CompletableFuture<TestResponse> longPoll = CompletableFuture.supplyAsync(() -> api.get(path + "?wait=3600"));

        api.delete(path).expectStatus(204);
        assertThat(readRemainingLines(lines)).containsSequence("id: deleted", "event: deleted");
        longPoll.join().expectProblemDetail(404);
        api.withHeader("Accept", "text/event-stream").get(path + "/events").expectProblemDetail(404);
        api.withHeader("Last-Event-ID", "deleted").get(path + "/events").expectStatus(204);
    }

    private Iterator<String> openEventStream(String path) {
        var response = api.sendRequest("GET", path + "/events", BodyPublishers.noBody(), BodyHandlers.ofLines());
        assertThat(response.headers().firstValue("Content-Type")).hasValue("text/event-stream");
        return response.body()
                .filter(line -> !line.isEmpty() && !line.startsWith(":"))
                .iterator();
    }

    private static List<String> readRemainingLines(Iterator<String> lines) {
        List<String> remainingLines = new ArrayList<>();
        lines.forEachRemaining(remainingLines::add);
        return remainingLines;
    }
}

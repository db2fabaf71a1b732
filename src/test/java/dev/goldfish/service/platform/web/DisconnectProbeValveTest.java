package dev.goldfish.service.platform.web;

import static dev.goldfish.service.sessions.SessionClient.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestService;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The service permits two long polls, so the status of a further one shows whether two are pending. */
class DisconnectProbeValveTest {
    @AutoClose
    private static final TestService SERVICE =
            TestService.start("--server.tomcat.max-connections=5", "--goldfish.sessions.workers=1");

    private final ApiClient api = SERVICE.getClient();
    private final SessionClient sessionClient = new SessionClient(api);

    @Test
    void longPollsAreBoundedAndEndAfterDisconnect() throws IOException {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        String body = SessionClient.LONG_RUNNING_REQUEST;
        try (var _ = sendRawRequest(formatGetRequest(path + "?wait=3600"));
                var _ = sendRawRequest(
                        "POST /sessions?wait=3600 HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
                                .formatted(body.length(), body))) {
            waitUntil(() -> getAvailableLongPollCount() == 0);

            api.get(path + "?wait=1").expectProblemDetail(429, "max-connections");
            api.post("/sessions?wait=3600", body).expectStatus(201);
        }

        waitUntil(() -> getAvailableLongPollCount() == 2);
    }

    @Test
    void pipelinedRequestIsNoDisconnect() throws IOException {
        String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
        try (Socket socket = sendRawRequest(formatGetRequest(path + "?wait=3600"))) {
            waitUntil(() -> getAvailableLongPollCount() == 1);
            socket.getOutputStream()
                    .write("GET /unknown HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
            api.get(path + "?wait=1.5").expectStatus(200); // Spans several probe intervals.
            api.post(path + "/pause").expectStatus(200);

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .containsSubsequence("HTTP/1.1 200", "\"status\":\"paused\"", "HTTP/1.1 404");
        }
    }

    @AfterEach
    void deleteAllSessions() {
        api.get("/sessions")
                .getJsonAt("/items")
                .forEach(session -> api.delete("/sessions/" + session.get("id").asString()));
    }

    private static int getAvailableLongPollCount() {
        return SERVICE.getBean(ConcurrencyLimitFilter.class).getAvailableLongPollCount();
    }

    private static String formatGetRequest(String target) {
        return "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n".formatted(target);
    }

    private Socket sendRawRequest(String request) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), api.port());
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }
}

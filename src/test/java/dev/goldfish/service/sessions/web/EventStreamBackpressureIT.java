package dev.goldfish.service.sessions.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.sessions.SessionClient;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("system")
class EventStreamBackpressureIT {
    private static final int STREAM_COUNT = 1000;

    /** Connections far outnumber request permits, so the server would stall if a stream or a long poll held one. */
    @Test
    void stalledClientsDoNotBlockOtherRequests() {
        List<Socket> sockets = new ArrayList<>();
        try (ServiceProcess service = new ServiceProcess()
                .withJvmOption("-Xmx512m")
                .withEnvironmentVariable("GOLDFISH_SESSIONS_CHECKPOINTEVERY", "10ms")
                .withEnvironmentVariable("SERVER_TOMCAT_THREADS_MAX", "20")
                .start()) {
            ApiClient api = service.getClient();
            SessionClient sessionClient = new SessionClient(api);
            String path = sessionClient.createSession(SessionClient.LONG_RUNNING_REQUEST);
            IntStream.range(0, STREAM_COUNT).forEach(_ -> sockets.add(sendGetRequest(api, path + "/events")));
            IntStream.range(0, STREAM_COUNT / 10).forEach(_ -> sockets.add(sendGetRequest(api, path + "?wait=3600")));
            SessionClient.waitUntil(() ->
                    sockets.stream().limit(STREAM_COUNT).allMatch(EventStreamBackpressureIT::isReceiveBufferFull));

            sessionClient.runSession(SessionClient.createGridWorldRequest(100_000, 1));
            CompletableFuture<TestResponse> consumedStream =
                    CompletableFuture.supplyAsync(() -> api.get(path + "/events"));
            api.post(path + "/stop").expectStatus(200);
            assertThat(consumedStream.join().getBody()).contains("event: end");
            assertThat(readToEnd(sockets.getFirst())).contains("event: end");
            assertThat(readToEnd(sockets.get(STREAM_COUNT))).contains("\"status\":\"finished\"");

            sockets.forEach(socket -> Failable.run(socket::close));
            sessionClient.runSession(SessionClient.createGridWorldRequest(100_000, 2));
            assertThat(service.readLog()).doesNotContain("ERROR");
        } finally {
            sockets.forEach(socket -> Failable.run(socket::close));
        }
    }

    private static Socket sendGetRequest(ApiClient api, String path) {
        Socket socket = new Socket();
        Failable.run(() -> {
            socket.setReceiveBufferSize(1);
            socket.setSoTimeout((int) SessionClient.TIMEOUT.toMillis());
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), api.port()));
            socket.getOutputStream()
                    .write("GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
                            .formatted(path)
                            .getBytes(UTF_8));
        });
        return socket;
    }

    private static boolean isReceiveBufferFull(Socket socket) {
        return Failable.get(() -> socket.getInputStream().available() > socket.getReceiveBufferSize() / 2);
    }

    private static String readToEnd(Socket socket) {
        return Failable.get(() -> new String(socket.getInputStream().readAllBytes(), UTF_8));
    }
}

package dev.goldfish.service.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.RawHttpClient;
import dev.goldfish.service.ServiceProcess;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.sessions.SessionClient;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests the default limits with a 512 MiB heap. An OutOfMemoryError exits the service, which fails all later tests. */
class LimitsIT {
    private static final int MIB = 1 << 20;
    private static final int CONCURRENT_REQUEST_COUNT = 20;
    private static final ServiceProcess SERVICE =
            new ServiceProcess().withJvmOption("-Xmx512m").withJvmOption("-XX:+ExitOnOutOfMemoryError");

    private final ApiClient api = SERVICE.getClient();

    @BeforeAll
    static void startService() {
        SERVICE.start();
    }

    @AfterEach
    void assertServiceResponds() {
        api.post("/evaluations", Map.of("problem", "two-state")).expectStatus(200);
    }

    @AfterAll
    static void stopService() {
        SERVICE.close();
    }

    static Stream<Arguments> createOversizedRequests() {
        String emptyObjects = "{},".repeat(5 * MIB) + "{}";
        return Stream.of(
                argumentSet("states", "/models", createDenseModel(2_000_000_000), "goldfish.limits.states"),
                argumentSet("entries", "/models", createDenseModel(1_000_000), "goldfish.limits.entries"),
                argumentSet("entries exceeding the heap", "/models", createDenseModel(7000), "-Xmx"),
                argumentSet("inline states", "/evaluations", """
                        {"model": {"states": 2000000000, "actions": 1, "observations": 1}}""", "goldfish.limits.states"),
                argumentSet("policy entries", "/evaluations", """
                        {"problem": "tiger", "policy": {"controller": {"nodes": 100000, "rules": []}}}""", "policy-cells"),
                argumentSet("steps", "/simulations", "{\"problem\": \"tiger\", \"steps\": 1e15}", "simulation-steps"),
                argumentSet(
                        "deep JSON", "/evaluations", "{\"model\": {\"rewards\": " + "[".repeat(100_000), "json-depth"),
                argumentSet("body", "/evaluations", " ".repeat(16 * MIB + 1), "goldfish.limits.body"),
                argumentSet(
                        "deserialized size",
                        "/evaluations",
                        "{\"problemParameters\": {\"a\": [" + emptyObjects + "]}}",
                        "-Xmx"));
    }

    @ParameterizedTest
    @MethodSource("createOversizedRequests")
    void rejectsInputExceedingLimit(String path, String body, String expectedSetting) {
        api.post(path, body).expectProblemDetail(413, expectedSetting);
    }

    @Test
    void rejectsExcessiveContentLengthBeforeBodyIsSent() throws IOException {
        String response = RawHttpClient.sendRequest(
                api,
                "",
                "POST /models HTTP/1.1",
                "Host: localhost",
                "Content-Length: 268435457",
                "Expect: 100-continue");
        assertThat(response).startsWith("HTTP/1.1 413").contains("goldfish.limits.model-body");
    }

    /** The client never sends the terminating chunk, and stops after twice the limit. */
    @ParameterizedTest
    @CsvSource({
        "/evaluations, text/plain, 16",
        "/models, text/plain, 256",
        "/models, multipart/form-data; boundary=x, 256"
    })
    void rejectsUnboundedChunkedBody(String path, String contentType, int limitInMib) throws IOException {
        byte[] chunk = "%x\r\n%s\r\n".formatted(MIB, " ".repeat(MIB)).getBytes(UTF_8);
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), api.port())) {
            socket.setSoTimeout(30_000);
            OutputStream output = socket.getOutputStream();
            output.write(("POST " + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: " + contentType
                            + "\r\nTransfer-Encoding: chunked\r\n\r\n")
                    .getBytes(UTF_8));
            for (int sentMib = 0;
                    sentMib < 2 * limitInMib && socket.getInputStream().available() == 0;
                    sentMib++) {
                output.write(chunk);
            }
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 413");
        }
    }

    @Test
    @Tag("system")
    void concurrentLargeModelsAreStoredAndEvaluated() throws Exception {
        byte[] ringModel = IntStream.range(0, 8 * 40_000)
                .mapToObj(entryIndex -> "T: %d : %d : %d 1.000000000000000000\n"
                        .formatted(entryIndex % 8, entryIndex / 8, (entryIndex / 8 + 1) % 40_000))
                .collect(Collectors.joining(
                        "",
                        "states: 40000 actions: 8 observations: 1 discount: 0.5\n",
                        "O: * uniform R: 0 : * : * : * 8"))
                .getBytes(UTF_8);
        List<TestResponse> responses = sendConcurrently(() -> api.post(
                "/evaluations",
                Map.of(
                        "modelId",
                        api.post("/models", ringModel).expectStatus(201).getId())));
        assertThat(responses)
                .allSatisfy(response -> assertThat(response.expectStatus(200)
                                .getJsonAt("/value/discountedReturn")
                                .asDouble())
                        .isBetween(1.999, 2.001));
    }

    @Test
    void longPollsYieldBodyReservationsToWaitingRequests() throws Exception {
        // Each body reserves about 32 MiB, and the budget for bodies is 85 MiB.
        String body = SessionClient.LONG_RUNNING_REQUEST + " ".repeat(8 * MIB);
        int pollCount = 4;
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<TestResponse>> polls = IntStream.range(0, pollCount)
                    .mapToObj(_ -> executor.submit(() -> api.post("/sessions?wait=3600", body)))
                    .toList();
            SessionClient.waitUntil(
                    () -> api.get("/sessions").getJsonAt("/total").asInt() == pollCount);
            api.get("/sessions")
                    .getJsonAt("/items")
                    .forEach(
                            session -> api.post("/sessions/" + session.get("id").asString() + "/stop"));
            for (Future<TestResponse> poll : polls) {
                poll.get().expectStatus(201);
            }
        }
    }

    private static String createDenseModel(int stateCount) {
        return "states: %d actions: 1 observations: 1 T: * uniform O: * uniform".formatted(stateCount);
    }

    private static List<TestResponse> sendConcurrently(Callable<TestResponse> request) throws Exception {
        try (ExecutorService executor = Executors.newFixedThreadPool(CONCURRENT_REQUEST_COUNT)) {
            List<TestResponse> responses = new ArrayList<>();
            for (Future<TestResponse> response :
                    executor.invokeAll(Collections.nCopies(CONCURRENT_REQUEST_COUNT, request))) {
                responses.add(response.get());
            }
            return responses;
        }
    }
}

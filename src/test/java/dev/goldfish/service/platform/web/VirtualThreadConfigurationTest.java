package dev.goldfish.service.platform.web;

import static dev.goldfish.service.sessions.SessionClient.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.sessions.SessionClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

class VirtualThreadConfigurationTest {
    private static final int PERMIT_COUNT = Runtime.getRuntime().availableProcessors() + 2;

    @AutoClose
    private static final TestService SERVICE = TestService.start(
            "--server.tomcat.threads.max=" + PERMIT_COUNT, "--spring.main.sources=" + BusyLoopEndpoint.class.getName());

    private final ApiClient api = SERVICE.getClient();

    @Test
    void servesRequestsWhileLongPollsOutnumberPermits() {
        int pollCount = 3 * PERMIT_COUNT;
        List<CompletableFuture<TestResponse>> polls =
                sendConcurrently(pollCount, () -> api.post("/sessions?wait=3600", SessionClient.LONG_RUNNING_REQUEST));
        waitUntil(() -> api.get("/sessions?limit=1").getJsonAt("/total").asInt() == pollCount);
        api.post("/evaluations", Map.of("problem", "two-state")).expectStatus(200);
        assertThat(polls).noneMatch(CompletableFuture::isDone);

        api.get("/sessions?limit=" + pollCount)
                .getJsonAt("/items")
                .forEach(session -> api.post("/sessions/" + session.get("id").asString() + "/stop"));
        assertThat(polls)
                .allSatisfy(poll -> assertThat(poll.join()
                                .expectStatus(201)
                                .getJsonAt("/status")
                                .asString())
                        .isEqualTo("finished"));
    }

    @Test
    void healthProbesRespondWhileCpuBoundRequestsHoldAllPermits() {
        BusyLoopEndpoint endpoint = SERVICE.getBean(BusyLoopEndpoint.class);
        List<CompletableFuture<TestResponse>> requests =
                sendConcurrently(2 * PERMIT_COUNT, () -> api.get("/busy-loop"));
        try {
            waitUntil(() -> endpoint.startedRequestCount.get() >= PERMIT_COUNT);
            api.get("/actuator/health/liveness").expectStatus(200);
            api.get("/actuator/health/readiness").expectStatus(200);
            assertThat(endpoint.startedRequestCount).hasValue(PERMIT_COUNT);
        } finally {
            endpoint.stopped = true;
        }
        assertThat(requests)
                .allSatisfy(request -> assertThat(request.join()
                                .expectStatus(200)
                                .getJsonAt("/virtual")
                                .asBoolean())
                        .isTrue());
    }

    /** Uses platform threads, so that the clients do not depend on the scheduler under test. */
    private static List<CompletableFuture<TestResponse>> sendConcurrently(int count, Supplier<TestResponse> request) {
        return Stream.generate(() -> CompletableFuture.supplyAsync(request, Thread.ofPlatform()::start))
                .limit(count)
                .toList();
    }

    /** Has no stereotype annotation, so that component scanning does not add it to the services of other tests. */
    static class BusyLoopEndpoint {
        private final AtomicInteger startedRequestCount = new AtomicInteger();
        private volatile boolean stopped;

        @Bean
        RouterFunction<ServerResponse> createRoute() {
            return RouterFunctions.route()
                    .GET("/busy-loop", _ -> {
                        startedRequestCount.incrementAndGet();
                        while (!stopped) {
                            Thread.onSpinWait();
                        }
                        return ServerResponse.ok()
                                .body(Map.of("virtual", Thread.currentThread().isVirtual()));
                    })
                    .build();
        }
    }
}

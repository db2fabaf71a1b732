package dev.goldfish.service.sessions.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionQueryService;
import dev.goldfish.service.sessions.SessionSubscriptions;
import dev.goldfish.service.sessions.SessionSubscriptions.SessionSubscription;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.annotation.PreDestroy;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

@RestController
@Tag(name = SessionController.OPENAPI_TAG)
class SessionEventController {
    /** A terminal event has its name as its id, which an {@code EventSource} sends back when it reconnects. */
    private static final Set<String> TERMINAL_EVENT_NAMES = Set.of("end", "deleted");

    private final SessionQueryService queryService;
    private final SessionSubscriptions subscriptions;
    private final SessionMapper mapper;
    private final JsonMapper jsonMapper;
    private final Set<EventStream> streams = ConcurrentHashMap.newKeySet();

    /** One thread serves all clients, because writes do not block. */
    private final ExecutorService executor =
            Executors.newSingleThreadExecutor(new CustomizableThreadFactory("events-"));

    /** Limits the event rate of live sessions, which change with every request. */
    private final Executor delayedExecutor = CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS, executor);

    /** Each session state is encoded once for all clients. Weak keys are compared by identity. */
    private final LoadingCache<Session, byte[]> encodedEvents =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(this::encodeSessionEvent);

    SessionEventController(
            SessionQueryService queryService,
            SessionSubscriptions subscriptions,
            SessionMapper mapper,
            JsonMapper jsonMapper) {
        this.queryService = queryService;
        this.subscriptions = subscriptions;
        this.mapper = mapper;
        this.jsonMapper = jsonMapper;
    }

    @GetMapping("/sessions/{id}/events")
    @Operation(
            operationId = "streamEvents",
            summary = "Stream a session's state as server-sent events",
            description =
                    "Events named progress, then one named end or deleted. The data of progress and end is the session in list format.")
    @ApiResponse(
            responseCode = "200",
            description = "OK",
            content = @Content(mediaType = MediaType.TEXT_EVENT_STREAM_VALUE, schema = @Schema(type = "string")))
    @ApiResponse(
            responseCode = "204",
            description = "The Last-Event-ID header is end or deleted, so no event follows.",
            content = @Content)
    void streamEvents(@PathVariable String id, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        // A cached 204 would prevent a new client from receiving the terminal event.
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        String lastEventId = request.getHeader("Last-Event-ID");
        if (lastEventId != null && TERMINAL_EVENT_NAMES.contains(lastEventId)) {
            response.setStatus(HttpServletResponse.SC_NO_CONTENT); // Stops an EventSource from reconnecting.
            return;
        }
        EventStream stream = new EventStream(queryService.getSession(id).isLive() ? delayedExecutor : executor);
        SessionSubscription subscription = subscriptions.subscribeToSession(
                id,
                state -> state.ifPresentOrElse(
                        session -> stream.offerEvent(
                                () -> encodedEvents.get(session),
                                session.getStatus().hasEnded()),
                        () -> stream.offerEvent(() -> encodeEvent("deleted", Map.of("id", id)), true)));
        streams.add(stream);
        stream.openStream(request, response, () -> {
            subscription.close();
            streams.remove(stream);
        });
    }

    /** Prevents proxies from closing idle streams, and detects disconnected clients. */
    @Scheduled(fixedDelay = 15, timeUnit = TimeUnit.SECONDS)
    void sendHeartbeats() {
        streams.forEach(EventStream::sendHeartbeat);
    }

    /** Graceful shutdown waits for open requests, so streams must close first. Browsers reconnect automatically. */
    @EventListener(ContextClosedEvent.class)
    void closeStreams() {
        streams.forEach(EventStream::close);
    }

    @PreDestroy
    void shutDownExecutor() {
        executor.shutdown();
    }

    private byte[] encodeSessionEvent(Session session) {
        return encodeEvent(session.getStatus().hasEnded() ? "end" : "progress", mapper.toSummaryResponse(session));
    }

    private byte[] encodeEvent(String name, Object data) {
        String idField = TERMINAL_EVENT_NAMES.contains(name) ? "id: " + name + "\n" : "";
        return (idField + "event: " + name + "\ndata: " + jsonMapper.writeValueAsString(data) + "\n\n").getBytes(UTF_8);
    }
}

package dev.goldfish.service.sessions.web;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.service.platform.PageRequest;
import dev.goldfish.service.platform.PageResponse;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository;
import dev.goldfish.service.sessions.LongPollService;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionQueryService;
import dev.goldfish.service.sessions.SessionRequest;
import dev.goldfish.service.sessions.SessionService;
import dev.goldfish.service.sessions.SessionStatus;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/sessions")
@Tag(name = SessionController.OPENAPI_TAG, description = "Learn a policy, monitor the progress, and use the policy.")
class SessionController {
    static final String OPENAPI_TAG = "Sessions";
    private static final String WAIT_DESCRIPTION =
            "The timeout in seconds. The response is sent earlier if the session is neither queued nor running.";

    private final SessionService sessionService;
    private final SessionQueryService queryService;
    private final SessionMapper mapper;

    SessionController(SessionService sessionService, SessionQueryService queryService, SessionMapper mapper) {
        this.sessionService = sessionService;
        this.queryService = queryService;
        this.mapper = mapper;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(operationId = "createSession", summary = "Learn a policy")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content =
                    @Content(
                            examples = {
                                @ExampleObject(name = "Built-in problem", value = SessionExamples.BUILT_IN_PROBLEM),
                                @ExampleObject(
                                        name = "Williams-Singh algorithm",
                                        value = SessionExamples.WILLIAMS_SINGH),
                                @ExampleObject(
                                        name = "Exact solver with a 3-node controller",
                                        value = SessionExamples.EXACT_WITH_MEMORY),
                                @ExampleObject(name = "Inline model", value = SessionExamples.INLINE_MODEL),
                                @ExampleObject(name = "Live session", value = SessionExamples.LIVE_SESSION),
                                @ExampleObject(
                                        name = "Live session with delayed rewards",
                                        value = SessionExamples.DELAYED_REWARDS)
                            }))
    ResponseEntity<SessionResponse> createSession(
            @Valid @RequestBody SessionRequest request,
            @Parameter(description = WAIT_DESCRIPTION, example = "30") @RequestParam(defaultValue = "0") double wait,
            @RequestHeader(name = IdempotencyKeyRepository.HEADER_NAME, required = false) @Nullable
                    String idempotencyKey) {
        Duration timeout = LongPollService.toTimeout(wait);
        String id = sessionService.createSession(request, idempotencyKey, timeout);
        // Do not wait for a live session: the client cannot stop it until this response delivers its id.
        return ResponseEntity.created(URI.create("/sessions/" + id))
                .body(awaitInactiveResponse(id, request.live() == null ? timeout : Duration.ZERO));
    }

    @GetMapping
    @Operation(
            operationId = "listSessions",
            summary = "List sessions",
            description = "Items omit inline models, policies and baselines.")
    PageResponse<SessionResponse> listSessions(
            @RequestParam(required = false) @Nullable SessionStatus status,
            @RequestParam(required = false) @Nullable String experimentId,
            @Valid PageRequest pageRequest) {
        return queryService.listSessions(status, experimentId, pageRequest).map(mapper::toSummaryResponse);
    }

    @GetMapping("/{id}")
    @Operation(operationId = "getSession", summary = "Get a session, optionally waiting until it is inactive")
    SessionResponse getSession(
            @PathVariable String id,
            @Parameter(description = WAIT_DESCRIPTION) @RequestParam(defaultValue = "0") double wait) {
        return awaitInactiveResponse(id, LongPollService.toTimeout(wait));
    }

    @PostMapping("/{id}/stop")
    @Operation(operationId = "stopSession", summary = "Stop learning and evaluate the current policy")
    SessionResponse stopSession(@PathVariable String id) {
        return awaitCommandCompletion(sessionService.stopSession(id));
    }

    @PostMapping("/{id}/pause")
    @Operation(operationId = "pauseSession", summary = "Pause learning")
    SessionResponse pauseSession(@PathVariable String id) {
        return awaitCommandCompletion(sessionService.pauseSession(id));
    }

    @PostMapping("/{id}/resume")
    @Operation(operationId = "resumeSession", summary = "Resume a paused session")
    SessionResponse resumeSession(@PathVariable String id) {
        return mapper.toFullResponse(sessionService.resumeSession(id));
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(operationId = "deleteSession", summary = "Stop and delete a session")
    void deleteSession(@PathVariable String id) {
        sessionService.deleteSession(id);
    }

    @DeleteMapping
    @Operation(
            operationId = "deleteOldSessions",
            summary = "Delete old sessions",
            description = "Sessions that belong to an experiment are not deleted.")
    DeletedSessionsResponse deleteOldSessions(
            @Parameter(description = "finished, failed or paused.", example = "finished") @RequestParam
                    SessionStatus status,
            @Parameter(
                            description = "Only sessions that last changed before this time.",
                            example = "2020-01-01T00:00:00Z")
                    @RequestParam
                    Instant before) {
        if (status.isActive()) {
            throw InvalidInputException.ofSetting(
                    "status must be finished, failed or paused, not %s; delete an active session by its id."
                            .formatted(status));
        }
        return new DeletedSessionsResponse(sessionService.deleteSessionsChangedBefore(status, before));
    }

    private SessionResponse awaitCommandCompletion(Session session) {
        return awaitInactiveResponse(
                session.getId(), session.getStatus().isActive() ? LongPollService.COMMAND_TIMEOUT : Duration.ZERO);
    }

    private SessionResponse awaitInactiveResponse(String id, Duration timeout) {
        return mapper.toFullResponse(queryService.awaitInactiveSession(id, timeout));
    }
}

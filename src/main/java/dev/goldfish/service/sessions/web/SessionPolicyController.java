package dev.goldfish.service.sessions.web;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.goldfish.core.formats.policy.CsvWriter;
import dev.goldfish.core.formats.policy.PolicyCsvWriter;
import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.core.formats.policy.PolicyDotWriter;
import dev.goldfish.core.training.LearningCurve.CurvePoint;
import dev.goldfish.service.sessions.PolicySnapshot;
import dev.goldfish.service.sessions.Session;
import dev.goldfish.service.sessions.SessionQueryService;
import dev.goldfish.service.sessions.SessionService;
import dev.goldfish.service.sessions.SessionSubscriptions;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.validation.Valid;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** Serves a session's latest policy, Q-values and learning curve, and samples actions from the policy. */
@RestController
@RequestMapping("/sessions/{id}")
@Tag(name = SessionController.OPENAPI_TAG)
class SessionPolicyController {
    /** The DOT writer groups all entries of a controller by edge before it writes them. */
    private static final double DOT_HEAP_BYTES_PER_ENTRY = 160;

    private final SessionService sessionService;
    private final SessionQueryService queryService;
    private final SessionSubscriptions subscriptions;

    private final JsonMapper jsonMapper;

    SessionPolicyController(
            SessionService sessionService,
            SessionQueryService queryService,
            SessionSubscriptions subscriptions,
            JsonMapper jsonMapper) {
        this.sessionService = sessionService;
        this.queryService = queryService;
        this.subscriptions = subscriptions;

        this.jsonMapper = jsonMapper;
    }

    enum PolicyResponseFormat {
        JSON(MediaType.APPLICATION_JSON_VALUE),
        CSV(CsvWriter.MEDIA_TYPE),
        DOT("text/vnd.graphviz;charset=UTF-8");

        private final String contentType;

        PolicyResponseFormat(String contentType) {
            this.contentType = contentType;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @GetMapping("/policy")
    @Operation(operationId = "getPolicy", summary = "Get the latest policy")
    @ApiResponse(
            responseCode = "200",
            description = "OK",
            content = {
                @Content(
                        mediaType = MediaType.APPLICATION_JSON_VALUE,
                        schema = @Schema(implementation = PolicyDocument.class)),
                @Content(mediaType = "text/csv", schema = @Schema(type = "string")),
                @Content(mediaType = "text/vnd.graphviz", schema = @Schema(type = "string"))
            })
    void getPolicy(
            @PathVariable String id,
            @RequestParam(defaultValue = "json") PolicyResponseFormat format,
            HttpServletResponse response)
            throws IOException {
        Session session = queryService.getSession(id);
        PolicySnapshot snapshot = queryService.getPolicySnapshotForResponse(
                session,
                format == PolicyResponseFormat.DOT ? DOT_HEAP_BYTES_PER_ENTRY : PolicySnapshot.HEAP_BYTES_PER_ENTRY);
        PolicyDocument document =
                format == PolicyResponseFormat.JSON ? snapshot.toDocument() : snapshot.toRelevantRows();
        response.setContentType(format.contentType);
        OutputStream outputStream = response.getOutputStream();
        switch (format) {
            case JSON ->
                jsonMapper.writeValue(
                        outputStream, document.withStatus(session.getStatus().toString()));
            case CSV -> PolicyCsvWriter.write(document, outputStream);
            case DOT -> PolicyDotWriter.write(document, outputStream);
        }
    }

    @GetMapping("/q-values")
    @Operation(operationId = "getQValues", summary = "Get the learner's Q-values and visit counts")
    QValuesResponse getQValues(@PathVariable String id) {
        return QValuesResponse.of(queryService.getPolicySnapshotForResponse(
                queryService.getSession(id), PolicySnapshot.HEAP_BYTES_PER_ENTRY));
    }

    @GetMapping("/progress")
    @Operation(operationId = "getProgress", summary = "Get the learning curve")
    LearningCurveResponse getLearningCurve(@PathVariable String id) {
        Session session = queryService.getSession(id);
        List<CurvePoint> points = queryService.getLearningCurve(session);
        return new LearningCurveResponse(
                session.getStatus(), session.getRequestWithoutAttachments().objective(), points);
    }

    @PostMapping("/actions")
    @Operation(
            operationId = "drawAction",
            summary = "Sample an action from the latest policy",
            description = "Does not update the policy.")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content =
                    @Content(
                            examples =
                                    @ExampleObject(
                                            name = "Observation of grid-world",
                                            value = "{\"observation\": \"wall-west\"}")))
    SampledActionResponse sampleAction(@PathVariable String id, @Valid @RequestBody ActionRequest request) {
        return request.sampleAction(sessionService
                .getPolicySnapshot(subscriptions.getCachedSession(id))
                .policy());
    }
}

package dev.goldfish.service.live.web;

import dev.goldfish.service.live.LiveSessionService;
import dev.goldfish.service.live.streams.JournalEvent.BatchEvent;
import dev.goldfish.service.live.streams.LiveConfig;
import dev.goldfish.service.platform.HeapBudget;
import dev.goldfish.service.platform.LimitProperties;
import dev.goldfish.service.platform.errors.RequestValidator;
import dev.goldfish.service.sessions.PolicySnapshot;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.util.function.Supplier;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Validates requests and resolves their names concurrently, before the service serializes them per session. */
@RestController
@RequestMapping("/sessions/{id}")
@Tag(
        name = "Live sessions",
        description = "Learn online in your system: send observations and rewards, and receive actions.")
class LiveController {
    private static final String STEP_EXAMPLE = """
            {"stream": "router-1", "sequence": 0, "observation": "small"}""";
    private static final String OUTCOMES_EXAMPLE = """
            [{"stream": "router-1", "sequence": 0, "reward": 1}]""";
    private static final String BATCH_EXAMPLE = """
            {"stream": "log", "sequence": 0, "observations": ["small", "large"], "actions": ["east", "west"],
             "probabilities": [0.5, 0.5], "rewards": [1, 0]}""";

    private final LiveSessionService liveSessionService;
    private final LimitProperties limits;
    private final HeapBudget heapBudget;

    private final RequestValidator validator;

    LiveController(
            LiveSessionService liveSessionService,
            LimitProperties limits,
            HeapBudget heapBudget,
            RequestValidator validator) {
        this.liveSessionService = liveSessionService;
        this.limits = limits;
        this.heapBudget = heapBudget;

        this.validator = validator;
    }

    @PostMapping("/steps")
    @Operation(operationId = "takeStep", summary = "Report the previous reward and get the next action")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            required = true,
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                            schema = @Schema(implementation = StepRequest.class),
                            examples = @ExampleObject(name = "First call of a stream", value = STEP_EXAMPLE)))
    StepResponse takeStep(@PathVariable String id, @Valid @RequestBody StepRequest request) {
        LiveConfig config = liveSessionService.getConfig(id);
        return StepResponse.of(liveSessionService.takeStep(id, request.toCommand(config)), config.getMemory());
    }

    @PostMapping("/outcomes")
    @Operation(
            operationId = "reportOutcomes",
            summary = "Report the delayed rewards of earlier steps",
            description = "The body is one outcome or a list. Send the /steps example before this example.")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            required = true,
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                            array = @ArraySchema(schema = @Schema(implementation = OutcomesRequest.StepOutcome.class)),
                            examples = @ExampleObject(name = "Outcome of the example step", value = OUTCOMES_EXAMPLE)))
    OutcomesResponse reportOutcomes(@PathVariable String id, @RequestBody OutcomesRequest request) {
        request.validateItems(validator);
        LiveConfig config = liveSessionService.getConfig(id);
        return new OutcomesResponse(liveSessionService.reportOutcomes(id, request.toEvents(config)));
    }

    @PostMapping("/batches")
    @Operation(operationId = "sendBatch", summary = "Report steps that the client sampled and get the policy")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            required = true,
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                            schema = @Schema(implementation = BatchRequest.class),
                            examples = @ExampleObject(name = "Two steps", value = BATCH_EXAMPLE)))
    @ApiResponse(
            responseCode = "200",
            description = "OK",
            content =
                    @Content(
                            mediaType = MediaType.APPLICATION_JSON_VALUE,
                            schema = @Schema(implementation = BatchResponse.class)))
    BatchResponse sendBatch(@PathVariable String id, @Valid @RequestBody BatchRequest request) {
        LiveConfig config = liveSessionService.getConfig(id);
        BatchEvent batch = request.toEvent(config, limits.batchSteps());
        double responseBytes =
                PolicySnapshot.HEAP_BYTES_PER_ENTRY * config.getMemory().getEntryCount();
        Supplier<BatchResponse> batchApplier = () -> {
            heapBudget.reserveBytes(responseBytes); // The batch must not be aborted after it has been applied.
            return BatchResponse.of(batch.getStepCount(), liveSessionService.applyBatch(id, batch));
        };
        return heapBudget.loadForResponse("The policy", batchApplier, _ -> responseBytes);
    }

    @DeleteMapping("/streams/{stream}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(
            operationId = "closeStream",
            summary = "Close a stream",
            description = "The trajectory is truncated; it does not count as a terminated episode.")
    void closeStream(@PathVariable String id, @PathVariable String stream) {
        liveSessionService.closeStream(id, stream);
    }
}

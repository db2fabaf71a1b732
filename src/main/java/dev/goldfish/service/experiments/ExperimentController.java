package dev.goldfish.service.experiments;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.goldfish.core.formats.policy.CsvWriter;
import dev.goldfish.service.platform.PageRequest;
import dev.goldfish.service.platform.PageResponse;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository;
import dev.goldfish.service.sessions.LongPollService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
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
@RequestMapping("/experiments")
@Tag(name = "Experiments", description = "Repeat a session over seeds and a grid of settings, and compare the results.")
class ExperimentController {
    private static final String WAIT_DESCRIPTION =
            "Long-poll timeout in seconds. The response is sent as soon as no session is queued or running.";
    private static final MediaType CSV_MEDIA_TYPE = MediaType.parseMediaType(CsvWriter.MEDIA_TYPE);
    private static final String SEEDS_EXAMPLE = """
            {"session": {"problem": "two-state", "algorithm": "williams-singh"}, "seeds": 5}""";
    private static final String GRID_EXAMPLE = """
            {"session": {"problem": "grid-world", "steps": 100000},
             "seeds": [1, 2],
             "grid": {"algorithm": ["williams-singh", "jsj-1995"], "parameters.learningRate": [0.002, 0.02]}}""";

    enum ExperimentFormat {
        JSON,
        CSV,
        CELLS_CSV;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private final ExperimentService experimentService;
    private final ExperimentQueryService queryService;

    ExperimentController(ExperimentService experimentService, ExperimentQueryService queryService) {
        this.experimentService = experimentService;
        this.queryService = queryService;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Run a session for each seed in each cell of a grid")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content =
                    @Content(
                            examples = {
                                @ExampleObject(name = "Multiple seeds", value = SEEDS_EXAMPLE),
                                @ExampleObject(name = "Parameter grid", value = GRID_EXAMPLE)
                            }))
    ResponseEntity<ExperimentResponse> createExperiment(
            @Valid @RequestBody ExperimentRequest request,
            @Parameter(description = WAIT_DESCRIPTION, example = "30") @RequestParam(defaultValue = "0") double wait,
            @RequestHeader(name = IdempotencyKeyRepository.HEADER_NAME, required = false) @Nullable
                    String idempotencyKey) {
        Duration timeout = LongPollService.toTimeout(wait);
        String id = experimentService.createExperiment(request, idempotencyKey);
        return ResponseEntity.created(URI.create("/experiments/" + id)).body(queryService.awaitInactive(id, timeout));
    }

    @GetMapping
    @Operation(summary = "List experiments", description = "Items omit the fields request and cells.")
    PageResponse<ExperimentResponse> listExperiments(@Valid PageRequest pageRequest) {
        return queryService.listExperiments(pageRequest);
    }

    @GetMapping("/{id}")
    @Operation(summary = "Get an experiment, optionally waiting for its sessions")
    @ApiResponse(
            responseCode = "200",
            description = "OK",
            content = {
                @Content(
                        mediaType = MediaType.APPLICATION_JSON_VALUE,
                        schema = @Schema(implementation = ExperimentResponse.class)),
                @Content(mediaType = "text/csv", schema = @Schema(type = "string"))
            })
    ResponseEntity<?> getExperiment(
            @PathVariable String id,
            @Parameter(description = WAIT_DESCRIPTION) @RequestParam(defaultValue = "0") double wait,
            @Parameter(description = "csv has one row per run; cells-csv has one row per cell.")
                    @RequestParam(defaultValue = "json")
                    ExperimentFormat format) {
        ExperimentResponse experiment = queryService.awaitInactive(id, LongPollService.toTimeout(wait));
        return switch (format) {
            case JSON -> ResponseEntity.ok(experiment);
            case CSV -> toCsvResponse(ExperimentCsvExporter.exportRuns(experiment));
            case CELLS_CSV -> toCsvResponse(ExperimentCsvExporter.exportCells(experiment));
        };
    }

    @PostMapping("/{id}/stop")
    @Operation(
            summary = "Stop the unfinished sessions of an experiment",
            description = "Stopped sessions are evaluated but excluded from the statistics.")
    ExperimentResponse stopExperiment(@PathVariable String id) {
        experimentService.stopExperiment(id);
        return queryService.awaitInactive(id, LongPollService.COMMAND_TIMEOUT);
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Stop and delete an experiment and its sessions")
    void deleteExperiment(@PathVariable String id) {
        experimentService.deleteExperiment(id);
    }

    private static ResponseEntity<byte[]> toCsvResponse(byte[] csv) {
        return ResponseEntity.ok().contentType(CSV_MEDIA_TYPE).body(csv);
    }
}

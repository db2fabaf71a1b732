package dev.goldfish.service.models;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.service.platform.ApiException;
import dev.goldfish.service.platform.LimitProperties;
import dev.goldfish.service.platform.LimitProperties.BodyLimit;
import dev.goldfish.service.platform.PageRequest;
import dev.goldfish.service.platform.PageResponse;
import dev.goldfish.service.platform.SpooledBody;
import dev.goldfish.service.platform.storage.IdempotencyKeyRepository;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.multipart.MultipartRequest;

@RestController
@RequestMapping("/models")
@Tag(name = "Models", description = "User-defined problems, uploaded as model files.")
class ModelController {
    private static final int MAX_NAME_LENGTH = 200;

    private final ModelService modelService;
    private final BodyLimit bodyLimit;

    ModelController(ModelService modelService, LimitProperties limits) {
        this.modelService = modelService;
        this.bodyLimit = limits.toModelBodyLimit();
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(
            summary = "Store a model",
            description =
                    "A .pomdp, .mdp, POMDPX or JSON file, as the raw body or as the only file of a multipart form.")
    @RequestBody(
            required = true,
            content = {
                @Content(
                        mediaType = "text/plain",
                        schema = @Schema(type = "string"),
                        examples = {
                            @ExampleObject(name = ".pomdp format", value = ModelExamples.POMDP_FILE),
                            @ExampleObject(name = "JSON format", value = ModelExamples.JSON_MODEL)
                        }),
                @Content(mediaType = "application/octet-stream", schema = @Schema(type = "string", format = "binary"))
            })
    ResponseEntity<ModelResponse> createModel(
            @Parameter(schema = @Schema(type = "string", maxLength = MAX_NAME_LENGTH))
                    @RequestParam(required = false)
                    @Nullable
                    String name,
            @Parameter(description = "Sample the first observation from the start state instead of using (start).")
                    @RequestParam(defaultValue = "false")
                    boolean observeStart,
            @RequestHeader(name = IdempotencyKeyRepository.HEADER_NAME, required = false) @Nullable
                    String idempotencyKey,
            HttpServletRequest request)
            throws IOException {
        if (name != null && name.length() > MAX_NAME_LENGTH) {
            throw ApiException.invalidField("name", "must have at most %d characters".formatted(MAX_NAME_LENGTH));
        }
        try (SpooledBody body = readModelFile(request)) {
            ModelResponse model = modelService.createModel(
                    new ModelSource(body, ParseOptions.ofLatest(observeStart)), name, idempotencyKey);
            return ResponseEntity.created(URI.create("/models/" + model.id())).body(model);
        }
    }

    @GetMapping
    @Operation(summary = "List the stored models, newest first")
    PageResponse<ModelResponse> listModels(@Valid PageRequest pageRequest) {
        return modelService.listModels(pageRequest);
    }

    @GetMapping("/{id}")
    @Operation(summary = "Describe a stored model")
    ModelResponse getModel(@PathVariable String id) {
        return modelService.getModel(id);
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete a model", description = "Returns 409 if a session references the model.")
    void deleteModel(@PathVariable String id) {
        modelService.deleteModel(id);
    }

    private SpooledBody readModelFile(HttpServletRequest request) throws IOException {
        if (!(request instanceof MultipartRequest multipart)) {
            return SpooledBody.readFrom(request.getInputStream(), request.getContentLengthLong(), bodyLimit);
        }
        List<MultipartFile> files = multipart.getMultiFileMap().values().stream()
                .flatMap(List::stream)
                .toList();
        if (files.size() != 1) {
            throw InvalidInputException.ofSetting(
                    "The multipart form has %d files; expected 1, as in curl -F file=@model.pomdp"
                            .formatted(files.size()));
        }
        MultipartFile file = files.getFirst();
        try (InputStream input = file.getInputStream()) {
            return SpooledBody.readFrom(input, file.getSize(), bodyLimit);
        }
    }
}

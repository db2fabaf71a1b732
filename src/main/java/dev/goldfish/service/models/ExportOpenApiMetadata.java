package dev.goldfish.service.models;

import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The OpenAPI tag and response of a controller that uses {@link ModelExportService}. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag(name = "Exports", description = "Model files, for editing or for use with other solvers.")
@ApiResponse(
        responseCode = "200",
        description = "A model file. Uploading it to POST /models creates an equivalent model.",
        content = {
            @Content(mediaType = "application/json", schema = @Schema(type = "object")),
            @Content(mediaType = "text/plain", schema = @Schema(type = "string"))
        })
public @interface ExportOpenApiMetadata {}

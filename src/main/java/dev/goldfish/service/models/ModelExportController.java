package dev.goldfish.service.models;

import dev.goldfish.core.formats.ExportFormat;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@ExportOpenApiMetadata
class ModelExportController {
    private final ModelCache modelCache;
    private final ModelExportService exportService;

    ModelExportController(ModelCache modelCache, ModelExportService exportService) {
        this.modelCache = modelCache;
        this.exportService = exportService;
    }

    @GetMapping("/models/{id}/export")
    @Operation(summary = "Export a stored model")
    void exportModel(
            @PathVariable String id,
            @RequestParam(defaultValue = "json") ExportFormat format,
            HttpServletResponse response) {
        exportService.exportModel(heapAccount -> modelCache.getStoredModel(id, heapAccount), id, format, response);
    }
}

package dev.goldfish.service.problems;

import dev.goldfish.core.formats.ExportFormat;
import dev.goldfish.service.models.ExportOpenApiMetadata;
import dev.goldfish.service.models.ModelExportService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@ExportOpenApiMetadata
class ProblemExportController {
    private final ProblemService problemService;
    private final ModelExportService exportService;

    ProblemExportController(ProblemService problemService, ModelExportService exportService) {
        this.problemService = problemService;
        this.exportService = exportService;
    }

    @GetMapping("/problems/{name}/export")
    @Operation(summary = "Export a built-in problem that is a single tabular model")
    void exportProblem(
            @Parameter(example = "grid-world") @PathVariable String name,
            @RequestParam(defaultValue = "json") ExportFormat format,
            HttpServletResponse response) {
        exportService.exportModel(_ -> problemService.createTabularModel(name), name, format, response);
    }
}

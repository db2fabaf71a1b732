package dev.goldfish.service.problems;

import dev.goldfish.service.platform.PageResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Problems", description = "Built-in problems, which require no model file.")
class ProblemController {
    private final ProblemService problemService;

    ProblemController(ProblemService problemService) {
        this.problemService = problemService;
    }

    @GetMapping("/problems")
    @Operation(summary = "List the built-in problems")
    PageResponse<ProblemResponse> listProblems() {
        return problemService.listProblems();
    }

    @GetMapping("/problems/{name}")
    @Operation(summary = "Describe a built-in problem")
    ProblemResponse getProblem(@Parameter(example = "grid-world") @PathVariable String name) {
        return problemService.getProblem(name);
    }
}

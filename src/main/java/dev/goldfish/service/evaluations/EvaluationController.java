package dev.goldfish.service.evaluations;

import dev.goldfish.service.models.ModelExamples;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Policies", description = "Policy evaluation, simulation and baselines.")
class EvaluationController {
    private static final String GRID_WORLD_EXAMPLE = """
            {"problem": "grid-world"}""";

    private static final String CUSTOM_POLICY_EXAMPLE = "{\"model\": " + ModelExamples.JSON_MODEL + """
            , "policy": {"probabilities": {"quiet": "run", "noisy": {"run": 0.4, "replace": 0.6}}}}""";

    private final EvaluationService evaluationService;

    EvaluationController(EvaluationService evaluationService) {
        this.evaluationService = evaluationService;
    }

    @PostMapping("/evaluations")
    @Operation(
            operationId = "evaluate",
            summary = "Evaluate a policy",
            description = "The value is exact if feasible, otherwise estimated. The default policy is uniform.")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content =
                    @Content(
                            examples = {
                                @ExampleObject(name = "Uniform policy", value = GRID_WORLD_EXAMPLE),
                                @ExampleObject(name = "Inline policy and model", value = CUSTOM_POLICY_EXAMPLE)
                            }))
    EvaluationResponse evaluatePolicy(@Valid @RequestBody EvaluationRequest request) {
        return evaluationService.evaluatePolicy(request);
    }

    @PostMapping("/baselines")
    @Operation(
            operationId = "findBaselines",
            summary = "Find a problem's baselines",
            description = "Computes the baselines of a session result without creating a session.")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content = @Content(examples = @ExampleObject(name = "Built-in problem", value = GRID_WORLD_EXAMPLE)))
    BaselinesResponse computeBaselines(@Valid @RequestBody BaselinesRequest request) {
        return evaluationService.computeBaselines(request);
    }
}

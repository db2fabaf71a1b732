package dev.goldfish.service.simulations;

import dev.goldfish.core.formats.policy.CsvWriter;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.validation.Valid;
import java.io.IOException;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

@RestController
@Tag(name = "Policies")
class SimulationController {
    private static final String TEN_STEP_EXAMPLE = """
            {"problem": "two-state", "policy": {"probabilities": {"none": {"A": 0.5, "B": 0.5}}},
             "steps": 10, "seed": 1}""";

    private final SimulationService simulationService;
    private final JsonMapper jsonMapper;

    SimulationController(SimulationService simulationService, JsonMapper jsonMapper) {
        this.simulationService = simulationService;
        this.jsonMapper = jsonMapper;
    }

    @PostMapping("/simulations")
    @Operation(
            operationId = "simulate",
            summary = "Simulate a policy",
            description = "Returns one trajectory, including the hidden state at each step.")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content = @Content(examples = @ExampleObject(name = "Ten steps", value = TEN_STEP_EXAMPLE)))
    @ApiResponse(
            responseCode = "200",
            description = "The trajectory.",
            content = {
                @Content(mediaType = "application/json", schema = @Schema(implementation = Simulation.class)),
                @Content(mediaType = "text/csv", schema = @Schema(type = "string"))
            })
    void simulatePolicy(
            @Valid @RequestBody SimulationRequest request,
            @RequestParam(defaultValue = "json") SimulationFormat format,
            HttpServletResponse response) {
        simulationService.simulatePolicy(request, simulation -> writeResponse(simulation, format, response));
    }

    private void writeResponse(Simulation simulation, SimulationFormat format, HttpServletResponse response)
            throws IOException {
        if (format == SimulationFormat.CSV) {
            response.setContentType(CsvWriter.MEDIA_TYPE);
            response.setHeader("Goldfish-Seed", Long.toString(simulation.seed()));
            simulation.writeCsv(response.getOutputStream());
        } else {
            response.setContentType("application/json");
            jsonMapper.writeValue(response.getOutputStream(), simulation);
        }
    }
}

package dev.goldfish.service.platform.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.TestService;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The served OpenAPI document declares the bounds that the service enforces. */
class OpenApiBoundsTest {
    private static final JsonNode DOCUMENT =
            TestService.getSharedInstance().getClient().get("/v3/api-docs").getJson();

    @ParameterizedTest
    @CsvSource(textBlock = """
            SessionRequest,    name,           maxLength=200 minLength=0
            SessionRequest,    discount,       maximum=1 minimum=0
            SessionRequest,    steps,          minimum=1
            SessionRequest,    seconds,        exclusiveMinimum=true minimum=0
            SessionRequest,    restarts,       maximum=10000 minimum=1
            LiveSettings,      observations,   minItems=1
            LiveSettings,      actions,        minItems=1
            LiveSettings,      outcomeSeconds, exclusiveMinimum=true maximum=2592000 minimum=0
            ExperimentRequest, name,           maxLength=200 minLength=0
            SimulationRequest, steps,          minimum=1
            EvaluationRequest, discount,       maximum=1 minimum=0
            BaselinesRequest,  discount,       maximum=1 minimum=0
            ActionRequest,     node,           minimum=0
            StepRequest,       stream,         maxLength=200 minLength=1
            StepRequest,       sequence,       minimum=0
            BatchRequest,      stream,         maxLength=200 minLength=1
            BatchRequest,      sequence,       minimum=0
            StepOutcome,       stream,         maxLength=200 minLength=1
            StepOutcome,       sequence,       minimum=0
            """)
    void propertyDeclaresBounds(String schema, String property, String expectedBounds) {
        assertThat(formatBounds(DOCUMENT.at("/components/schemas/" + schema + "/properties/" + property)))
                .isEqualTo(expectedBounds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/models", "/sessions", "/experiments"})
    void paginationParametersDeclareBounds(String path) {
        assertThat(DOCUMENT.get("paths").get(path).at("/get/parameters"))
                .map(parameter -> parameter.get("name").asString() + ": " + formatBounds(parameter.get("schema")))
                .contains("limit: maximum=1000 minimum=1", "offset: minimum=0");
    }

    private static String formatBounds(JsonNode schema) {
        return schema.propertyStream()
                .filter(keyword -> keyword.getKey().matches("(min|max|exclusive).*"))
                .map(keyword -> keyword.getKey() + "=" + keyword.getValue())
                .sorted()
                .collect(Collectors.joining(" "));
    }
}

package dev.goldfish.service.platform.errors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.RawHttpClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestErrorMapperTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"stpes": 5}                        | stpes is not a known field. Did you mean "steps"?
            {"policy": {"probabilites": {}}}    | policy.probabilites is not a known field. Did you mean "probabilities"?
            {"steps": 1, "steps": 2}            | Duplicate Object property "steps"
            {"policy": {"version": 1, "version": 1}} | Duplicate Object property "version"
            {"steps": 1.5}                      | steps must be a 64-bit integer, not 1.5.
            {"steps": 1e30}                     | steps must be a 64-bit integer, not 1e30.
            {"steps": 1e999999999}              | steps must be a 64-bit integer
            {"steps": 1e-999999999}             | steps must be a 64-bit integer
            {"steps": 1e99999999999}            | steps must be a 64-bit integer
            {"steps": "5"}                      | steps must be a 64-bit integer, not "5".
            {"steps": true}                     | steps must be a 64-bit integer, not true.
            {"steps": [5]}                      | steps must be a 64-bit integer, not an array.
            {"problem": "two-state", "steps": 0} | steps must be at least 1, not 0.
            {"problem": 7}                      | problem must be a string, not 7.
            {"modelId": "a\\u0000"}             | modelId must be a string
            {"model": "x"}                      | model must be an object, not a string.
            {"policy": ""}                      | policy must be an object, not "".
            {"policy": {"unvisited": [null]}}   | policy.unvisited[0] needs a value
            {"problemParameters": {"a": null}}  | problemParameters.a needs a value
            {"policy": {"controller": {"rules": []}}} | policy.controller.nodes needs a value
            {"policy": {"probabilities": {"none": {"A": "NaN"}}}} | policy.probabilities.none.A must be a finite number, not "NaN".
            {"policy": {"probabilities": {"none": {"A": 1e999}}}} | policy.probabilities.none.A must be a finite number, not 1e999.
            {"policy": {"probabilities": {"none": {"A": null}}}}  | policy.probabilities.none.A needs a value
            {} {}                               | trailing content at line 1, column 4
            {"steps": 1,}                       | not valid JSON at line 1, column 13
            {"policy": {"probabilities": {"none": {"A": 0,5}}}} | numbers use a decimal point
            {'steps': 1}                        | was expecting double-quote
            {"steps": NaN}                      | Non-standard token 'NaN'.
            {"steps":                           | unexpected end of input
            {"model": {"states":                | unexpected end of input
            []                                  | The body must be an object, not an array.
            null                                | requires a JSON object as the request body
            ``                                  | requires a JSON object as the request body
            ` `                                 | The body must be an object, not empty.
            """)
    void malformedBodyErrorOmitsJavaInternals(String body, String expectedDetail) {
        TestResponse response = api.post("/simulations", body).expectProblemDetail(400, expectedDetail);
        assertThat(response.getBody()).doesNotContain("java", "jackson", "goldfish", "Feature", "REDACTED");
    }

    @Test
    void problemDetailsIncludeInvalidField() {
        TestResponse response = api.post("/evaluations", "{\"objective\": \"best\"}");
        response.expectProblemDetail(400, "objective must be one of average, discounted, total, not \"best\".");
        assertThat(response.getJsonAt("/field").asString()).isEqualTo("objective");
    }

    @Test
    void acceptsIntegerInExponentNotation() {
        TestResponse response = api.post("/simulations", "{\"problem\": \"two-state\", \"steps\": 1.2e1}");
        assertThat(response.expectStatus(200).getJsonAt("/steps").size()).isEqualTo(12);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "application/x-www-form-urlencoded",
                "text/plain;charset=none",
                "multipart/form-data; boundary=x",
                "nonsense"
            })
    void parsesJsonRegardlessOfContentType(String mediaType) {
        api.withHeader("Content-Type", mediaType)
                .post("/simulations?format=json", "{\"problem\": \"two-state\"}")
                .expectStatus(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /models?limit=many                    | limit must be a 32-bit integer, not "many".
            /models?limit=1001                    | limit must be from 1 to 1000
            /models?offset=-1                     | offset must be at least 0
            /models?limt=1                        | limt is not a known query parameter. Did you mean "limit"?
            /models?limit=1&limit=2               | limit occurs 2 times
            /models?limit=%ff                     | cannot be decoded
            /problems?a=1                         | This endpoint has no query parameters.
            /problems/two-state/export?format=xml | format must be one of json, pomdp, not "xml".
            """)
    void rejectsInvalidQueryParameter(String path, String expectedDetail) {
        api.get(path).expectProblemDetail(400, expectedDetail);
    }

    @Test
    void unsupportedMethodErrorListsAllowedMethods() {
        assertThat(api.get("/evaluations")
                        .expectProblemDetail(405, "supports POST, not GET")
                        .getHeader("Allow"))
                .isEqualTo("POST");
    }

    @Test
    void returnsProblemDetailsRegardlessOfAcceptHeader() {
        api.withHeader("Accept", "text/csv").get("/models/none").expectProblemDetail(404, "no model \"none\"");
        api.withHeader("Accept", "text/csv").get("/models").expectProblemDetail(406);
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/yaml", "application/xml"})
    void rejectsYamlAndXml(String mediaType) {
        api.withHeader("Accept", mediaType).get("/models").expectProblemDetail(406);
        api.withHeader("Content-Type", mediaType)
                .post("/evaluations", "problem: two-state")
                .expectProblemDetail(400, "not valid JSON");
    }

    @Test
    void outOfRangeErrorIncludesField() {
        TestResponse stepsResponse = api.post("/simulations", "{\"problem\": \"two-state\", \"steps\": -1}");
        assertThat(stepsResponse.expectProblemDetail(400).getJsonAt("/field").asString())
                .isEqualTo("steps");
        TestResponse nameResponse = api.post("/models?name=" + "n".repeat(201), "");
        nameResponse.expectProblemDetail(400, "name must have at most 200 characters.");
        assertThat(nameResponse.getJsonAt("/field").asString()).isEqualTo("name");
    }

    @Test
    void invalidRequestLineReturnsProblemDetails() throws IOException {
        assertThat(RawHttpClient.sendRequest(api, "", "GET /models/{a} HTTP/1.1", "Host: localhost"))
                .startsWith("HTTP/1.1 400")
                .contains("application/problem+json", "\"detail\":");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/models", "/evaluations"})
    void truncatedBodyReturns400(String path) throws IOException {
        assertThat(RawHttpClient.sendRequest(
                        api, "{}", "POST " + path + " HTTP/1.1", "Host: localhost", "Content-Length: 99"))
                .startsWith("HTTP/1.1 400")
                .contains("application/problem+json");
    }
}

package dev.goldfish.service.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ModelApiTest {
    private static final String PUMP_MODEL = ModelExamples.POMDP_FILE;

    private final ApiClient api = TestService.getSharedInstance().getClient();
    private final ModelCache modelCache = TestService.getSharedInstance().getBean(ModelCache.class);

    @Test
    void uploadReturnsMetadataAndLocation() {
        TestResponse created = api.withHeader("Content-Type", "application/x-www-form-urlencoded")
                .post("/models?name=pump+%C3%A9", PUMP_MODEL)
                .expectStatus(201);
        assertThat(created.getBody())
                .contains(
                        "\"name\":\"pump é\"",
                        "\"states\":[\"good\",\"worn\"]",
                        "\"discount\":0.95",
                        "\"values\":\"cost\"",
                        "\"observeStart\":false",
                        "\"terminalStates\":[]",
                        "\"warnings\":[]");
        assertThat(api.get(created.getHeader("Location")).expectStatus(200).getJson())
                .isEqualTo(created.getJson());
    }

    @Test
    void reportsCountsForNumberedItems() {
        TestResponse model = api.post("/models", "states: 2000 actions: 2 observations: 1 T: * identity O: * uniform");
        assertThat(model.expectStatus(201).getBody())
                .contains("\"states\":2000", "\"actions\":2", "\"terminalStates\":2000");
    }

    @Test
    void multipartUploadRequiresExactlyOneFile() {
        ApiClient multipartClient = api.withHeader("Content-Type", "multipart/form-data; boundary=x");
        String filePart =
                "--x\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a\"\r\n\r\n" + PUMP_MODEL + "\r\n";
        assertThat(multipartClient
                        .post("/models?observeStart=true", filePart + "--x--\r\n")
                        .expectStatus(201)
                        .getJsonAt("/observeStart")
                        .asBoolean())
                .isTrue();
        multipartClient.post("/models", filePart + filePart + "--x--\r\n").expectProblemDetail(400, "2 files");
        multipartClient.post("/models", filePart).expectProblemDetail(400, "form cannot be parsed");
    }

    @Test
    void invalidModelReportsLineAndIsNotStored() {
        JsonNode initialCount = api.get("/models").getJsonAt("/total");
        TestResponse response =
                api.post("/models", PUMP_MODEL.replace("0.3 0.7", "0.3 0.6")).expectProblemDetail(422, "sums to 0.9");
        assertThat(response.getJsonAt("/line").asInt()).isBetween(12, 14);
        api.post("/models", "").expectProblemDetail(422);
        assertThat(api.get("/models").getJsonAt("/total")).isEqualTo(initialCount);
    }

    @Test
    void idempotencyKeyCreatesOneModel() {
        ApiClient idempotentClient =
                api.withHeader("Idempotency-Key", UUID.randomUUID().toString());
        assertThat(idempotentClient
                        .post("/models", PUMP_MODEL)
                        .expectStatus(201)
                        .getId())
                .isEqualTo(idempotentClient
                        .post("/models", PUMP_MODEL)
                        .expectStatus(201)
                        .getId());
        idempotentClient.post("/models", ModelExamples.JSON_MODEL).expectProblemDetail(422, "different model");
        idempotentClient.post("/models?observeStart=true", PUMP_MODEL).expectProblemDetail(422, "different model");
    }

    @Test
    void paginatesModelsNewestFirst() {
        String olderId = uploadModel(PUMP_MODEL);
        String newerId = uploadModel(PUMP_MODEL);
        TestResponse firstPage = api.get("/models?limit=1");
        assertThat(firstPage.getJsonAt("/items").findValuesAsString("id")).containsExactly(newerId);
        assertThat(api.get("/models?limit=1&offset=" + firstPage.getJsonAt("/nextOffset"))
                        .getJsonAt("/items/0/id")
                        .asString())
                .isEqualTo(olderId);
        assertThat(api.get("/models?offset=" + firstPage.getJsonAt("/total"))
                        .getJson()
                        .has("nextOffset"))
                .isFalse();
    }

    @Test
    void deletedModelReturns404() {
        String id = uploadModel(PUMP_MODEL);
        api.delete("/models/" + id).expectStatus(204);
        api.get("/models/" + id).expectProblemDetail(404, id);
        api.delete("/models/" + id).expectProblemDetail(404, id);
        api.post("/evaluations", Map.of("modelId", id)).expectProblemDetail(404, id);
    }

    @Test
    void evictedMultiChunkModelIsParsedFromStorage() {
        String id = uploadModel("# padding\n".repeat(300_000) + PUMP_MODEL);
        double expected = evaluateAverageReward(Map.of("modelId", id));
        modelCache.evictModel(id);
        assertThat(evaluateAverageReward(Map.of("modelId", id)))
                .isEqualTo(expected)
                .isEqualTo(evaluateAverageReward(Map.of("modelId", uploadModel(PUMP_MODEL))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "pomdp"})
    void reimportedExportHasSameValue(String format) {
        String id = uploadModel(PUMP_MODEL);
        String reimportedId = uploadModel(api.get("/models/" + id + "/export?format=" + format)
                .expectStatus(200)
                .getBody());
        assertThat(evaluateAverageReward(Map.of("modelId", reimportedId)))
                .isCloseTo(evaluateAverageReward(Map.of("modelId", id)), within(1e-9));
    }

    @Test
    void pomdpExportKeepsNamesAndObservedStart() {
        String id = uploadModel(ModelExamples.JSON_MODEL.replace("worn", "worn out"));
        String export = api.get("/models/" + id + "/export?format=pomdp")
                .expectStatus(200)
                .getBody();

        assertThat(api.post("/models", export).expectStatus(201).getBody())
                .contains("\"states\":[\"good\",\"worn out\"]", "\"observeStart\":true");
    }

    private String uploadModel(String model) {
        return api.post("/models", model).expectStatus(201).getId();
    }

    private double evaluateAverageReward(Map<String, String> request) {
        return api.post("/evaluations", request)
                .expectStatus(200)
                .getJsonAt("/value/averageReward")
                .asDouble();
    }
}

package dev.goldfish.service.platform.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Contract tests that run for every operation in the OpenAPI document. */
class OpenApiContractTest {
    private static final TestService SERVICE = TestService.start("--goldfish.api-keys=first-key, second-key");
    private static final ApiClient ANONYMOUS_CLIENT = SERVICE.getClient();
    private static final ApiClient AUTHORIZED_CLIENT =
            ANONYMOUS_CLIENT.withHeader("Authorization", "Bearer second-key");
    static final List<ApiRoute> ROUTES = ApiRoute.fetchAll(ANONYMOUS_CLIENT);

    private static final int MAX_SAMPLED_BODIES = 40;
    private static final List<String> EDGE_CASE_STRINGS = List.of(
            "",
            "a",
            "-1",
            "0",
            "0.5",
            "NaN",
            "1e308",
            "2147483647",
            "9223372036854775807",
            "%00",
            "%0A",
            "%27",
            "x".repeat(3000));

    @AfterAll
    static void stopService() {
        SERVICE.close();
    }

    static Stream<ApiRoute> getRoutesWithBody() {
        return ROUTES.stream().filter(ApiRoute::hasRequestBody);
    }

    @Test
    void documentIsValidForClientGeneration() {
        JsonNode document = ROUTES.getFirst().document();
        assertThat(ROUTES.stream()
                        .map(route -> route.operation().get("operationId").asString()))
                .doesNotHaveDuplicates()
                .allMatch(id -> id.matches("[a-z][A-Za-z]+"));
        assertThat(document.at("/components/schemas").properties())
                .as("springdoc emits an empty schema for a record that it cannot introspect")
                .allMatch(schema -> schema.getValue().has("properties"));
        assertThat(document.findValuesAsString("$ref"))
                .allMatch(ref -> document.at(ref.substring(1)).isObject());
        assertThat(ROUTES)
                .allMatch(route -> route.operation().has("summary")
                        && route.operation().get("responses").has("default"));
        assertThat(document.at("/components/securitySchemes/apiKey/scheme").asString())
                .isEqualTo("bearer");
    }

    @Test
    void schemasDeclareRequiredNullableAndUntypedProperties() {
        JsonNode valueSchema = ROUTES.getFirst().document().at("/components/schemas/Value");
        assertThat(valueSchema.get("required").toString()).isEqualTo("[\"method\"]");
        assertThat(valueSchema.at("/properties/totalReturn/nullable").asBoolean())
                .isTrue();
        assertThat(ROUTES.getFirst()
                        .document()
                        .at("/components/schemas/Model/properties/actions")
                        .toString())
                .isEqualTo("{}");
    }

    /** If the path has an id, the example must succeed for at least one resource of {@link ResourceFixtures}. */
    @ParameterizedTest
    @MethodSource("getRoutesWithBody")
    void everyExampleSucceeds(ApiRoute route) {
        assertThat(route.getExamples()).isNotEmpty();
        for (ApiRoute.RouteExample example : route.getExamples()) {
            try (ResourceFixtures resources = new ResourceFixtures(AUTHORIZED_CLIENT, ROUTES, route)) {
                ApiClient client = AUTHORIZED_CLIENT.withHeader("Content-Type", example.contentType());
                List<TestResponse> responses = resources.getIds().stream()
                        .map(id -> resources.trackCreatedResource(client.post(route.expandPath(id), example.toBody())))
                        .toList();
                assertThat(responses).anyMatch(response -> response.getStatus() < 300);
            }
        }
    }

    @ParameterizedTest
    @FieldSource("ROUTES")
    void everyRouteRequiresApiKey(ApiRoute route) {
        for (String header :
                List.of("", "Bearer", "Bearer first", "Bearer first-key2", "Basic first-key", "first-key")) {
            ApiClient client =
                    header.isEmpty() ? ANONYMOUS_CLIENT : ANONYMOUS_CLIENT.withHeader("Authorization", header);
            TestResponse response = client.sendRequest(route.method(), route.expandPath("a"), BodyPublishers.noBody());
            assertThat(response.expectProblemDetail(401, "Bearer").getHeader("WWW-Authenticate"))
                    .isEqualTo("Bearer");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/actuator", "/actuator/prometheus", "/unknown", "/application.yaml"})
    void undocumentedPathsRequireApiKey(String path) {
        ANONYMOUS_CLIENT.get(path).expectProblemDetail(401);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/actuator/health",
                "/actuator/health/readiness",
                "/v3/api-docs",
                "/v3/api-docs/swagger-config",
                "/swagger-ui/index.html"
            })
    void healthAndDocumentationPathsArePublic(String path) {
        ANONYMOUS_CLIENT.get(path).expectStatus(200);
    }

    @Test
    void acceptsEveryConfiguredApiKey() {
        ANONYMOUS_CLIENT
                .withHeader("Authorization", "bearer first-key")
                .get("/actuator/prometheus")
                .expectStatus(200);
    }

    @ParameterizedTest
    @FieldSource("ROUTES")
    void sampledMutationsCauseNoServerError(ApiRoute route) {
        List<String> bodies =
                new ArrayList<>(RequestMutator.generateBodies(route).toList());
        Collections.shuffle(bodies, new Random(1));
        assertNoServerError(route, bodies.subList(0, Math.min(bodies.size(), MAX_SAMPLED_BODIES)));
    }

    @ParameterizedTest
    @MethodSource("getRoutesWithBody")
    @Tag("system")
    void exhaustiveMutationsCauseNoServerError(ApiRoute route) {
        assertNoServerError(route, RequestMutator.generateBodies(route).toList());
    }

    private static void assertNoServerError(ApiRoute route, List<String> bodies) {
        String validBody = route.getExamples().stream()
                .map(ApiRoute.RouteExample::toBody)
                .findFirst()
                .orElse("");
        List<String> serverErrors = new ArrayList<>();
        try (ResourceFixtures resources = new ResourceFixtures(AUTHORIZED_CLIENT, ROUTES, route)) {
            for (String id : resources.getIds()) {
                String path = route.expandPath(id);
                if (route.hasRequestBody()) {
                    bodies.forEach(body -> sendAndRecordServerError(route, path, body, serverErrors));
                }
                for (JsonNode parameter : route.getParameters("query")) {
                    String prefix = path + "?" + parameter.get("name").asString() + "=";
                    Stream.concat(
                                    EDGE_CASE_STRINGS.stream(),
                                    parameter.at("/schema/enum").valueStream().map(JsonNode::asString))
                            .forEach(value -> sendAndRecordServerError(route, prefix + value, validBody, serverErrors));
                }
                sendAndRecordServerError(route, path, validBody, serverErrors);
            }
        }
        if (route.path().contains("{")) {
            EDGE_CASE_STRINGS.forEach(value -> sendAndRecordServerError(
                    route, route.path().replaceAll("\\{\\w+}", value), validBody, serverErrors));
        }
        assertThat(serverErrors).isEmpty();
    }

    /**
     * Does not read event streams, which may be unbounded. Immediately deletes any resource that the request creates.
     */
    private static void sendAndRecordServerError(ApiRoute route, String path, String body, List<String> serverErrors) {
        HttpResponse<InputStream> response = AUTHORIZED_CLIENT.sendRequest(
                route.method(), path, BodyPublishers.ofString(body), BodyHandlers.ofInputStream());
        try (InputStream responseBody = response.body()) {
            if (!response.headers().firstValue("Content-Type").orElse("").contains("event-stream")) {
                responseBody.readAllBytes();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (response.statusCode() >= 500) {
            serverErrors.add("%d for %s %s".formatted(response.statusCode(), path, body));
        }
        response.headers().firstValue("Location").ifPresent(AUTHORIZED_CLIENT::delete);
    }
}

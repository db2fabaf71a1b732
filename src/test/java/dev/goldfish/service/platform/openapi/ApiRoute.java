package dev.goldfish.service.platform.openapi;

import dev.goldfish.service.ApiClient;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One operation of the OpenAPI document. */
record ApiRoute(String method, String path, JsonNode operation, JsonNode document) {
    record RouteExample(String contentType, JsonNode value) {
        String toBody() {
            return value.isString() ? value.asString() : value.toString();
        }
    }

    static List<ApiRoute> fetchAll(ApiClient api) {
        JsonNode document = api.get("/v3/api-docs").expectStatus(200).getJson();
        return document.get("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(method -> new ApiRoute(
                                method.getKey().toUpperCase(Locale.ROOT), path.getKey(), method.getValue(), document)))
                .toList();
    }

    /** Returns the part of the path before {@code /{id}}, or the entire path if it has no id. */
    String getCollectionPath() {
        return path.replaceAll("/\\{id}.*", "");
    }

    /** Substitutes {@code id}, and replaces every other path variable with its documented example or "a". */
    String expandPath(String id) {
        String expandedPath = path.replace("{id}", id);
        for (JsonNode variable : getParameters("path")) {
            expandedPath = expandedPath.replace(
                    "{" + variable.get("name").asString() + "}",
                    variable.path("example").asString("a"));
        }
        return expandedPath;
    }

    List<JsonNode> getParameters(String location) {
        return operation
                .path("parameters")
                .valueStream()
                .filter(parameter -> parameter.get("in").asString().equals(location))
                .toList();
    }

    boolean hasRequestBody() {
        return operation.has("requestBody");
    }

    JsonNode getBodySchema() {
        return operation.at("/requestBody/content/application~1json/schema");
    }

    List<RouteExample> getExamples() {
        return operation
                .at("/requestBody/content")
                .propertyStream()
                .flatMap(mediaType -> Stream.concat(
                                mediaType
                                        .getValue()
                                        .path("examples")
                                        .valueStream()
                                        .map(example -> example.get("value")),
                                Stream.ofNullable(mediaType.getValue().get("example")))
                        .map(value -> new RouteExample(mediaType.getKey(), value)))
                .toList();
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}

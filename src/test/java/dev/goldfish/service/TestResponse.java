package dev.goldfish.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP response with JSON accessors and assertions. */
public record TestResponse(HttpResponse<String> httpResponse) {
    public int getStatus() {
        return httpResponse.statusCode();
    }

    public String getBody() {
        return httpResponse.body();
    }

    /** Returns the first value of the header, or "" if it is absent. */
    public String getHeader(String name) {
        return httpResponse.headers().firstValue(name).orElse("");
    }

    public JsonNode getJson() {
        return JsonMapper.shared().readTree(getBody());
    }

    /** Returns the node at {@code pointer}, such as {@code /result/value}, and asserts that it exists. */
    public JsonNode getJsonAt(String pointer) {
        JsonNode node = getJson().at(pointer);
        assertThat(node.isMissingNode())
                .as("%s is missing in %s", pointer, this)
                .isFalse();
        return node;
    }

    public String getId() {
        return getJsonAt("/id").asString();
    }

    public TestResponse expectStatus(int expectedStatus) {
        assertThat(getStatus()).as("%s", this).isEqualTo(expectedStatus);
        return this;
    }

    /** Asserts a problem details response whose {@code detail} contains all {@code expectedSubstrings}. */
    public TestResponse expectProblemDetail(int expectedStatus, String... expectedSubstrings) {
        expectStatus(expectedStatus);
        assertThat(getHeader("Content-Type")).startsWith("application/problem+json");
        assertThat(getJsonAt("/status").asInt()).isEqualTo(expectedStatus);
        String detail = getJsonAt("/detail").asString();
        for (String substring : expectedSubstrings) {
            assertThat(detail).contains(substring);
        }
        return this;
    }

    @Override
    public String toString() {
        return "%s returned %d: %s".formatted(httpResponse.request(), getStatus(), getBody());
    }
}

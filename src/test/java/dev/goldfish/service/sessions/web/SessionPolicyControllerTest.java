package dev.goldfish.service.sessions.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.service.ApiClient;
import dev.goldfish.service.TestResponse;
import dev.goldfish.service.TestService;
import dev.goldfish.service.sessions.SessionClient;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SessionPolicyControllerTest {
    private final ApiClient api = TestService.getSharedInstance().getClient();
    private final SessionClient sessionClient = new SessionClient(api);

    @Test
    void exportsPolicyAsJsonCsvAndDot() {
        String path = trainSession(SessionClient.createGridWorldRequest(20_000, 1));

        assertThat(api.get(path + "/policy").getJsonAt("/status").asString()).isEqualTo("finished");
        TestResponse csv = api.get(path + "/policy?format=csv");
        assertThat(csv.getHeader("Content-Type")).startsWith("text/csv");
        assertThat(csv.getBody()).contains("\"observation\",\"action\",\"probability\"", "wall-west");
        assertThat(api.get(path + "/policy?format=dot").getBody()).startsWith("digraph");
        api.get(path + "/policy?format=xml").expectProblemDetail(400, "format");
    }

    @Test
    void csvAndDotOmitStartRowThatCannotAffectAverage() {
        String path =
                trainSession("{\"problem\": \"tiger\", \"objective\": \"average\", \"steps\": 1000, \"seed\": 1}");
        String discountedPath = trainSession("{\"problem\": \"tiger\", \"steps\": 1000, \"seed\": 1}");

        JsonNode policy = api.get(path + "/policy").getJson();
        assertThat(policy.get("probabilities").has("(start)")).isTrue();
        assertThat(policy.get("unvisited").toString()).isEqualTo("[\"(start)\"]");
        assertThat(api.get(path).getJsonAt("/result/policy/unvisited")).isEqualTo(policy.get("unvisited"));
        for (String query : List.of("/policy?format=csv", "/policy?format=dot")) {
            assertThat(api.get(path + query).getBody()).contains("hear-left").doesNotContain("(start)");
            assertThat(api.get(discountedPath + query).getBody()).contains("(start)");
        }
    }

    @Test
    void csvAndDotOmitUnreachableNodes() {
        // Two nodes are optimal, so the third is never entered.
        String path = trainSession(
                "{\"problem\": \"two-state\", \"algorithm\": \"exact\", \"restarts\": 20, \"memory\": {\"nodes\": 3}, \"seed\": 1}");

        JsonNode policy = api.get(path + "/policy").getJson();
        assertThat(policy.at("/controller/rules")).hasSize(3);
        assertThat(policy.get("unvisited").toString()).isEqualTo("[\"node 2, none\"]");
        assertThat(api.get(path + "/policy?format=csv").getBody().lines()).hasSize(3);
        assertThat(api.get(path + "/policy?format=dot").getBody())
                .contains("1 -> 0")
                .doesNotContain("2 ->");
    }

    @Test
    void returnsQValuesAndLearningCurve() {
        String path = trainSession(SessionClient.createGridWorldRequest(100_000, 1));

        JsonNode rows = api.get(path + "/q-values").getJsonAt("/rows");
        assertThat(rows.findValuesAsString("observation"))
                .containsExactlyInAnyOrder("wall-west", "wall-east", "no-wall", "both-walls");
        assertThat(rows.findValues("visits").stream()
                        .mapToLong(JsonNode::asLong)
                        .sum())
                .isBetween(1L, 100_000L);

        JsonNode points = api.get(path + "/progress").getJsonAt("/points");
        assertThat(points.findValues("steps").stream().map(JsonNode::asLong))
                .isSorted()
                .hasSizeBetween(2, 1000)
                .endsWith(100_000L);
        assertThat(points.get(points.size() - 1).get("value"))
                .isEqualTo(api.get(path).getJsonAt("/result/value/averageReward"));
    }

    @Test
    void samplesAvailableActionsFromPolicy() {
        String path = trainSession("{\"problem\": \"two-state\", \"steps\": 50000, \"seed\": 1}");
        JsonNode probabilities = sessionClient.getPolicyProbabilities(path).get("none");

        List<JsonNode> samples = Stream.generate(
                        () -> sampleAction(path, "{\"observation\": \"none\"}").getJson())
                .limit(60)
                .toList();
        assertThat(samples)
                .allMatch(sample -> sample.get("probability")
                        .equals(probabilities.get(sample.get("action").asString())));
        assertThat(samples.stream().distinct()).hasSize(2);
        assertThat(sampleAction(path, "{\"observation\": \"none\", \"available\": [\"B\"]}")
                        .getBody())
                .isEqualTo("{\"action\":\"B\",\"probability\":1.0}");

        sampleAction(path, "{\"observation\": \"nane\"}").expectProblemDetail(422, "Did you mean \"none\"");
        sampleAction(path, "{\"observation\": \"none\", \"available\": []}").expectProblemDetail(422, "available");
        sampleAction(path, "{\"observation\": \"none\", \"node\": 1}").expectProblemDetail(422, "no nodes");
        sampleAction(path, "{\"observation\": \"none\", \"history\": [\"none\"]}")
                .expectProblemDetail(422, "no window");
        api.delete(path).expectStatus(204);
        sampleAction(path, "{\"observation\": \"none\"}").expectProblemDetail(404);
    }

    @Test
    void returnsNextNodeOfFiniteStateController() {
        String path =
                trainSession("{\"problem\": \"two-state\", \"steps\": 20000, \"memory\": {\"nodes\": 2}, \"seed\": 1}");

        for (JsonNode rule : api.get(path + "/policy").getJsonAt("/controller/rules")) {
            TestResponse sample = sampleAction(path, Map.of("observation", "none", "node", rule.get("node")));
            assertThat(rule.get("choices"))
                    .anyMatch(entry -> entry.get("action").equals(sample.getJsonAt("/action"))
                            && entry.get("next").equals(sample.getJsonAt("/node"))
                            && entry.get("probability").equals(sample.getJsonAt("/probability")));
        }
        sampleAction(path, Map.of("observation", "none", "node", 2)).expectProblemDetail(422, "from 0 to 1");
    }

    @Test
    void windowPolicyUsesLatestObservationsOfHistory() {
        String path = trainSession(
                "{\"problem\": \"grid-world\", \"steps\": 20000, \"memory\": {\"window\": 2}, \"seed\": 1}");
        JsonNode rule = api.get(path + "/policy")
                .getJsonAt("/window/rules")
                .valueStream()
                .filter(candidate -> candidate.get("observations").toString().equals("[\"wall-west\",\"no-wall\"]"))
                .findAny()
                .orElseThrow();

        TestResponse sample = sampleAction(
                path, Map.of("observation", "no-wall", "history", List.of("wall-east", "both-walls", "wall-west")));
        assertThat(sample.getJsonAt("/probability"))
                .isEqualTo(rule.get("probabilities")
                        .get(sample.getJsonAt("/action").asString()));
    }

    @Test
    void omitsQValueOfUnvisitedEntry() {
        String path = trainSession(SessionClient.createGridWorldRequest(1, 1));

        assertThat(api.get(path + "/q-values").getJson().findParents("visits"))
                .anyMatch(entry -> entry.get("visits").asLong() == 0)
                .allMatch(entry -> entry.has("value") == (entry.get("visits").asLong() > 0));
    }

    /** Returns the path of the finished session. */
    private String trainSession(String request) {
        return "/sessions/" + sessionClient.runSession(request).getId();
    }

    private TestResponse sampleAction(String path, Object request) {
        return api.post(path + "/actions", request);
    }
}

package dev.goldfish.service.platform.openapi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Generates request bodies that differ from a valid body in one field, which is omitted, mistyped or out of range. */
final class RequestMutator {
    private static final int MAX_DEPTH = 6;
    private static final List<JsonNode> EDGE_CASE_VALUES = JsonMapper.shared()
            .readTree(
                    "[null, true, \"\", \"\\ud800\\n=1\", [], {}, -1, 0, 0.5, 2147483647, 9223372036854775807, -1e308]")
            .valueStream()
            .toList();

    private RequestMutator() {}

    /** Mutates every field of every example. The first example is also mutated in every field of the schema. */
    static Stream<String> generateBodies(ApiRoute route) {
        List<JsonNode> examples = route.getExamples().stream()
                .map(ApiRoute.RouteExample::value)
                .filter(JsonNode::isContainer)
                .toList();
        List<JsonNode> bodies = new ArrayList<>(EDGE_CASE_VALUES);
        examples.forEach(example -> mutateChildren(example, bodies::add));
        if (generateValue(route.getBodySchema(), route.document(), MAX_DEPTH) instanceof ObjectNode generatedBody) {
            ObjectNode baseBody =
                    !examples.isEmpty() && examples.getFirst() instanceof ObjectNode example ? example : generatedBody;
            generatedBody.forEachEntry((name, fieldValue) -> {
                Consumer<JsonNode> addBodyWithField =
                        value -> bodies.add(baseBody.deepCopy().set(name, value));
                addBodyWithField.accept(fieldValue);
                mutateNode(fieldValue, addBodyWithField);
            });
        }
        return bodies.stream().map(JsonNode::toString).distinct();
    }

    /** Mutates each field of an object, or the first element of an array. */
    private static void mutateChildren(JsonNode node, Consumer<JsonNode> mutantConsumer) {
        if (node instanceof ObjectNode object) {
            object.forEachEntry((name, fieldValue) -> {
                mutantConsumer.accept(object.deepCopy().without(name));
                mutateNode(
                        fieldValue,
                        value -> mutantConsumer.accept(object.deepCopy().set(name, value)));
            });
        } else if (node instanceof ArrayNode array && !array.isEmpty()) {
            mutateNode(
                    array.get(0),
                    value -> mutantConsumer.accept(array.deepCopy().set(0, value)));
        }
    }

    private static void mutateNode(JsonNode node, Consumer<JsonNode> mutantConsumer) {
        EDGE_CASE_VALUES.forEach(mutantConsumer);
        mutateChildren(node, mutantConsumer);
    }

    /** Generates a value of the type of {@code schema}, with all its properties. */
    private static JsonNode generateValue(JsonNode schema, JsonNode document, int remainingDepth) {
        JsonNodeFactory factory = JsonNodeFactory.instance;
        if (schema.has("$ref")) {
            return generateValue(document.at(schema.get("$ref").asString().substring(1)), document, remainingDepth);
        }
        if (schema.has("oneOf")) {
            return generateValue(schema.at("/oneOf/0"), document, remainingDepth);
        }
        if (schema.has("anyOf")) {
            return generateValue(schema.at("/anyOf/0"), document, remainingDepth);
        }
        if (schema.has("enum")) {
            return schema.at("/enum/0");
        }
        return switch (remainingDepth == 0 ? "string" : schema.path("type").asString("object")) {
            case "integer", "number" -> factory.numberNode(1);
            case "boolean" -> factory.booleanNode(true);
            case "string" -> factory.stringNode("a");
            case "array" -> factory.arrayNode().add(generateValue(schema.path("items"), document, remainingDepth - 1));
            default -> {
                ObjectNode object = factory.objectNode();
                schema.path("properties")
                        .forEachEntry((name, property) ->
                                object.set(name, generateValue(property, document, remainingDepth - 1)));
                yield object;
            }
        };
    }
}

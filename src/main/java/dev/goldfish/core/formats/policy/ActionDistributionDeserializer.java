package dev.goldfish.core.formats.policy;

import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;

/** Deserializes a map from action to probability, or a single action name or number, which has probability 1. */
final class ActionDistributionDeserializer extends ValueDeserializer<Map<String, Double>> {
    private static final TypeReference<Map<String, Double>> DISTRIBUTION_TYPE = new TypeReference<>() {};

    @Override
    public Map<String, Double> deserialize(JsonParser parser, DeserializationContext context) {
        return parser.hasToken(JsonToken.VALUE_STRING) || parser.hasToken(JsonToken.VALUE_NUMBER_INT)
                ? Map.of(parser.getString(), 1.0)
                : context.readValue(parser, DISTRIBUTION_TYPE);
    }
}

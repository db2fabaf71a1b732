package dev.goldfish.service.evaluations;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.goldfish.core.formats.policy.PolicyDocument;
import org.apache.commons.lang3.Strings;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A policy in a request: a policy document, or a reference to a session's latest policy. */
@JsonDeserialize(using = PolicySource.PolicySourceDeserializer.class)
public record PolicySource(@JsonValue Object policyOrReference) {
    /** A reference to the latest policy of a session. */
    public record SessionReference(String sessionId) {}

    /** Throws if this is a reference. A resolved session request always has a copy of the policy instead. */
    public PolicyDocument requirePolicyDocument() {
        return (PolicyDocument) policyOrReference;
    }

    static final class PolicySourceDeserializer extends ValueDeserializer<PolicySource> {
        @Override
        public PolicySource deserialize(JsonParser parser, DeserializationContext context) {
            // Match by prefix, so that a misspelled sessionId is not reported as an unknown field of a policy document.
            boolean isReference =
                    parser.hasToken(JsonToken.START_OBJECT) && Strings.CI.startsWith(parser.nextName(), "session");
            Class<?> type = isReference ? SessionReference.class : PolicyDocument.class;
            return new PolicySource(context.readValue(parser, type));
        }
    }
}

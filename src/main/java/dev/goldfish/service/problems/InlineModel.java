package dev.goldfish.service.problems;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.goldfish.core.formats.table.FormatVersion;
import java.io.StringWriter;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.json.JsonMapper;

/** A JSON model embedded in a request. It is stored as a string, because a JSON tree needs many times more heap. */
@JsonDeserialize(using = InlineModel.InlineModelDeserializer.class)
public record InlineModel(@JsonValue @JsonRawValue String json, FormatVersion version) {
    /** Creates the model of a new request. */
    public InlineModel(String json) {
        this(json, FormatVersion.LATEST);
    }

    static final class InlineModelDeserializer extends ValueDeserializer<InlineModel> {
        @Override
        public InlineModel deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.hasToken(JsonToken.START_OBJECT)) {
                return (InlineModel) context.handleUnexpectedToken(InlineModel.class, parser);
            }
            StringWriter writer = new StringWriter();
            try (JsonGenerator generator = JsonMapper.shared().createGenerator(writer)) {
                do {
                    copyToken(parser, generator);
                } while (!generator.streamWriteContext().inRoot() && parser.nextToken() != null);
            }
            return new InlineModel(writer.toString());
        }

        /** Copies numbers verbatim, so that only the model parser converts them. */
        private static void copyToken(JsonParser parser, JsonGenerator generator) {
            if (parser.currentToken().isNumeric()) {
                generator.writeNumber(parser.getString());
            } else {
                generator.copyCurrentEvent(parser);
            }
        }
    }
}

package dev.goldfish.core.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.MessageText;
import dev.goldfish.core.formats.table.NameCollector;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.model.Model;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Reads a JSON model with a streaming parser, without building a document tree. */
public final class JsonModelReader {
    private static final JsonFactory JSON_FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(
                    JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_DECIMAL_POINT_FOR_NUMBERS)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(NameCollector.MAX_NAME_LENGTH)
                    .maxNumberLength(NameCollector.MAX_NAME_LENGTH)
                    .maxNameLength(NameCollector.MAX_NAME_LENGTH)
                    .build())
            .build();

    /** Matches the suffix of a Jackson message that refers to parser features or internal source locations. */
    private static final Pattern JACKSON_MESSAGE_SUFFIX = Pattern.compile(
            "(: enable| \\(not recognized as one) [^`']*[`'].*| \\((for|start marker) .*", Pattern.DOTALL);

    private JsonModelReader() {}

    /** Reads a model from {@code stream}, whose first non-whitespace character must be an opening brace. */
    public static Model read(InputStream stream, ParseOptions options, ParseBudget budget, WarningCollector warnings)
            throws IOException {
        try (JsonParser parser =
                JSON_FACTORY.createParser(ObjectReadContext.empty(), new InputStreamReader(stream, UTF_8))) {
            return parseDocument(parser, budget).buildModel(options, warnings);
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private static JsonModelParser parseDocument(JsonParser parser, ParseBudget budget) {
        try {
            parser.nextToken();
            JsonModelParser modelParser = new JsonModelParser(new JsonInput(parser), budget);
            if (parser.nextToken() != null) {
                throw createError(parser, "unexpected content after the model's closing brace.");
            }
            return modelParser;
        } catch (JacksonIOException e) {
            throw e;
        } catch (StreamConstraintsException _) {
            throw createError(parser, MessageText.TOKEN_TOO_LONG_MESSAGE);
        } catch (JacksonException e) {
            String cause =
                    JACKSON_MESSAGE_SUFFIX.matcher(e.getOriginalMessage()).replaceFirst("");
            throw createError(
                    parser,
                    "invalid JSON near column %s: %s. JSON requires decimal points and ASCII double quotes, and allows no comments or trailing commas."
                            .formatted(parser.currentLocation().getColumnNr(), cause));
        }
    }

    private static InvalidInputException createError(JsonParser parser, String message) {
        return InvalidInputException.atLine(parser.currentLocation().getLineNr(), message);
    }
}

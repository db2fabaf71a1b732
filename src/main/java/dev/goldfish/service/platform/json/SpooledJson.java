package dev.goldfish.service.platform.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goldfish.service.platform.CurrentRequest;
import dev.goldfish.service.platform.LimitProperties.BodyLimit;
import dev.goldfish.service.platform.SpooledBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/** A JSON value that is copied into a response from a {@link SpooledBody}, so that its size does not affect the heap. */
public final class SpooledJson extends JacksonSerializable.Base {
    private static final int BUFFER_LENGTH = 4096;

    private final SpooledBody content;

    private SpooledJson(SpooledBody content) {
        this.content = content;
    }

    /**
     * Reads all of {@code json} before the response begins, so that a failure of its source still sets the status. The
     * value can be serialized until the current request completes.
     */
    public static SpooledJson readFrom(InputStream json) {
        try {
            SpooledBody content = SpooledBody.readFrom(json, -1, new BodyLimit(Long.MAX_VALUE, "unlimited"));
            CurrentRequest.runOnCompletion(content::close);
            return new SpooledJson(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void serialize(JsonGenerator generator, SerializationContext context) {
        generator.writeRawValue("");
        char[] buffer = new char[BUFFER_LENGTH];
        // The decoder never splits a surrogate pair between two reads, which the generator would reject.
        try (Reader reader = new InputStreamReader(content.getInputStream(), UTF_8)) {
            for (int length = reader.read(buffer); length >= 0; length = reader.read(buffer)) {
                generator.writeRaw(buffer, 0, length);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void serializeWithType(
            JsonGenerator generator, SerializationContext context, TypeSerializer typeSerializer) {
        serialize(generator, context);
    }
}

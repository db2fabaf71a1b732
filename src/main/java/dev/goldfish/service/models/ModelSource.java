package dev.goldfish.service.models;

import dev.goldfish.core.formats.ModelFormats;
import dev.goldfish.core.formats.ParsedModel;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.core.pomdp.HeapAccount;
import dev.goldfish.core.pomdp.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.springframework.core.io.InputStreamSource;

/** An unparsed model file, whose {@code content} can be read repeatedly, and its parse options. */
record ModelSource(InputStreamSource content, ParseOptions options) {
    /**
     * The parser reports its allocations to {@code heapAccount} incrementally. The file size does not bound them,
     * because one wildcard line can fill a matrix.
     */
    ParsedModel parseModel(Limits limits, HeapAccount heapAccount) {
        try (InputStream input = content.getInputStream()) {
            return ModelFormats.read(input, options, limits.withHeap(heapAccount));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

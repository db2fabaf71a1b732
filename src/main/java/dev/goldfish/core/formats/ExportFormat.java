package dev.goldfish.core.formats;

import dev.goldfish.core.formats.json.JsonModelWriter;
import dev.goldfish.core.formats.text.TextModelWriter;
import dev.goldfish.core.model.Model;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;

/** The formats in which a model can be exported. Parsing an export yields identical names and values. */
public enum ExportFormat {
    JSON,
    POMDP;

    /** Rejects a model that this format cannot represent. Call it before {@link #writeModel}. */
    public void checkExportable(Model model) {
        if (this == POMDP) {
            TextModelWriter.checkExportable(model);
        }
    }

    /** Streams a model that passed {@link #checkExportable}. Flushes {@code output} and leaves it open. */
    public void writeModel(Model model, OutputStream output) throws IOException {
        if (this == POMDP) {
            TextModelWriter.writeModel(model, output);
        } else {
            JsonModelWriter.write(model, output);
        }
    }

    /** Returns the lower-case name, which is also the file extension. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

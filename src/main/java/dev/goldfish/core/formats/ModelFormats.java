package dev.goldfish.core.formats;

import dev.goldfish.core.formats.json.JsonModelReader;
import dev.goldfish.core.formats.pomdpx.PomdpxReader;
import dev.goldfish.core.formats.table.FormatVersion;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.ParseOptions;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.formats.text.TextModelReader;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.Limits;
import java.io.IOException;
import java.io.InputStream;

/**
 * Parses a model, selecting the format by the first character: a brace for JSON, an angle bracket for POMDPX, else
 * text.
 */
public final class ModelFormats {
    private ModelFormats() {}

    /** Parses and lints a model under the latest {@link FormatVersion}. */
    public static ParsedModel read(InputStream input, boolean observeStart, Limits limits) throws IOException {
        return read(input, ParseOptions.ofLatest(observeStart), limits);
    }

    /**
     * Parses and lints a model. Leaves {@code input} open.
     *
     * @throws dev.goldfish.core.error.InvalidInputException if the content is invalid or exceeds {@code limits}
     */
    public static ParsedModel read(InputStream input, ParseOptions options, Limits limits) throws IOException {
        FormatDetector detector = new FormatDetector(input);
        ParseBudget budget = new ParseBudget(limits);
        WarningCollector warnings = new WarningCollector();
        Model model = switch (detector.getFirstCharacter()) {
            case '{' -> JsonModelReader.read(detector.openStream(), options, budget, warnings);
            case '<' -> PomdpxReader.read(detector.toXmlSource(), options, budget, warnings);
            default -> TextModelReader.readModel(detector.openStream(), options, budget, warnings);
        };
        new ModelLinter(model, warnings).collectWarnings();
        return new ParsedModel(model, warnings.toList());
    }
}

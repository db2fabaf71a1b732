package dev.goldfish.core.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.ModelDimensions;
import dev.goldfish.core.formats.table.NonZeroEntries;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.NameIndex;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes a model in the .pomdp format, using only the statements, names and numbers that pomdp-solve accepts. */
public final class TextModelWriter {
    private static final Pattern PORTABLE_NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]*");
    private static final Set<String> RESERVED_WORDS = Set.of(
            "discount values states actions observations T O R uniform identity reward cost start include exclude reset"
                    .split(" "));

    private final Writer output;

    private TextModelWriter(Writer output) {
        this.output = output;
    }

    /** Rejects a model that the .pomdp format cannot represent. */
    public static void checkExportable(Model model) {
        if (model.getSpaces().hasForbiddenActions()) {
            throw InvalidInputException.ofContent(
                    "A .pomdp file cannot represent allowedActions; export the model as JSON.");
        }
        if (!model.getStartObservations().getValues().isEmpty()) {
            throw InvalidInputException.ofContent(
                    "A .pomdp file cannot represent a start state that is partly observed, through fullyObs variables or startObservations; export the model as JSON.");
        }
    }

    public static void writeModel(Model model, OutputStream outputStream) throws IOException {
        Writer output = new BufferedWriter(new OutputStreamWriter(outputStream, UTF_8));
        TextModelWriter writer = new TextModelWriter(output);
        if (model.getSpaces().isStartObserved()) {
            output.write(Directives.OBSERVE_START + "\n");
        }
        ModelDimensions dimensions = new ModelDimensions(
                writer.toPortableNames("state", model.getStates()),
                writer.toPortableNames("action", model.getSpaces().getActions()),
                writer.toPortableNames("observation", model.getSpaces().getObservations()));
        writer.writeHeader(model, dimensions);
        NonZeroEntries.forEachTransition(model, writer.beginTable("T", dimensions.getTransitionDimensions()));
        NonZeroEntries.forEachEmission(model, writer.beginTable("O", dimensions.getEmissionDimensions()));
        NonZeroEntries.forEachReward(model, writer.beginTable("R", dimensions.getRewardDimensions()));
        output.flush();
    }

    /** Returns {@code names} if all are portable. Otherwise returns a count, and writes the names as directives. */
    private NameIndex toPortableNames(String label, NameIndex names) throws IOException {
        if (names.isNumbered() || names.stream().allMatch(TextModelWriter::isPortable)) {
            return names;
        }
        NameIndex indices = NameIndex.ofNumbered(names.size());
        if (!names.equals(indices)) {
            for (int index = 0; index < names.size(); index++) {
                output.write(Directives.formatName(label, index, names.get(index)) + "\n");
            }
        }
        return indices;
    }

    private static boolean isPortable(String name) {
        return PORTABLE_NAME.matcher(name).matches() && !RESERVED_WORDS.contains(name);
    }

    /** Returns text that parses to {@code value}. It has no exponent, which pomdp-solve rejects. */
    private static String formatNumber(double value) {
        String text = Double.toString(value);
        if (!text.contains("E")) {
            return text;
        }
        BigDecimal decimal = new BigDecimal(text).stripTrailingZeros();
        return decimal.setScale(Math.max(1, decimal.scale())).toPlainString();
    }

    private void writeHeader(Model model, ModelDimensions dimensions) throws IOException {
        output.write(
                "discount: " + formatNumber(model.getDiscount()) + "\nvalues: " + model.getObjectiveSense() + "\n");
        writeNames("states", dimensions.states());
        writeNames("actions", dimensions.actions());
        writeNames("observations", dimensions.observations());
        writeStartDistribution(model.getStartDistribution(), model.getStates().size());
    }

    private void writeNames(String keyword, NameIndex names) throws IOException {
        output.write(keyword + ":");
        for (String token : names.isNumbered() ? List.of(Integer.toString(names.size())) : names) {
            output.write(" " + token);
        }
        output.write('\n');
    }

    private void writeStartDistribution(CsrMatrix distribution, int stateCount) throws IOException {
        output.write("start:");
        for (int state = 0, entry = 0; state < stateCount; state++) {
            boolean isNonZero = entry < distribution.getEntryCount() && distribution.getColumn(entry) == state;
            output.write(" " + formatNumber(isNonZero ? distribution.getValue(entry++) : 0.0));
        }
        output.write('\n');
    }

    private NonZeroEntries.NonZeroEntryConsumer beginTable(String keyword, List<TableDimension> tableDimensions)
            throws IOException {
        output.write('\n');
        return (value, indices) -> {
            output.write(keyword);
            for (int dimension = 0; dimension < indices.length; dimension++) {
                output.write(dimension == 0 ? ": " : " : ");
                output.write(
                        indices[dimension] == WildcardRules.WILDCARD
                                ? "*"
                                : tableDimensions.get(dimension).itemNames().get(indices[dimension]));
            }
            output.write(" " + formatNumber(value) + "\n");
        };
    }
}

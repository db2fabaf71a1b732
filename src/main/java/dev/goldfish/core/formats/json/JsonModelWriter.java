package dev.goldfish.core.formats.json;

import dev.goldfish.core.formats.table.ModelDimensions;
import dev.goldfish.core.formats.table.NonZeroEntries;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.model.CsrMatrix;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.model.StartObservations;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.Spaces;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Writes a model as JSON. Each table is a list of its non-zero entries. */
public final class JsonModelWriter {
    private static final JsonFactory JSON_FACTORY = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build();

    private final JsonGenerator generator;

    private JsonModelWriter(JsonGenerator generator) {
        this.generator = generator;
    }

    public static void write(Model model, OutputStream stream) throws IOException {
        try (JsonGenerator generator = JSON_FACTORY.createGenerator(ObjectWriteContext.empty(), stream)) {
            new JsonModelWriter(generator).writeModel(model);
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private void writeModel(Model model) throws IOException {
        ModelDimensions dimensions = ModelDimensions.of(model);
        generator.writeStartObject();
        generator.writeNumberProperty("discount", model.getDiscount());
        generator.writeBooleanProperty("observeStart", model.getSpaces().isStartObserved());
        writeNamesOrCount("states", dimensions.states());
        writeNamesOrCount("actions", dimensions.actions());
        writeNamesOrCount("observations", dimensions.observations());
        writeStartDistribution(model);
        if (!model.getStartObservations().getValues().isEmpty()) {
            writeStartObservations(model);
        }
        if (model.getSpaces().hasForbiddenActions()) {
            writeAllowedActions(model.getSpaces());
        }
        NonZeroEntries.forEachTransition(
                model, beginTable(TableSchema.TRANSITIONS, dimensions.getTransitionDimensions()));
        generator.writeEndArray();
        NonZeroEntries.forEachEmission(model, beginTable(TableSchema.EMISSIONS, dimensions.getEmissionDimensions()));
        generator.writeEndArray();
        TableSchema rewardSchema = TableSchema.getRewardSchema(model.getObjectiveSense());
        NonZeroEntries.forEachReward(model, beginTable(rewardSchema, dimensions.getRewardDimensions()));
        generator.writeEndArray();
        generator.writeEndObject();
    }

    private void writeNamesOrCount(String field, NameIndex names) {
        if (names.isNumbered()) {
            generator.writeNumberProperty(field, names.size());
        } else {
            writeNames(field, names);
        }
    }

    private void writeNames(String field, List<String> names) {
        generator.writeArrayPropertyStart(field);
        names.forEach(generator::writeString);
        generator.writeEndArray();
    }

    private void writeStartDistribution(Model model) {
        CsrMatrix start = model.getStartDistribution();
        generator.writeObjectPropertyStart("start");
        for (int entry = 0; entry < start.getEntryCount(); entry++) {
            generator.writeNumberProperty(model.getStates().get(start.getColumn(entry)), start.getValue(entry));
        }
        generator.writeEndObject();
    }

    private void writeStartObservations(Model model) {
        CsrMatrix start = model.getStartDistribution();
        StartObservations observations = model.getStartObservations();
        generator.writeObjectPropertyStart("startObservations");
        for (int entry = 0; entry < start.getEntryCount(); entry++) {
            generator.writeStringProperty(
                    model.getStates().get(start.getColumn(entry)),
                    observations.getValues().get(observations.getValueIndex(entry)));
        }
        generator.writeEndObject();
    }

    private void writeAllowedActions(Spaces spaces) {
        generator.writeObjectPropertyStart("allowedActions");
        for (int input = 0; input < spaces.getInputCount(); input++) {
            List<String> allowedActions = listAllowedActions(spaces, input);
            if (allowedActions.size() < spaces.getActions().size()) {
                writeNames(spaces.getInputName(input), allowedActions);
            }
        }
        generator.writeEndObject();
    }

    private static List<String> listAllowedActions(Spaces spaces, int input) {
        return IntStream.range(0, spaces.getActions().size())
                .filter(action -> spaces.isAllowed(input, action))
                .mapToObj(spaces.getActions()::get)
                .toList();
    }

    /** Opens the table's array and returns a consumer that writes its entries. The caller closes the array. */
    private NonZeroEntries.NonZeroEntryConsumer beginTable(TableSchema schema, List<TableDimension> dimensions) {
        generator.writeArrayPropertyStart(schema.name());
        return (value, indices) -> {
            generator.writeStartObject();
            for (int dimension = 0; dimension < indices.length; dimension++) {
                if (indices[dimension] != WildcardRules.WILDCARD) {
                    generator.writeStringProperty(
                            schema.dimensionKeys().get(dimension),
                            dimensions.get(dimension).itemNames().get(indices[dimension]));
                }
            }
            generator.writeNumberProperty(schema.valueKey(), value);
            generator.writeEndObject();
        };
    }
}

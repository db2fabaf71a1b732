package dev.goldfish.service.models;

import dev.goldfish.core.formats.ParsedModel;
import dev.goldfish.core.model.Model;
import dev.goldfish.core.pomdp.NameIndex;
import dev.goldfish.core.pomdp.ObjectiveSense;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The metadata of a stored model. Its JSON is also persisted, in the {@code summary} column. */
@Schema(name = "Model")
record ModelResponse(
        String id,
        @Nullable String name,
        Instant createdAt,

        @Schema(description = "The names or the count. The same applies to actions, observations and terminalStates.")
        Object states,

        Object actions,
        Object observations,
        double discount,
        ObjectiveSense values,

        @Schema(
                description =
                        "If false, a policy selects the first action of an episode from the input (start), or (start)_VALUE if the start state is partly observed.")
        boolean observeStart,

        Object terminalStates,

        @Schema(description = "Constructs in the model that are valid but probably unintended.")
        List<String> warnings) {

    private static final int MAX_LISTED_NAMES = 1000;

    static ModelResponse of(String id, @Nullable String name, ParsedModel parsedModel) {
        Model model = parsedModel.model();
        int[] terminalStates = IntStream.range(0, model.getStates().size())
                .filter(model::isTerminal)
                .toArray();
        return new ModelResponse(
                id,
                name,
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                toNamesOrCount(model.getStates()),
                toNamesOrCount(model.getSpaces().getActions()),
                toNamesOrCount(model.getSpaces().getObservations()),
                model.getDiscount(),
                model.getObjectiveSense(),
                model.getSpaces().isStartObserved(),
                terminalStates.length > MAX_LISTED_NAMES
                        ? terminalStates.length
                        : Arrays.stream(terminalStates)
                                .mapToObj(model.getStates()::get)
                                .toList(),
                parsedModel.warnings());
    }

    private static Object toNamesOrCount(NameIndex names) {
        return names.isNumbered() || names.size() > MAX_LISTED_NAMES ? names.size() : names;
    }
}

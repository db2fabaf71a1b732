package dev.goldfish.core.problems;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.model.Problem;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.NameIndex;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The built-in problems. To add one, create its {@link ProblemDefinition} and add a constant here. */
@SuppressWarnings("ImmutableEnumChecker") // ProblemDefinition is immutable, but the checker cannot prove it.
public enum BuiltInProblemType {
    TWO_STATE(TwoState.DEFINITION),
    MATRIX_GAME(MatrixGame.DEFINITION),
    GRID_WORLD(GridWorld.DEFINITION),
    MULTI_SERVER_QUEUE(MultiServerQueue.DEFINITION),
    TIGER(Tiger.DEFINITION),
    LOAD_UNLOAD(LoadUnload.DEFINITION),
    SHORT_CORRIDOR(ShortCorridor.DEFINITION);

    private final ProblemDefinition definition;

    BuiltInProblemType(ProblemDefinition definition) {
        this.definition = definition;
    }

    public static BuiltInProblemType fromName(String name) {
        NameIndex names = NameIndex.of(
                Arrays.stream(values()).map(BuiltInProblemType::toString).toList());
        int index = names.findIndex(name);
        if (index < 0) {
            throw InvalidInputException.ofSetting(
                    "problem: there is no built-in problem \"%s\". %s".formatted(name, names.suggestName(name)));
        }
        return values()[index];
    }

    public String getDescription() {
        return definition.description();
    }

    /** Returns the default value of each supported key of {@code problemParameters}. */
    public Map<String, Object> getDefaultParameters() {
        return definition.defaultParameters();
    }

    /** Returns the citation and the results that the publication reports. */
    public Map<String, Object> getPublishedResults() {
        return definition.publishedResults();
    }

    /** Reuses one instance for equal parameters, so that caches keyed by the problem's identity remain effective. */
    public Problem createProblem(Map<String, Object> problemParameters, Limits limits) {
        List<String> supportedNames = List.copyOf(getDefaultParameters().keySet());
        List<String> unusedNames = problemParameters.keySet().stream()
                .filter(name -> !supportedNames.contains(name))
                .toList();
        if (!unusedNames.isEmpty()) {
            throw InvalidInputException.ofUnusedSettings("problemParameters", unusedNames, toString(), supportedNames);
        }
        Map<String, Object> resolvedParameters = new HashMap<>(getDefaultParameters());
        resolvedParameters.putAll(problemParameters);
        return definition.factory().apply(resolvedParameters, limits);
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

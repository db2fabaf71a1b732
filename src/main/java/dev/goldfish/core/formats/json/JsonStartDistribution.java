package dev.goldfish.core.formats.json;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.formats.table.DynamicsRules;
import dev.goldfish.core.formats.table.ParseBudget;
import dev.goldfish.core.formats.table.StochasticMatrixBuilder;
import dev.goldfish.core.formats.table.TableDimension;
import dev.goldfish.core.formats.table.WarningCollector;
import dev.goldfish.core.formats.table.WildcardRules;
import dev.goldfish.core.model.CsrMatrix;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The unresolved {@code start} field of a JSON model: "uniform", a state name, an object of probabilities by state
 * name, or an array.
 */
@FunctionalInterface
interface JsonStartDistribution {
    JsonStartDistribution UNIFORM = (states, budget, _) -> DynamicsRules.createUniformStart(states.size(), budget);

    CsrMatrix toMatrix(TableDimension states, ParseBudget budget, WarningCollector warnings);

    static JsonStartDistribution read(JsonInput input, ParseBudget bufferBudget) {
        if (input.isArray()) {
            JsonTable table = JsonTable.read(TableSchema.START, input, bufferBudget);
            return (states, budget, warnings) ->
                    StochasticMatrixBuilder.buildSingleRow(table.toRules(List.of(states), budget), warnings);
        }
        if (!input.isObject()) {
            String name = input.readName();
            return name.equals("uniform") ? UNIFORM : fromProbabilities(Map.of(name, 1.0));
        }
        Map<String, Double> probabilities = new LinkedHashMap<>();
        for (String stateName = input.nextKey(); stateName != null; stateName = input.nextKey()) {
            if (probabilities.put(stateName, input.readDouble(true)) != null) {
                throw input.createDuplicateKeyError();
            }
            bufferBudget.getLimits().checkItemCount(probabilities.size(), "states");
            bufferBudget.getLimits().heap().reserveString(stateName);
        }
        return fromProbabilities(probabilities);
    }

    private static JsonStartDistribution fromProbabilities(Map<String, Double> probabilities) {
        return (states, budget, warnings) -> {
            WildcardRules rules = new WildcardRules(
                    "start", List.of(states), (_, message) -> InvalidInputException.ofContent(message), budget);
            probabilities.forEach((stateName, probability) -> {
                int state = states.itemNames().findIndex(stateName);
                if (state < 0) {
                    throw InvalidInputException.ofContent("start: " + states.describeUnknownName(stateName));
                }
                rules.putValue(new int[] {state}, probability, 0);
            });
            return StochasticMatrixBuilder.buildSingleRow(rules, warnings);
        };
    }
}

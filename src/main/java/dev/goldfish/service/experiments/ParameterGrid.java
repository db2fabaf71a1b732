package dev.goldfish.service.experiments;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.goldfish.core.error.InvalidInputException;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The values of each setting in a grid search. A setting is a field of the session request, such as {@code algorithm},
 * or a nested field, such as {@code memory.nodes}.
 */
record ParameterGrid(@JsonValue Map<String, JsonNode> axes) {
    static final ParameterGrid EMPTY = new ParameterGrid(Map.of());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    ParameterGrid {
        axes.forEach((setting, values) -> {
            if (!values.isArray() || values.isEmpty()) {
                throw InvalidInputException.ofSetting(
                        "grid.%s must be an array of at least one value.".formatted(setting));
            }
        });
        if (axes.containsKey("seed")) {
            throw InvalidInputException.ofSetting(
                    "grid.seed is not supported; set seeds instead, so that every cell runs every seed.");
        }
        if (axes.containsKey("objective")) {
            throw InvalidInputException.ofSetting(
                    "grid.objective is not supported: all cells have the same objective; set session.objective.");
        }
    }

    /** Returns a double, because the product may overflow an integer type before the limit is checked. */
    double countCells() {
        return axes.values().stream().mapToDouble(JsonNode::size).reduce(1, (a, b) -> a * b);
    }

    /** Returns whether the grid varies {@code field} or one of its nested fields. */
    boolean hasAxisForField(String field) {
        return axes.keySet().stream().anyMatch(setting -> setting.equals(field) || setting.startsWith(field + "."));
    }

    /** Returns the value of each setting at {@code cellIndex}, in row-major order: the last setting varies fastest. */
    ObjectNode computeCellSettings(int cellIndex) {
        ObjectNode settings = JsonNodeFactory.instance.objectNode();
        int stride = (int) countCells();
        for (Map.Entry<String, JsonNode> axis : axes.entrySet()) {
            int valueCount = axis.getValue().size();
            stride /= valueCount;
            settings.set(axis.getKey(), axis.getValue().get(cellIndex / stride % valueCount));
        }
        return settings;
    }
}

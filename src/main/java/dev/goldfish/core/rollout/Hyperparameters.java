package dev.goldfish.core.rollout;

import dev.goldfish.core.error.InvalidInputException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;

/**
 * The {@code parameters} of a request. An algorithm reads each one with its range and default, so there is no separate
 * schema: this class derives the unused names and the resolved values from those reads.
 */
public final class Hyperparameters {
    private final Map<String, ?> requestedValues;
    private final Map<String, ?> problemDefaults;
    private final Set<String> knownNames = new LinkedHashSet<>();
    private final Map<String, Object> resolvedValues = new LinkedHashMap<>();

    public Hyperparameters(Map<String, ?> requestedValues) {
        this(requestedValues, Map.of());
    }

    /** {@code problemDefaults}, such as a paper's published settings, override the algorithm's defaults. */
    public Hyperparameters(Map<String, ?> requestedValues, Map<String, ?> problemDefaults) {
        this.requestedValues = requestedValues;
        this.problemDefaults = problemDefaults;
    }

    /** Reads a parameter that has no fixed default because the algorithm adapts it. */
    public OptionalDouble getOptionalDouble(String name, double min, double max) {
        knownNames.add(name);
        Object value = requestedValues.containsKey(name) ? requestedValues.get(name) : problemDefaults.get(name);
        if (value == null) {
            return OptionalDouble.empty();
        }
        if (!(value instanceof Number number && number.doubleValue() >= min && number.doubleValue() <= max)) {
            throw createValueError(
                    name, "a number from %s to %s".formatted(formatNumber(min), formatNumber(max)), value);
        }
        resolvedValues.put(name, value);
        return OptionalDouble.of(number.doubleValue());
    }

    public double getDouble(String name, double min, double max, double defaultValue) {
        double value = getOptionalDouble(name, min, max).orElse(defaultValue);
        resolvedValues.put(name, value);
        return value;
    }

    /**
     * Reads a parameter whose meaning differs if it is set explicitly. Its default is therefore not a resolved value.
     */
    public double getDoubleWithImplicitDefault(String name, double min, double max, double defaultValue) {
        double value = getOptionalDouble(name, min, max).orElse(defaultValue);
        if (!isRequested(name)) {
            resolvedValues.remove(name);
        }
        return value;
    }

    public boolean isRequested(String name) {
        return requestedValues.get(name) != null;
    }

    public long getLong(String name, long min, long max, long defaultValue) {
        double value = getDouble(name, (double) min, (double) max, (double) defaultValue);
        if (value != Math.rint(value)) {
            throw createValueError(name, "an integer", value);
        }
        resolvedValues.put(name, (long) value);
        return (long) value;
    }

    /** Reads one of {@code options}; the first is the default. */
    public String getOption(String name, String... options) {
        knownNames.add(name);
        Object value = requestedValues.get(name);
        String option = value == null ? options[0] : value.toString();
        if (!List.of(options).contains(option)) {
            throw createValueError(name, "one of " + String.join(", ", options), option);
        }
        resolvedValues.put(name, option);
        return option;
    }

    /** Returns the parameters that were read, including defaults. */
    public Map<String, Object> getResolvedValues() {
        return resolvedValues;
    }

    public List<String> getUnusedNames() {
        return requestedValues.keySet().stream()
                .filter(name -> !knownNames.contains(name))
                .toList();
    }

    public void rejectUnusedNames(String algorithm) {
        if (!getUnusedNames().isEmpty()) {
            throw InvalidInputException.ofUnusedSettings(
                    "parameters", getUnusedNames(), algorithm, List.copyOf(knownNames));
        }
    }

    private static InvalidInputException createValueError(String name, String expected, Object value) {
        Object actual = value instanceof String text ? '"' + text + '"' : value;
        return InvalidInputException.ofSetting("parameters.%s must be %s, not %s.".formatted(name, expected, actual));
    }

    private static String formatNumber(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}

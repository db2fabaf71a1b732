package dev.goldfish.core.formats.table;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects warnings about input that is valid but probably unintended. */
public final class WarningCollector {
    private final Map<String, String> warningByFormat = new LinkedHashMap<>();

    /** Adds a warning unless one with the same {@code format} was already added. */
    @SuppressWarnings("AnnotateFormatMethod") // @FormatMethod would be the core's only dependency on Error Prone.
    public void addWarning(String format, Object... arguments) {
        if (!warningByFormat.containsKey(format)) {
            warningByFormat.put(format, format.formatted(arguments));
        }
    }

    public List<String> toList() {
        return List.copyOf(warningByFormat.values());
    }
}

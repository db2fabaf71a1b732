package dev.goldfish.service.experiments;

import java.util.Comparator;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A session request as a mutable JSON tree, whose settings are addressed by a path such as {@code memory.nodes}. */
record SessionRequestJson(ObjectNode fields) {

    /** Returns a copy with {@code settings} applied, top-level fields before nested ones. Null selects the default. */
    SessionRequestJson withSettings(ObjectNode settings) {
        SessionRequestJson copy = new SessionRequestJson(fields.deepCopy());
        settings.propertyStream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparing(setting -> setting.contains("."))))
                .forEach(entry ->
                        copy.putSetting(entry.getKey(), entry.getValue().deepCopy()));
        return copy;
    }

    boolean hasSetting(String setting) {
        String[] path = splitPath(setting);
        return path.length == 1
                ? fields.hasNonNull(setting)
                : fields.path(path[0]).has(path[1]);
    }

    void removeSetting(String setting) {
        String[] path = splitPath(setting);
        if (path.length == 1) {
            fields.remove(setting);
        } else if (fields.get(path[0]) instanceof ObjectNode parent
                && parent.without(path[1]).isEmpty()) {
            fields.remove(path[0]);
        }
    }

    private void putSetting(String setting, JsonNode value) {
        String[] path = splitPath(setting);
        if (path.length == 1) {
            fields.set(setting, value);
        } else if (value.isNull()) {
            removeSetting(setting);
            // The parent field remains as null, so that deserialization rejects it if its name is misspelled.
            fields.putIfAbsent(path[0], value);
        } else {
            ObjectNode parent =
                    fields.get(path[0]) instanceof ObjectNode existing ? existing : fields.putObject(path[0]);
            parent.set(path[1], value);
        }
    }

    private static String[] splitPath(String setting) {
        return setting.split("\\.", 2);
    }
}

package dev.goldfish.core.formats.table;

/**
 * The settings that determine a model file's meaning, in addition to its content.
 *
 * @param observeStart whether the first observation is sampled from the start state, even if the file does not specify it
 */
public record ParseOptions(boolean observeStart, FormatVersion version) {
    public static ParseOptions ofLatest(boolean observeStart) {
        return new ParseOptions(observeStart, FormatVersion.LATEST);
    }
}

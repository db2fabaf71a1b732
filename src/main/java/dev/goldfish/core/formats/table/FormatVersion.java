package dev.goldfish.core.formats.table;

/**
 * A version of the rules that give a model file its meaning. A stored model is parsed again on demand, under the version
 * that it was created with. A change that gives a valid file another meaning needs a new version.
 */
public enum FormatVersion {
    V1,

    /**
     * POMDPX {@code fullyObs} variables are observed at the start, .pomdp directives apply, and the transitions and
     * rewards of an unavailable action are ignored.
     */
    V2;

    public static final FormatVersion LATEST = V2;

    public static FormatVersion fromNumber(int number) {
        return valueOf("V" + number);
    }

    /** Returns the number that is stored in the database. */
    public int toNumber() {
        return Integer.parseInt(name().substring(1));
    }

    public boolean isAtLeast(FormatVersion other) {
        return compareTo(other) >= 0;
    }
}

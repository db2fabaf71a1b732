package dev.goldfish.service.sessions;

import java.util.Locale;

/** The blobs that a session row references. A session has at most one of each type; a write replaces it. */
public enum ArtifactType {
    /** The state from which the {@link SessionBackend} resumes learning. */
    CHECKPOINT,
    /** The output of {@link PolicySnapshot#toBytes}. */
    POLICY,
    /** A JSON array of the learning curve's points. */
    CURVE,
    /** The {@link SessionResult} as JSON. */
    RESULT;

    String getColumnName() {
        return name().toLowerCase(Locale.ROOT) + "_blob";
    }
}

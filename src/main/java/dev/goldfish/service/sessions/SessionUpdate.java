package dev.goldfish.service.sessions;

import java.util.Map;
import java.util.function.Consumer;

/** A mutation of a session row, and the artifacts to store in the same transaction. */
public record SessionUpdate(Map<ArtifactType, byte[]> artifacts, Consumer<Session> mutation) {}

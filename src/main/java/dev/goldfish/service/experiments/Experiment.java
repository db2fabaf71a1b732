package dev.goldfish.service.experiments;

import dev.goldfish.core.pomdp.Objective;
import dev.goldfish.core.pomdp.ObjectiveSense;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A stored experiment. Its {@link ExperimentDesign} may be large and is loaded separately. */
record Experiment(String id, @Nullable String name, Instant createdAt, Objective objective) {
    /** The heap usage of a cell's settings as text, as a tree and as a request, per character of their JSON. */
    static final double HEAP_BYTES_PER_JSON_CHARACTER = 32;

    /** Stored as JSON. {@code request} excludes the session's inline model and initial policy. */
    record ExperimentDesign(ExperimentRequest request, List<ExperimentCell> cells) {}

    /** One combination of grid values. {@code leftOut} names the settings that were omitted as unused. */
    record ExperimentCell(ObjectNode settings, List<String> leftOut, ObjectiveSense values, List<ExperimentRun> runs) {}

    record ExperimentRun(long seed, String sessionId) {}
}

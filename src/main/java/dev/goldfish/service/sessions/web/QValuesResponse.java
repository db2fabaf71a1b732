package dev.goldfish.service.sessions.web;

import dev.goldfish.core.formats.policy.AgentStateNames;
import dev.goldfish.core.formats.policy.TableViews;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.service.sessions.PolicySnapshot;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The learner's Q-table, with one row per agent state. */
@Schema(name = "QValues")
record QValuesResponse(long version, List<AgentStateQValues> rows) {
    @Schema(name = "QRow")
    record AgentStateQValues(
            @Nullable Integer node,

            @Schema(description = "For a window: the observations before this one, oldest first.") @Nullable
            List<String> history,

            String observation,
            List<QValueEntry> choices) {}

    @Schema(name = "QCell")
    record QValueEntry(
            String action,
            @Nullable Integer next,

            @Schema(description = "A reward or a cost, as in the model. Omitted if visits is 0.") @Nullable
            Double value,

            long visits) {}

    /** Rows are created lazily during serialization, so a large table needs no heap for them. */
    static QValuesResponse of(PolicySnapshot snapshot) {
        PolicyMemory memory = snapshot.policy().getMemory();
        int[] agentStates = IntStream.range(0, memory.getAgentStateCount())
                .filter(agentState -> memory.canOccur(agentState)
                        && (!(memory instanceof ObservationWindow)
                                || snapshot.qValues().isVisited(agentState)))
                .toArray();
        return new QValuesResponse(
                snapshot.version(),
                TableViews.createListView(agentStates, agentState -> createRow(snapshot, agentState)));
    }

    private static AgentStateQValues createRow(PolicySnapshot snapshot, int agentState) {
        PolicyMemory memory = snapshot.policy().getMemory();
        List<String> observations = AgentStateNames.getObservationNames(memory, agentState);
        return new AgentStateQValues(
                memory instanceof FiniteStateController ? memory.getMemoryState(agentState) : null,
                memory instanceof ObservationWindow ? observations.subList(0, observations.size() - 1) : null,
                observations.getLast(),
                TableViews.createListView(
                        IntStream.range(0, memory.getJointActionCount())
                                .filter(jointAction -> memory.isAllowed(agentState, jointAction))
                                .toArray(),
                        jointAction -> createEntry(snapshot, agentState, jointAction)));
    }

    private static QValueEntry createEntry(PolicySnapshot snapshot, int agentState, int jointAction) {
        PolicyMemory memory = snapshot.policy().getMemory();
        double value = snapshot.objectiveSense().applySign(snapshot.qValues().getValue(agentState, jointAction));
        long visitCount = snapshot.qValues().getVisitCount(agentState, jointAction);
        return new QValueEntry(
                memory.spaces().getActions().get(memory.getAction(jointAction)),
                memory instanceof FiniteStateController ? memory.getNextMemoryState(agentState, jointAction) : null,
                visitCount > 0 && Double.isFinite(value) ? value : null,
                visitCount);
    }
}

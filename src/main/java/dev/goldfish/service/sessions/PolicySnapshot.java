package dev.goldfish.service.sessions;

import dev.goldfish.core.formats.policy.PolicyDocument;
import dev.goldfish.core.formats.policy.VisitedAgentStates;
import dev.goldfish.core.policy.FiniteStateController;
import dev.goldfish.core.policy.Memoryless;
import dev.goldfish.core.policy.ObservationWindow;
import dev.goldfish.core.policy.Policy;
import dev.goldfish.core.policy.PolicyMemory;
import dev.goldfish.core.policy.QValues;
import dev.goldfish.core.pomdp.ObjectiveSense;
import dev.goldfish.core.pomdp.Spaces;
import dev.goldfish.service.platform.ApiException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A policy and its Q-values. {@code version} increases with each snapshot that a session publishes.
 *
 * @param relevantAgentStates the agent states on which the policy's value depends in the model, or null if unknown
 */
public record PolicySnapshot(
        long version,
        Policy policy,
        QValues qValues,
        ObjectiveSense objectiveSense,
        @Nullable BitSet relevantAgentStates) {
    /** The heap usage of one entry of a snapshot and of the views from which its document is streamed. */
    public static final double HEAP_BYTES_PER_ENTRY = 32;

    private static final int FORMAT_VERSION = 1;
    private static final int HEADER_BYTES = Long.BYTES + 3 * Integer.BYTES;
    public static final int ENTRY_BYTES = 2 * Double.BYTES + Long.BYTES;

    public PolicySnapshot(long version, Policy policy, QValues qValues, ObjectiveSense objectiveSense) {
        this(version, policy, qValues, objectiveSense, null);
    }

    public PolicyDocument toDocument() {
        return PolicyDocument.of(policy, version, qValues, resolveRelevantAgentStates());
    }

    public PolicyDocument toRelevantRows() {
        return PolicyDocument.ofRelevantRows(policy, qValues, resolveRelevantAgentStates());
    }

    private BitSet resolveRelevantAgentStates() {
        return relevantAgentStates != null ? relevantAgentStates : VisitedAgentStates.findReachable(policy, qValues);
    }

    /**
     * Unlike a checkpoint, this format is independent of the learner, and every later release must read it. The bits of
     * {@code relevantAgentStates} are an optional suffix.
     */
    public byte[] toBytes() {
        PolicyMemory memory = policy.getMemory();
        ByteBuffer buffer = ByteBuffer.allocate(getSizeInBytes())
                .putInt(FORMAT_VERSION)
                .putLong(version)
                .putInt(memory instanceof FiniteStateController controller ? controller.nodeCount() : 0)
                .putInt(memory instanceof ObservationWindow window ? window.getLength() : 0);
        for (int agentState = 0; agentState < memory.getAgentStateCount(); agentState++) {
            for (int jointAction = 0; jointAction < memory.getJointActionCount(); jointAction++) {
                buffer.putDouble(policy.getProbability(agentState, jointAction))
                        .putDouble(qValues.getValue(agentState, jointAction))
                        .putLong(qValues.getVisitCount(agentState, jointAction));
            }
        }
        if (relevantAgentStates != null) {
            buffer.put(relevantAgentStates.toByteArray());
        }
        return buffer.array();
    }

    public static PolicySnapshot fromBytes(byte[] bytes, Spaces spaces, ObjectiveSense objectiveSense) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        int formatVersion = buffer.getInt();
        if (formatVersion != FORMAT_VERSION) {
            throw ApiException.conflict(
                    "A newer release of Goldfish stored this policy (format version %d; expected %d); upgrade this node."
                            .formatted(formatVersion, FORMAT_VERSION));
        }
        long version = buffer.getLong();
        int nodeCount = buffer.getInt();
        int windowLength = buffer.getInt();
        PolicyMemory memory = createMemory(spaces, nodeCount, windowLength);
        int entryCount = memory.getEntryCount();
        double[] probabilities = new double[entryCount];
        double[] values = new double[entryCount];
        long[] visitCounts = new long[entryCount];
        for (int entryIndex = 0; entryIndex < entryCount; entryIndex++) {
            probabilities[entryIndex] = buffer.getDouble();
            values[entryIndex] = buffer.getDouble();
            visitCounts[entryIndex] = buffer.getLong();
        }
        return new PolicySnapshot(
                version,
                new Policy(memory, probabilities),
                new QValues(memory, values, visitCounts),
                objectiveSense,
                buffer.hasRemaining() ? BitSet.valueOf(buffer) : null);
    }

    /** Returns the serialized size, which also approximates the heap usage. */
    public int getSizeInBytes() {
        int suffixBytes = relevantAgentStates == null ? 0 : relevantAgentStates.length() / Byte.SIZE + 1;
        return HEADER_BYTES + policy.getMemory().getEntryCount() * ENTRY_BYTES + suffixBytes;
    }

    /** Returns the mean entropy in bits over the visited agent states, or null if none was visited. */
    public @Nullable Double computeMeanEntropy() {
        return IntStream.range(0, policy.getMemory().getAgentStateCount())
                .filter(qValues::isVisited)
                .mapToDouble(this::computeEntropy)
                .average()
                .stream()
                .boxed()
                .findAny()
                .orElse(null);
    }

    private double computeEntropy(int agentState) {
        double nats = 0;
        for (int jointAction = 0; jointAction < policy.getMemory().getJointActionCount(); jointAction++) {
            double probability = policy.getProbability(agentState, jointAction);
            nats -= probability > 0 ? probability * Math.log(probability) : 0;
        }
        return nats / Math.log(2);
    }

    private static PolicyMemory createMemory(Spaces spaces, int nodeCount, int windowLength) {
        if (nodeCount > 0) {
            return new FiniteStateController(spaces, nodeCount);
        }
        return windowLength > 0 ? new ObservationWindow(spaces, windowLength) : new Memoryless(spaces);
    }
}

package dev.goldfish.core.policy;

import dev.goldfish.core.error.InvalidInputException;
import dev.goldfish.core.pomdp.Limits;
import dev.goldfish.core.pomdp.Spaces;
import java.util.ArrayList;
import java.util.List;

/**
 * A sliding window of the last {@code length} observations. The memory state encodes all but the newest as a bijective
 * base-n numeral, oldest first: 0 is empty, 1 to n are single observations, and so on. A start input is not stored.
 */
public final class ObservationWindow implements PolicyMemory {
    /** Binds only with a single observation, where the table is small but its JSON is quadratic in the length. */
    private static final int MAX_LENGTH = 100;

    private final Spaces spaces;
    private final int length;
    private final int base;
    private final int memoryStateCount;

    /** The number of memory states in which the window is not yet full. */
    private final int partialStateCount;

    public ObservationWindow(Spaces spaces, int length) {
        this.spaces = spaces;
        this.length = length;
        this.base = spaces.getObservations().size();
        this.memoryStateCount = (int) countSequencesShorterThan(length, base);
        this.partialStateCount = (int) countSequencesShorterThan(length - 1, base);
    }

    public static ObservationWindow of(Spaces spaces, int length, Limits limits) {
        double memoryStateCount =
                countSequencesShorterThan(length, spaces.getObservations().size());
        limits.checkPolicyEntryCount(
                memoryStateCount * spaces.getInputCount() * spaces.getActions().size());
        if (length > MAX_LENGTH) {
            throw InvalidInputException.ofExceededLimit(
                    "The window would have", length, "observations", MAX_LENGTH, "fixed");
        }
        return new ObservationWindow(spaces, length);
    }

    private static double countSequencesShorterThan(int length, int base) {
        return base == 1 ? length : Math.rint((StrictMath.pow(base, length) - 1) / (base - 1));
    }

    public int getLength() {
        return length;
    }

    /** Returns the inputs that an agent state encodes, oldest first. */
    public List<Integer> getInputs(int agentState) {
        List<Integer> inputs = new ArrayList<>(List.of(getInput(agentState)));
        for (int memoryState = getMemoryState(agentState); memoryState > 0; memoryState = (memoryState - 1) / base) {
            inputs.addFirst((memoryState - 1) % base);
        }
        return inputs;
    }

    @Override
    public Spaces spaces() {
        return spaces;
    }

    @Override
    public int getMemoryStateCount() {
        return memoryStateCount;
    }

    @Override
    public int getJointActionCount() {
        return spaces.getActions().size();
    }

    @Override
    public int getAction(int jointAction) {
        return jointAction;
    }

    @Override
    public int getNextMemoryState(int agentState, int jointAction) {
        if (spaces.isStartInput(getInput(agentState))) {
            return 0;
        }
        int appendedState = getMemoryState(agentState) * base + getInput(agentState) + 1;
        return appendedState < memoryStateCount
                ? appendedState
                : partialStateCount + (appendedState - memoryStateCount) % (memoryStateCount - partialStateCount);
    }
}

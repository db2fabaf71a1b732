package dev.goldfish.service.live.evaluation;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import dev.goldfish.core.checkpoint.Checkpointable;
import dev.goldfish.core.rollout.RolloutBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A ring buffer of the most recent steps of all streams, with their sampling probabilities. */
public final class RecentSteps implements Checkpointable {
    /** In records of 25 bytes. The arrays grow to this length on demand. */
    static final int CAPACITY = 1 << 15;

    /** The limit of the total size of the sets of available actions. Beyond it, the oldest records are evicted. */
    private static final int MAX_AVAILABILITY_BYTES = 1 << 20;

    private static final int MIN_ARRAY_LENGTH = 64;

    /** The entry index of a record that amends the previous step of its environment. */
    private static final int AMENDMENT = -1;

    private static final int STEP_TYPE_MASK = 3;
    private static final int TRAJECTORY_START_FLAG = 4;

    private record Availability(long recordIndex, BitSet actions) {
        int getSizeInBytes() {
            return Math.ceilDiv(actions.length(), Byte.SIZE);
        }
    }

    /** Oldest first, and only for the steps that were restricted. */
    private final Deque<Availability> availabilities = new ArrayDeque<>();

    private int availabilityBytes;
    private int[] environmentIndices = new int[0];
    private int[] entryIndices = new int[0];
    private double[] probabilities = new double[0];
    private double[] rewards = new double[0];
    private byte[] flags = new byte[0];
    private long firstRecordIndex;
    private long endRecordIndex;

    /**
     * Appends a step, and evicts the oldest records beyond the limits.
     *
     * @param probability the sampling probability given {@code availableActions}, or 0 if the action was not executed
     * @param reward NaN if the step's outcome is unknown
     */
    public void addStep(
            int environmentIndex,
            boolean startsTrajectory,
            int entryIndex,
            double probability,
            @Nullable BitSet availableActions,
            double reward,
            byte stepType) {
        int slot = toSlot(endRecordIndex);
        if (slot == flags.length) {
            resizeArrays(Math.clamp(2L * slot, MIN_ARRAY_LENGTH, CAPACITY));
        }
        environmentIndices[slot] = environmentIndex;
        entryIndices[slot] = entryIndex;
        probabilities[slot] = probability;
        rewards[slot] = reward;
        flags[slot] = (byte) (stepType | (startsTrajectory ? TRAJECTORY_START_FLAG : 0));
        if (availableActions != null) {
            addAvailability(new Availability(endRecordIndex, availableActions));
        }
        endRecordIndex++;
        evictOldestRecords();
    }

    /** Adds {@code reward} to the environment's previous step and replaces its step type. */
    public void amendLastStep(int environmentIndex, double reward, byte stepType) {
        addStep(environmentIndex, false, AMENDMENT, 0, null, reward, stepType);
    }

    private void addAvailability(Availability availability) {
        availabilities.addLast(availability);
        availabilityBytes += availability.getSizeInBytes();
    }

    private void evictOldestRecords() {
        firstRecordIndex = Math.max(firstRecordIndex, endRecordIndex - CAPACITY);
        while (!availabilities.isEmpty()
                && (availabilityBytes > MAX_AVAILABILITY_BYTES
                        || availabilities.getFirst().recordIndex() < firstRecordIndex)) {
            Availability evicted = availabilities.removeFirst();
            availabilityBytes -= evicted.getSizeInBytes();
            firstRecordIndex = Math.max(firstRecordIndex, evicted.recordIndex() + 1);
        }
    }

    private static int toSlot(long recordIndex) {
        return (int) (recordIndex % CAPACITY);
    }

    private void resizeArrays(int length) {
        environmentIndices = Arrays.copyOf(environmentIndices, length);
        entryIndices = Arrays.copyOf(entryIndices, length);
        probabilities = Arrays.copyOf(probabilities, length);
        rewards = Arrays.copyOf(rewards, length);
        flags = Arrays.copyOf(flags, length);
    }

    /** Groups the steps by trajectory, in the order of the trajectories' first steps. */
    List<LoggedTrajectory> toTrajectories() {
        List<LoggedTrajectory> trajectories = new ArrayList<>();
        Map<Integer, LoggedTrajectory> openTrajectories = new HashMap<>();
        Deque<Availability> remainingAvailabilities = new ArrayDeque<>(availabilities);
        int stepCount = 0;
        for (long recordIndex = firstRecordIndex; recordIndex < endRecordIndex; recordIndex++) {
            int slot = toSlot(recordIndex);
            LoggedTrajectory trajectory = openTrajectories.remove(environmentIndices[slot]);
            if (entryIndices[slot] != AMENDMENT) {
                boolean startsTrajectory = (flags[slot] & TRAJECTORY_START_FLAG) != 0;
                if (trajectory == null || startsTrajectory) {
                    trajectory = new LoggedTrajectory(startsTrajectory);
                    trajectories.add(trajectory);
                }
                boolean isRestricted = !remainingAvailabilities.isEmpty()
                        && remainingAvailabilities.getFirst().recordIndex() == recordIndex;
                trajectory.steps.add(new LoggedStep(
                        stepCount++,
                        entryIndices[slot],
                        probabilities[slot],
                        isRestricted ? remainingAvailabilities.removeFirst().actions() : null,
                        rewards[slot]));
            } else if (trajectory != null) {
                trajectory.steps.add(trajectory.steps.removeLast().addReward(rewards[slot]));
            } else {
                continue;
            }
            trajectory.lastStepType = (byte) (flags[slot] & STEP_TYPE_MASK);
            if (trajectory.lastStepType == RolloutBuffer.CONTINUING) {
                openTrajectories.put(environmentIndices[slot], trajectory);
            }
        }
        return trajectories;
    }

    /** Restoring requires an empty buffer. */
    @Override
    public void serialize(CheckpointCodec codec) {
        firstRecordIndex = codec.serialize(firstRecordIndex);
        endRecordIndex = codec.serialize(endRecordIndex);
        int arrayLength = codec.serialize(flags.length);
        if (codec.isRestoring()) {
            resizeArrays(arrayLength);
        }
        codec.serialize(environmentIndices);
        codec.serialize(entryIndices);
        codec.serialize(probabilities);
        codec.serialize(rewards);
        codec.serialize(flags);
        int availabilityCount = codec.serialize(availabilities.size());
        if (codec.isRestoring()) {
            for (int i = 0; i < availabilityCount; i++) {
                addAvailability(
                        new Availability(codec.serialize(0L), BitSet.valueOf(codec.serializeResizable(new byte[0]))));
            }
            return;
        }
        for (Availability availability : availabilities) {
            codec.serialize(availability.recordIndex());
            codec.serializeResizable(availability.actions().toByteArray());
        }
    }
}

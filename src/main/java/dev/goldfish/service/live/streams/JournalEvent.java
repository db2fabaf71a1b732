package dev.goldfish.service.live.streams;

import dev.goldfish.core.checkpoint.CheckpointCodec;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A state change of a live session. Step events include the sampled action, so replay does not depend on the learner.
 */
public sealed interface JournalEvent {
    /** Writes this event or, if {@code codec} is restoring, reads and returns an event of the same type. */
    JournalEvent serialize(CheckpointCodec codec);

    default int estimateSizeInBytes() {
        return 100;
    }

    /**
     * Advances the session clock.
     *
     * @param elapsedMillis the time since the previous tick, excluding service downtime
     * @param paused whether the session is paused from this tick on
     */
    record TickEvent(long epochMillis, long elapsedMillis, boolean paused) implements JournalEvent {
        @Override
        public TickEvent serialize(CheckpointCodec codec) {
            return new TickEvent(codec.serialize(epochMillis), codec.serialize(elapsedMillis), codec.serialize(paused));
        }
    }

    /**
     * A {@link StepCommand} and its response.
     *
     * @param behaviorProbability the policy's probability of the sampled joint action, or 0 if no other was available
     * @param availableActions null if the step was not restricted, and in format 1. {@link Journal} serializes it
     */
    record StepEvent(
            String stream,
            CallRecord callRecord,
            double behaviorProbability,
            double reward,
            boolean overridden,
            byte stepType,
            @Nullable BitSet availableActions)
            implements JournalEvent {
        StepEvent withAvailableActions(@Nullable BitSet actions) {
            return new StepEvent(stream, callRecord, behaviorProbability, reward, overridden, stepType, actions);
        }

        /** Returns 0 for a restricted step of format 1, which cannot be evaluated without its available actions. */
        double getSamplingProbability() {
            return availableActions == null && callRecord.probability() != behaviorProbability
                    ? 0
                    : callRecord.probability();
        }

        @Override
        public int estimateSizeInBytes() {
            return JournalEvent.super.estimateSizeInBytes()
                    + (availableActions == null ? 0 : availableActions.length() / Byte.SIZE);
        }

        @Override
        public StepEvent serialize(CheckpointCodec codec) {
            return new StepEvent(
                    codec.serialize(stream),
                    callRecord.serialize(codec),
                    codec.serialize(behaviorProbability),
                    codec.serialize(reward),
                    codec.serialize(overridden),
                    (byte) codec.serialize(stepType),
                    availableActions);
        }
    }

    /** The delayed reward of one step. */
    record OutcomeEvent(String stream, long sequence, double reward) implements JournalEvent {
        @Override
        public OutcomeEvent serialize(CheckpointCodec codec) {
            return new OutcomeEvent(codec.serialize(stream), codec.serialize(sequence), codec.serialize(reward));
        }
    }

    /**
     * Steps whose actions the client sampled.
     *
     * @param initialEntryIndices the policy entry of each step, computed for the initial memory state
     */
    @SuppressWarnings("ArrayRecordComponent") // The arrays are never modified or compared.
    record BatchEvent(
            String stream,
            long sequence,
            long fingerprint,
            int[] initialEntryIndices,
            double[] behaviorProbabilities,
            double[] rewards,
            byte[] stepTypes)
            implements JournalEvent {
        private static final int BYTES_PER_STEP = Integer.BYTES + 2 * Double.BYTES + 1;

        public static BatchEvent of(
                String stream,
                long sequence,
                int[] initialEntryIndices,
                double[] behaviorProbabilities,
                double[] rewards,
                byte[] stepTypes) {
            CallFingerprint fingerprint = new CallFingerprint();
            for (int step = 0; step < initialEntryIndices.length; step++) {
                fingerprint
                        .add((long) initialEntryIndices[step] << Byte.SIZE | stepTypes[step])
                        .add(behaviorProbabilities[step])
                        .add(rewards[step]);
            }
            return new BatchEvent(
                    stream,
                    sequence,
                    fingerprint.getHash(),
                    initialEntryIndices,
                    behaviorProbabilities,
                    rewards,
                    stepTypes);
        }

        public int getStepCount() {
            return initialEntryIndices.length;
        }

        @Override
        public BatchEvent serialize(CheckpointCodec codec) {
            int stepCount = codec.serialize(getStepCount());
            BatchEvent event = new BatchEvent(
                    codec.serialize(stream),
                    codec.serialize(sequence),
                    codec.serialize(fingerprint),
                    codec.isRestoring() ? new int[stepCount] : initialEntryIndices,
                    codec.isRestoring() ? new double[stepCount] : behaviorProbabilities,
                    codec.isRestoring() ? new double[stepCount] : rewards,
                    codec.isRestoring() ? new byte[stepCount] : stepTypes);
            codec.serialize(event.initialEntryIndices);
            codec.serialize(event.behaviorProbabilities);
            codec.serialize(event.rewards);
            codec.serialize(event.stepTypes);
            return event;
        }

        @Override
        public int estimateSizeInBytes() {
            return JournalEvent.super.estimateSizeInBytes() + BYTES_PER_STEP * getStepCount();
        }
    }

    record StreamClosedEvent(String stream) implements JournalEvent {
        @Override
        public StreamClosedEvent serialize(CheckpointCodec codec) {
            return new StreamClosedEvent(codec.serialize(stream));
        }
    }
}
